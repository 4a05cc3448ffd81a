import { type ChildProcess, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename } from 'node:path';
import { hasCode } from '../../preload/contract/errors';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Tells a process from a later one with the same pid. On Linux, its start time in clock ticks. */
  start: string;
  /** The same as a time, rounded down by up to a second. */
  startedAt: number;
  name: string;
}

const isLinux = process.platform === 'linux';
const MAX_LINEAGE = 32;
const MS_PER_TICK = 10;
const CLOCK_SLACK_MS = 50;

/** Undefined once the process has ended, even if its parent has not yet reaped it. */
export function describeProcess(pid: number): ProcessInfo | undefined {
  if (isLinux) return fromProc(pid);
  if (!exists(pid)) return undefined;
  return process.platform === 'win32'
    ? { pid, parent: 0, start: '', startedAt: 0, name: '' }
    : fromPs(['-p', `${pid}`])[0];
}

/** Cheap enough to ask often. Only Linux can tell at that price whether the pid has been reused. */
export function isStillRunning({ pid, start }: ProcessInfo): boolean {
  return isLinux ? fromProc(pid)?.start === start : exists(pid);
}

/** Every running process. Not for Windows. */
export function listProcesses(): ProcessInfo[] {
  if (!isLinux) return fromPs(['-A']);
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const bootedAt = bootTime();
  return pids.flatMap((pid) => fromProc(pid, bootedAt) ?? []);
}

/** A process and its ancestors, nearest first. */
export function lineageOf(pid: number): ProcessInfo[] {
  // On macOS each look runs ps, so one look at everything is cheaper than one for each ancestor.
  const everything = process.platform === 'darwin' ? listProcesses() : undefined;
  const lineage: ProcessInfo[] = [];
  for (let next = pid; next > 1 && lineage.length < MAX_LINEAGE;) {
    const info = everything?.find((each) => each.pid === next) ?? describeProcess(next);
    if (!info) break;
    lineage.push(info);
    next = info.parent;
  }
  return lineage;
}

/** The `NAME=value` entries that each process started with. Not for Windows. */
export function environmentsOf(pids: number[]): Map<number, string[]> {
  if (isLinux) return new Map(pids.map((pid) => [pid, readProc(pid, 'environ').split('\0')]));
  const rows = ps(['-AEww', '-o', 'pid=,command=']).map((row) => row.trim().split(' '));
  return new Map(rows.map(([pid, ...words]) => [Number(pid), words]));
}

export function signalGroup(leader: number | undefined, name: NodeJS.Signals): void {
  try {
    if (leader) process.kill(-leader, name);
  } catch {
    // The group has gone, or has not formed yet.
  }
}

/** Signals a detached child and what it has started. Windows has no groups, so there only the child. */
export function signalChild(child: ChildProcess, name: NodeJS.Signals): void {
  if (process.platform !== 'win32') signalGroup(child.pid, name);
  else if (child.pid) child.kill(name);
}

/** A file of /proc, or nothing if the process has gone or is another user's. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function bootTime(): number {
  return Date.now() - uptime() * 1000;
}

function fromProc(pid: number, bootedAt = bootTime()): ProcessInfo | undefined {
  const [, name = '', rest] = /\((.*)\) (.*)/s.exec(readProc(pid, 'stat')) ?? [];
  const fields = rest?.split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  const start = fields[19] ?? '';
  const startedAt = bootedAt + Number(start) * MS_PER_TICK - CLOCK_SLACK_MS;
  return { pid, parent: Number(fields[1]), start, startedAt, name };
}

function fromPs(selection: string[]): ProcessInfo[] {
  return ps([...selection, '-o', 'pid=,ppid=,stat=,lstart=,comm=']).flatMap((row) => {
    const [, pid, parent, state, start, name] =
      /(\d+) +(\d+) +(\S+) +(.{24}) +(.*)/.exec(row) ?? [];
    if (!start || !name || state?.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      start,
      startedAt: Date.parse(`${start} UTC`),
      name: basename(name),
    };
  });
}

function ps(args: string[]): string[] {
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  return spawnSync('/bin/ps', args, { env, encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout.split(
    '\n',
  );
}
