import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { messageOf, PerchError } from '../../preload/contract/errors';
import { logFile } from './log';
import { type Paths, pathVariables } from './paths';

/** Marks Perch's own background processes, which stopping a terminal must never take along. */
export const DETACHED_MARK = 'PERCH_DETACHED';

/** Starts a process of Perch's that outlives this one. What it prints on failing goes to its log. */
export function spawnDetached(
  paths: Paths,
  logName: string,
  [program, ...args]: [string, ...string[]],
  env: NodeJS.ProcessEnv,
): ChildProcess {
  // Loaded here, since it would slow every command that finds the core running.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const log = openLogFile(paths, logName);
  const child = spawn(program, args, {
    cwd: paths.home,
    env: { ...env, ...pathVariables(paths), [DETACHED_MARK]: '1' },
    stdio: ['ignore', 'ignore', log],
    detached: true,
    windowsHide: logName !== 'app',
  });
  closeSync(log);
  child.unref();
  return child;
}

/** The first thing that a start writes, and so where a read-only folder shows. */
function openLogFile(paths: Paths, name: string): number {
  try {
    return openSync(logFile(paths, name), 'a', 0o600);
  } catch (cause) {
    const message = `Perch cannot write to ${paths.home} (${messageOf(cause)}). Make it writable, or set PERCH_HOME to another folder.`;
    throw new PerchError('unwritable', message, { cause });
  }
}
