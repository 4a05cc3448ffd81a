import { statSync } from 'node:fs';
import { join } from 'node:path';
import { openFilesOf } from '../../core/open-files';
import type { Agent, LiveAgent, LiveSearch } from '../agent';
import { flag } from '../options';
import { codexGlobalHook, launchHookFlags, readCodexHook } from './hooks';
import { readCodexScreen, TITLE_SETTING } from './screen';

/** A thread's lock, or in versions without locks, its rollout. */
const THREAD_FILE = /(?:thread-writer-locks\/|rollout-[\dT-]{19}-)([\da-f-]{36})/;

const IMAGE_LINE = /^((?:\/|[A-Z]:\\).*\.(?:png|jpg|gif|webp))(?= ?$)/m;

export const codex: Agent = {
  permissionModes: ['read-only', 'workspace-write', 'danger-full-access'],
  takesId: false,
  openingFlags: { '--image': 1, '-i': 1 },

  launch: ({ transcript, cwd, options, paths, settings }) => ({
    args: [
      ...flag('resume', transcript?.agentId),
      '--no-alt-screen',
      // Without -C, resuming asks which directory to use.
      ...flag('-C', cwd),
      // A shared daemon would run the turn out of the terminal's reach, where Stop cannot end it.
      // Any hooks setting avoids the daemon, and unlike --no-daemon, older versions accept it.
      ...(settings.codex_hooks ? launchHookFlags(paths) : ['-c', 'hooks.SessionStart=[]']),
      ...flag('-c', TITLE_SETTING),
      ...flag('--model', options.model),
      ...flag('--sandbox', options.permissionMode),
    ],
  }),

  // Codex looks at the first character, then trims.
  asText: (prompt) => (/^[!/?]/.test(prompt) ? ` ${prompt}` : prompt),
  // It attaches an image only if the path is a paste of its own.
  splitPastes: (prompt) => prompt.split(IMAGE_LINE).filter(Boolean),
  readScreen: readCodexScreen,
  readHook: readCodexHook,
  liveFolder: lockFolder,
  findLive: findThreadHolders,
  globalHook: codexGlobalHook,
};

function lockFolder(folder: string): string {
  return join(folder, 'thread-writer-locks');
}

/** A process keeps threads that it has left, so the one that it last opened or wrote counts most. */
async function findThreadHolders({ transcripts }: LiveSearch): Promise<LiveAgent[]> {
  const holders = await openFilesOf('codex');
  return holders.flatMap(({ pid, files }) => {
    const touchedAt = new Map<string, number>();
    for (const file of files) {
      const thread = THREAD_FILE.exec(file)?.[1];
      if (!thread) continue;
      const modifiedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      touchedAt.set(thread, Math.max(modifiedAt, touchedAt.get(thread) ?? 0));
    }
    const written = transcripts.flatMap(({ id, agentId, updatedAt }) => {
      const at = touchedAt.get(agentId);
      return at === undefined ? [] : { pid, sessionId: id, at: Math.max(at, updatedAt) };
    });
    // A subagent has no row either, but it has a rollout from the start.
    const hasRollout = (thread: string): boolean =>
      written.some(({ sessionId }) => sessionId === thread) ||
      files.some((file) => file.includes(thread) && file.endsWith('.jsonl'));
    const blank = [...touchedAt]
      .filter(([thread]) => !hasRollout(thread))
      .map(([sessionId, at]) => ({ pid, sessionId, at, isBlank: true }));
    return [...written, ...blank];
  });
}
