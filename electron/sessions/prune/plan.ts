import { createHash } from 'node:crypto';
import { messageOf } from '../../../preload/contract/errors';
import type { KeptSession, PrunePreview } from '../../../preload/contract/maintenance';
import { PROVIDER_NAMES, PROVIDERS, type Provider } from '../../../preload/contract/providers';
import type { Session } from '../../../preload/contract/sessions';
import { isWithin } from '../../core/paths';
import { agentFolder } from '../../providers/folders';
import { REMOVALS } from '../../providers/removals';
import type { TranscriptSummary } from '../../providers/transcript';
import type { Footprint } from '../history/footprint';
import type { Sessions } from '../sessions';
import { findOutsider, type Survey, survey } from './files';

const DAY_MS = 24 * 60 * 60 * 1000;

export interface Target extends Survey {
  session: Session;
  transcript: TranscriptSummary;
  footprint: Footprint;
}

export interface Plan {
  /** In the order of deletion, which has every fork before the session that it was forked from. */
  targets: Target[];
  skipped: KeptSession[];
}

/** Works out, from what is on disk and running now, which archived sessions can go. */
export async function makePlan(
  sessions: Sessions,
  env: NodeJS.ProcessEnv,
  days: number | null,
): Promise<Plan> {
  await sessions.catchUp();
  const cutoff = days === null ? Number.POSITIVE_INFINITY : Date.now() - days * DAY_MS;
  const old = sessions.all().filter(({ archived, updatedAt }) => archived && updatedAt < cutoff);
  const footprints = await sessions.index.footprints(old.map(({ id }) => id));
  const busy = await findBusyDirectories();

  async function examine(session: Session, at: number): Promise<Target | KeptSession | undefined> {
    const footprint = footprints[at];
    const transcript = sessions.index.summaries.get(session.id);
    if (!footprint || !transcript) return undefined;

    const { provider, cwd } = transcript;
    try {
      if (sessions.isOpen(session.id)) throw new Error('Its agent or one of its shells is open.');
      if (busy.get(provider)?.includes(cwd)) {
        throw new Error(`${PROVIDER_NAMES[provider]} runs in its directory, and may have it open.`);
      }
      const found = await survey(pathsOf(transcript, footprint, env));
      const target = { session, transcript, footprint, ...found };
      await requireInside(target, env);
      return target;
    } catch (error) {
      return keep(session, messageOf(error));
    }
  }

  // One by one, they would spend most of their time waiting for the thread pool.
  const examined = (await Promise.all(old.map(examine))).filter((each) => each !== undefined);
  const candidates = examined.filter((each) => 'session' in each);
  const skipped = examined.filter((each) => 'reason' in each);

  const { targets, bases } = forksFirst(candidates);
  return { targets, skipped: [...skipped, ...bases.map(keepForFork)] };
}

export function previewOf({ targets, skipped }: Plan): PrunePreview {
  const state = targets.map(({ session, fingerprint }) => `${session.id} ${fingerprint}`).sort();
  return {
    sessions: targets.map(({ session: { id, title }, transcript, paths, bytes }) => {
      const { provider, cwd, updatedAt } = transcript;
      return { id, provider, title, cwd, updatedAt, paths, bytes };
    }),
    skipped,
    bytes: targets.reduce((sum, { bytes }) => sum + bytes, 0),
    phrase: `DELETE ${targets.length} ARCHIVED ${targets.length === 1 ? 'SESSION' : 'SESSIONS'}`,
    digest: createHash('sha256').update(state.join('\n')).digest('hex'),
  };
}

export async function requireInside(target: Target, env: NodeJS.ProcessEnv): Promise<void> {
  const { provider } = target.transcript;
  const transcripts = target.footprint.transcripts.map(({ path }) => path);
  const outsider = await findOutsider([...target.paths, ...transcripts], provider, env);
  if (outsider) throw new Error(`${outsider} leads out of ${PROVIDER_NAMES[provider]}'s folder.`);
}

export function keep({ id, title }: Session, reason: string): KeptSession {
  return { id, title, reason };
}

export function keepForFork({ session }: Target): KeptSession {
  return keep(session, 'A fork that stays needs its history.');
}

async function findBusyDirectories(): Promise<Map<Provider, string[] | undefined>> {
  const busy = new Map<Provider, string[] | undefined>();
  for (const provider of PROVIDERS)
    busy.set(provider, await REMOVALS[provider].busyDirectories?.());
  return busy;
}

/** The session's own transcript comes last: until it goes, a deletion that failed can be retried. */
function pathsOf(
  { provider, agentId, file }: TranscriptSummary,
  { transcripts, belongings }: Footprint,
  env: NodeJS.ProcessEnv,
): string[] {
  const leftovers = REMOVALS[provider].leftovers?.(agentFolder(provider, env), agentId) ?? [];
  const others = transcripts
    .map(({ path }) => path)
    .filter((path) => path !== file && !belongings.some((folder) => isWithin(path, folder)));
  return [...leftovers, ...belongings, ...others.sort(), file];
}

/** A session can go once all of its forks have. Those that never can are `bases`. */
function forksFirst(candidates: Target[]): { targets: Target[]; bases: Target[] } {
  const ordered = new Map<string, Target>();
  let waiting = candidates;
  for (let before = -1; ordered.size > before;) {
    before = ordered.size;
    for (const target of waiting) {
      const isFree = target.footprint.forks.every((id) => ordered.has(id));
      if (isFree) ordered.set(target.session.id, target);
    }
    waiting = waiting.filter(({ session }) => !ordered.has(session.id));
  }
  return { targets: [...ordered.values()], bases: waiting };
}
