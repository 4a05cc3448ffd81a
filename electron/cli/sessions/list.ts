import { homedir } from 'node:os';
import { enabledProviders } from '../../../preload/contract/providers';
import type { Session } from '../../../preload/contract/sessions';
import { localDay } from '../../../preload/contract/words';
import { isWithin } from '../../core/paths';
import { withCore } from '../core';
import { type JsonOption, report, showProgress, table, warn } from '../output';

const SHORT_ID_LENGTH = 8;

export function listSessions(
  options: JsonOption & { all?: boolean; local?: boolean },
): Promise<void> {
  return withCore(async (core) => {
    showProgress('Finding sessions…');
    const { all, local } = options;
    const { sessions, absentHosts } = await core.call('sessions.list', { all, local, wait: true });
    showProgress('');

    // The core may have been started with another value.
    const shown = [...enabledProviders(process.env.PERCH_PROVIDERS), 'shell'];
    const listed = sessions.filter(({ provider }) => shown.includes(provider));
    report(options, listed, describeSessions);

    absentHosts?.forEach(warn);
    for (const { level, message } of await core.call('core.notices')) {
      warn(message);
      if (level === 'error') process.exitCode = 1;
    }
  });
}

export function listAlerts(options: JsonOption & { read?: boolean }): Promise<void> {
  return withCore(async (core) => {
    const alerts = await core.call('alerts.unread', { wait: true });
    const rows = alerts.map(({ sessionId, kind, title, detail }) => [
      sessionId,
      kind,
      detail ?? title,
    ]);
    report(options, alerts, () => table(rows) || 'Nothing needs you.');
    if (options.read)
      for (const { sessionId } of alerts) await core.call('alerts.read', { sessionId });
  });
}

export function statusWord({ status, running, offline }: Session): string {
  if (offline && running) return 'offline';
  return status === 'idle' && !running ? 'stopped' : status;
}

function describeSessions(sessions: Session[]): string {
  if (sessions.length === 0) return 'No sessions yet. Start one with `perch sessions new claude`.';

  const shortIds = shortestPrefixes(sessions.map(({ id }) => id));
  const rows = sessions.map((session) => [
    shortIds.get(session.id) ?? session.id,
    session.provider,
    statusWord(session),
    localDay(session.updatedAt),
    session.host ? `${session.host}:${session.cwd}` : withTilde(session.cwd),
    (session.archived ? '(archived) ' : '') + session.title,
  ]);
  return table([['ID', 'AGENT', 'STATUS', 'UPDATED', 'DIRECTORY', 'TITLE'], ...rows]);
}

/** Codex's ids begin with the time, so a fixed length would often be ambiguous. */
function shortestPrefixes(ids: string[]): Map<string, string> {
  const sorted = ids.toSorted();
  const prefixes = new Map<string, string>();
  for (const [position, id] of sorted.entries()) {
    const neighbours = [sorted[position - 1], sorted[position + 1]];
    // On another machine, an id begins with the host and a colon.
    let length = id.indexOf(':') + 1 + SHORT_ID_LENGTH;
    while (length < id.length && neighbours.some((other) => other?.startsWith(id.slice(0, length))))
      length++;
    prefixes.set(id, id.slice(0, length));
  }
  return prefixes;
}

function withTilde(path: string): string {
  return isWithin(path, homedir()) ? `~${path.slice(homedir().length)}` : path;
}
