import { stripVTControlCharacters } from 'node:util';
import { spawn } from 'cross-spawn';
import { PerchError } from '../../preload/contract/errors';
import { signalChild } from '../core/processes';
import type { Command } from './command';

/** Only the end of anything longer is kept, which is where a program says what went wrong. */
const MAX_OUTPUT_LENGTH = 1_000_000;

export interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
  signal?: AbortSignal;
}

export interface Finished {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs an agent to its end, with these arguments after the wrapper's. */
export type Run = (args: string[], input?: string) => Promise<Finished>;

/** Runs a command that no one is watching. On a timeout or abort, all that it started ends too. */
export function runToEnd(command: Command, args: string[], options: RunOptions): Promise<Finished> {
  const { cwd, env, timeoutMs, input, signal } = options;
  signal?.throwIfAborted();

  const child = spawn(command.program, [...command.args, ...args], {
    cwd,
    env,
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (chunk: string) => {
      output[name] = (output[name] + chunk).slice(-MAX_OUTPUT_LENGTH);
    });
  }
  // It may exit without reading, and its exit code then says why.
  child.stdin?.on('error', () => {}).end(input);

  return new Promise((resolve, reject) => {
    const abort = (): void => fail(signal?.reason);
    const timer = setTimeout(() => {
      fail(new PerchError('timeout', `It did not finish within ${timeoutMs / 1000} s.`));
    }, timeoutMs);

    function release(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }

    function fail(error: unknown): void {
      release();
      signalChild(child, 'SIGKILL');
      reject(error);
    }

    signal?.addEventListener('abort', abort);
    child.on('error', fail).on('close', (code) => {
      release();
      resolve({ code, stdout: plain(output.stdout), stderr: plain(output.stderr) });
    });
  });
}

/** Throws a failed program's last words. */
export function requireSuccess(finished: Finished): Finished {
  if (finished.code === 0) return finished;

  const lastLine = (finished.stderr || finished.stdout).split('\n').at(-1)?.trim();
  throw new PerchError('agent_failed', lastLine || describeExit(finished));
}

export function describeExit({ code }: Finished): string {
  return code === null ? 'It was killed.' : `It exited with code ${code}.`;
}

/** A wrapper may give the program a terminal, and with it colours and carriage returns. */
function plain(output: string): string {
  return stripVTControlCharacters(output).replaceAll('\r', '').trim();
}
