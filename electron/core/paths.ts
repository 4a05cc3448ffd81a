import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { PerchError } from '../../preload/contract/errors';

/** macOS allows a socket's path 104 bytes, its terminator included. */
const MAX_SOCKET_PATH_BYTES = 103;

export type Paths = ReturnType<typeof perchPaths>;

/** Everything that Perch keeps. */
export function perchPaths(env = process.env) {
  const home = resolve(expandHome(env.PERCH_HOME || '~/.perch'));
  return {
    home,
    config: resolve(expandHome(env.PERCH_CONFIG || join(home, 'config.toml'))),
    isConfigChosen: Boolean(env.PERCH_CONFIG),
    state: join(home, 'state.db'),
    index: join(home, 'index.db'),
    logs: join(home, 'logs'),
    backups: join(home, 'backups'),
    images: join(home, 'images'),
    trusted: join(home, 'trusted'),
    web: join(home, 'web'),
    // They hold the user's work, which must outlast deleting PERCH_HOME to reset or uninstall Perch.
    worktrees: `${home}-worktrees`,
    daemons: join(home, 'daemon'),
    installs: join(home, 'install'),
    bin: join(home, 'bin'),
    launcher: join(home, 'bin', process.platform === 'win32' ? 'perch.cmd' : 'perch'),
    run: join(home, 'run'),
    /** Exists from when the user quits Perch until a core next starts. */
    quitMark: join(home, 'run', 'quit'),
    coreSocket: socketPath(home, 'core'),
    daemonSocket: socketPath(home, 'daemon'),
  };
}

/** The variables that give another process, in any directory, the same paths. */
export function pathVariables({ home, config, isConfigChosen }: Paths): NodeJS.ProcessEnv {
  return { PERCH_HOME: home, PERCH_CONFIG: isConfigChosen ? config : undefined };
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** Whether a path is a folder or lies under it, by their names alone: no link is followed. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

function socketPath(home: string, name: string): string {
  const inHome = join(home, 'run', `${name}.sock`);
  const fits = Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES;
  if (fits && process.platform !== 'win32') return inHome;

  const digest = createHash('sha256').update(home).digest('hex').slice(0, 24);
  if (process.platform === 'win32') return `\\\\.\\pipe\\perch-${digest}-${name}`;
  // Not TMPDIR, which differs between the processes that must meet here.
  return `/tmp/perch-${process.getuid?.()}/${digest}-${name}.sock`;
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** A socket's folder may lie in /tmp, where someone else could have made it first. */
export function makeSocketFolder(socket: string): void {
  if (process.platform === 'win32') return;

  const folder = dirname(socket);
  makePrivateFolder(folder);
  if (lstatSync(folder).uid !== process.getuid?.()) {
    throw new PerchError(
      'unsafe_folder',
      `${folder} belongs to another user. Remove it, or choose a shorter PERCH_HOME.`,
    );
  }
}
