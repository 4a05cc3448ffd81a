// Plan, then apply: the one way in which the CLI and the window change a client's files.
import type { LaunchOptions, Link, PlanRequest } from '../../preload/contract/clients';
import { refreshLauncher } from '../core/launcher';
import type { Paths } from '../core/paths';
import { ensureHttpToken } from '../gateway/http/access';
import { connectCli, disconnectCli } from './cli-link';
import { connect, type Written } from './connect';
import { disconnect } from './disconnect';
import { type DraftOptions, SetupDraft } from './draft';
import { applyPlan, checkPlan } from './editor/apply';
import { forgetUndo } from './editor/backups';
import type { Plan } from './editor/plan';
import { planUndo } from './editor/undo';
import { assertNoneStranded } from './merging';
import { type Machine, type Place, placeOf } from './place';

export interface Setup {
  plan: Plan;
  written: Written[];
  warnings: string[];
  nextSteps: string[];
  /** The values that a diff may show. */
  ownValues: unknown[];
  /** The backup of the change that this one undoes. */
  undoes?: string;
}

type Links = Pick<PlanRequest, 'connect' | 'repair' | 'remove'>;

/** Reads and checks every file, and changes none. */
export function planSetup(machine: Machine, links: Links, options?: Partial<DraftOptions>): Setup {
  const draft = newDraft(machine.paths, options);
  return finish(draft, addLinks(draft, machine, links));
}

export function newDraft(paths: Paths, options?: Partial<DraftOptions>): SetupDraft {
  return new SetupDraft(paths, { token: () => ensureHttpToken(paths), ...options });
}

export function addLinks(draft: SetupDraft, { env }: Machine, links: Links): Written[] {
  const leaving = (links.remove ?? []).map((link) => placeOf(env, link));
  for (const place of leaving) {
    const remove = place.link.mode === 'cli' ? disconnectCli : disconnect;
    remove(draft, place);
  }

  const requests: (Link & LaunchOptions)[] = [...(links.repair ?? []), ...(links.connect ?? [])];
  const written = requests.flatMap((request) => {
    const place = placeOf(env, request);
    warnOfBothModes(draft, place);
    if (request.mode === 'mcp') return connect(draft, place, optionsFor(draft, place, request));
    connectCli(draft, place);
    return [];
  });

  for (const place of leaving) assertNoneStranded(draft, place);
  return written;
}

export function finish(draft: SetupDraft, written: Written[]): Setup {
  draft.records.save();
  const { plan } = draft.planner;
  checkPlan(plan);
  return {
    plan,
    written,
    warnings: [...draft.warnings],
    nextSteps: [...draft.nextSteps],
    ownValues: [...draft.ownValues],
  };
}

export function planSetupUndo(paths: Paths): Setup {
  const { undoes, ...plan } = planUndo(paths);
  checkPlan(plan);
  assertUndoStrandsNone(paths, plan);
  const nextSteps = ['Restart the clients whose files changed.'];
  return { plan, undoes, written: [], warnings: [], nextSteps, ownValues: [] };
}

/** Changes every file or none, and returns the folder of the backups. */
export function applySetup(paths: Paths, { plan, undoes }: Setup): string | undefined {
  refreshLauncher(paths);
  const backup = applyPlan(paths, plan, { isUndoable: undoes === undefined });
  if (undoes !== undefined) forgetUndo(undoes);
  return backup;
}

function assertUndoStrandsNone(paths: Paths, { changes }: Plan): void {
  const draft = newDraft(paths);
  for (const { file, after } of changes) draft.planner.edit({ file, content: after });
  const touched = draft.records.all.filter(({ file }) =>
    changes.some((each) => each.file === file),
  );
  for (const { link } of touched) assertNoneStranded(draft, placeOf({}, link));
}

/** A request that gives no option keeps those that the link was made with. */
function optionsFor(
  { records }: SetupDraft,
  { link }: Place,
  request: LaunchOptions,
): LaunchOptions {
  const { transport, autoLoad, npx, args } = request;
  const given = { transport, autoLoad, npx, args };
  const isSilent = Object.values(given).every((value) => value === undefined);
  return (isSilent && records.find(link)?.options) || given;
}

function warnOfBothModes({ records, warnings }: SetupDraft, { link, label }: Place): void {
  if (!records.find({ ...link, mode: link.mode === 'cli' ? 'mcp' : 'cli' })) return;
  warnings.add(
    `${label} will have both an MCP entry and CLI mode, and so every tool twice. Remove one.`,
  );
}
