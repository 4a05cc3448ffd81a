// `perch configure-client`. It reads and writes files, and so starts no core.
import type { PlanRequest } from '../../../preload/contract/clients';
import type { Written } from '../../clients/connect';
import { holdsToken, leavesOf } from '../../clients/launch';
import { applySetup, planSetup, planSetupUndo, type Setup } from '../../clients/setup';
import { showPlan } from '../../clients/show-plan';
import { readIfPresent } from '../../core/files';
import { type Paths, perchPaths } from '../../core/paths';
import { httpTokenFile } from '../../gateway/http/access';
import { report } from '../output';
import { clientsNamed, type LaunchFlags, launchOptions, misuse, splitAtDashes } from './arguments';
import { describePlan, printWarnings } from './describe';
import { startWarmup } from './warmup';

interface ConfigureFlags extends LaunchFlags {
  dryRun?: boolean;
  warmup: boolean;
  remove?: boolean;
  undo?: boolean;
}

export async function configure(words: string[], flags: ConfigureFlags): Promise<void> {
  const paths = perchPaths();
  const { dryRun = false } = flags;
  const setup = plan(paths, words, flags);
  const shown = showPlan(paths, setup, { withDiffs: dryRun });
  const backup = dryRun ? undefined : applySetup(paths, setup);
  printWarnings(shown);

  const [first] = setup.written;
  const wantsWarmup = flags.warmup && first?.hasWorkbench;
  const warmup = wantsWarmup && !dryRun ? await startWarmup(paths, first) : undefined;

  const entries = setup.written.map(entryOf);
  report(flags, { entries, ...shown, backup: backup ?? null, warmup: warmup ?? null }, () => {
    const paragraphs = [
      ...setup.written.map(describeEntry),
      describePlan(shown, dryRun),
      backup &&
        !flags.undo &&
        shown.files.length > 0 &&
        'To go back: perch configure-client --undo',
      wantsWarmup && dryRun && 'Would prepare the workbench in the background.',
      warmup && `Preparing the workbench in the background (pid ${warmup.pid}): ${warmup.log}`,
    ];
    return paragraphs.filter(Boolean).join('\n\n');
  });
}

function plan(paths: Paths, words: string[], flags: ConfigureFlags): Setup {
  const { directory, name } = flags;
  const [names, serverArgs] = splitAtDashes(words);
  if (flags.undo) {
    if (words.length > 0) throw misuse('--undo undoes the whole last change, and takes no client.');
    return planSetupUndo(paths);
  }
  if (names.length === 0) throw misuse('Name a client, as in `perch configure-client codex`.');

  const links = clientsNamed(names).map(
    (client) => ({ client, mode: 'mcp', directory, name }) as const,
  );
  const options = launchOptions(flags, serverArgs);
  const request: PlanRequest = flags.remove
    ? { remove: links }
    : { connect: links.map((link) => ({ ...link, ...options })) };

  // A dry run makes no file, and that includes the token's.
  const presentToken = (): string => readIfPresent(httpTokenFile(paths))?.trim() ?? 'TOKEN';
  const token = flags.dryRun ? { token: presentToken } : {};
  return planSetup({ paths, env: process.env }, request, { cwd: process.cwd(), ...token });
}

function entryOf(written: Written): object {
  const { client, directory = null, name } = written.place.link;
  return { client, directory, name, file: written.file, fields: printableFields(written) };
}

function describeEntry(written: Written): string {
  const { label, link } = written.place;
  const scope = link.directory ?? 'all projects';
  const fields = Object.entries(printableFields(written)).map(
    ([key, value]) => `  ${key} = ${JSON.stringify(value)}`,
  );
  return [
    `${label}, for ${scope}: "${link.name}" in ${written.file}`,
    ...fields,
    ...sendRule(written),
  ].join('\n');
}

function sendRule({ place: { client, link, env }, file, isSendApproved }: Written): string[] {
  if (isSendApproved === undefined || !client.sendApproval) return [];

  const rule = client.sendApproval({ ...link, file, env }, isSendApproved);
  const where = rule.file === file ? '' : ` in ${rule.file}`;
  const settings = rule.edits
    .filter((edit) => 'value' in edit)
    .map(
      ({ kind, path, value }) =>
        `    ${path.join('.')} ${kind === 'set' ? '=' : 'has'} ${JSON.stringify(value)}${where}`,
    );
  const meaning = isSendApproved
    ? 'runs without asking, in its sandbox'
    : 'asks first, since it has no sandbox';
  return [`  send ${meaning}:`, ...settings];
}

function printableFields({ place, fields }: Written): Record<string, unknown> {
  const pairs = leavesOf(fields).map((leaf) => [
    leaf[0].join('.'),
    holdsToken(place, leaf) ? 'Bearer …' : leaf[1],
  ]);
  return Object.fromEntries(pairs);
}
