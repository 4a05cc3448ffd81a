import {
  describeChange,
  describeDuration,
  OUTCOME_WORDS,
  toolLabel,
} from '../../../preload/contract/control-words';
import type { FeedEntry } from '../../../preload/contract/controls';
import { PerchError } from '../../../preload/contract/errors';
import { localDay } from '../../../preload/contract/words';
import { findCore } from '../../core/core-client';
import { perchPaths } from '../../core/paths';
import { readAudit } from '../../gateway/controls/audit-log';
import { acrossHandovers, ownRole } from '../core';
import { type JsonOption, report } from '../output';

const OUTCOME_WIDTH = 9;
const DURATION_WIDTH = 7;

interface FeedOptions extends JsonOption {
  lines: number;
  follow?: boolean;
}

export async function runFeed(options: FeedOptions): Promise<void> {
  if (options.follow) return follow(options);

  // A running core may hold its last few calls back. With none running, the log is complete.
  const core = await findCore(perchPaths(), ownRole());
  await core?.call('feed.flush').finally(() => core.close());
  const entries = readAudit(perchPaths(), options.lines);
  report(options, entries.map(withoutId), () =>
    entries.length > 0 ? entries.map(describe).join('\n') : 'No tool has been called yet.',
  );
}

function follow(options: FeedOptions): Promise<void> {
  let backlog = options.lines;
  const show = (entries: FeedEntry[]): void => {
    for (const entry of entries) {
      const isRunning = entry.kind === 'call' && entry.outcome === 'running';
      if (!isRunning) report(options, withoutId(entry), () => describe(entry));
    }
  };

  return acrossHandovers(async (core) => {
    await core.call('feed.flush');
    const recent = await core.call('feed.recent');
    if (backlog > 0) show(recent.slice(-backlog));
    backlog = 0;
    core.on('feed.changed', show);
    await core.closed;
    throw new PerchError('disconnected', 'Perch has quit.');
  });
}

function withoutId({ id, ...entry }: FeedEntry): object {
  return entry;
}

function describe(entry: FeedEntry): string {
  const time = `${localDay(entry.at)} ${new Date(entry.at).toTimeString().slice(0, 8)}`;
  if (entry.kind === 'change') return `${time}  ${describeChange(entry)}`;

  const { outcome, durationMs, client } = entry;
  return [
    time,
    OUTCOME_WORDS[outcome].padEnd(OUTCOME_WIDTH),
    (durationMs === null ? '' : describeDuration(durationMs)).padStart(DURATION_WIDTH),
    `${toolLabel(entry)} (${client})`.replace(/\s+/g, ' '),
  ].join('  ');
}
