import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { readIfPresent } from '../core/files';
import { install } from '../core/install';
import { makePrivateFolder, type Paths } from '../core/paths';

/** Windows cannot replace a program that is running, so its installer ends whatever runs the app's. */
const needsOwnRuntime = process.platform === 'win32' && install.isPackaged;

/** V8 would let its space for new objects grow to several times this, and the daemon runs all day. */
const HEAP_LIMIT = '--max-semi-space-size=16';

/** Names the daemon's code, so that a rebuild which leaves it alone does not outdate a running one. */
export function daemonBuild(): string {
  return createHash('sha256')
    .update(fs.readFileSync(install.script('daemon')))
    .update(fs.readFileSync(join(ptyPackage(), 'package.json')))
    .digest('hex')
    .slice(0, 16);
}

/**
 * Copies the daemon out of the install, which may be moved or replaced while it runs, and returns the
 * command that starts it. Call it only when no daemon is running: it deletes the other copies.
 */
export function copyDaemon(paths: Paths): [string, ...string[]] {
  const folder = join(paths.daemons, daemonBuild());
  const script = join(folder, 'daemon.cjs');
  const runtime = needsOwnRuntime ? join(folder, 'perch-daemon.exe') : process.execPath;
  const isSound = readIfPresent(script) === readIfPresent(install.script('daemon'));
  if (isSound && fs.existsSync(runtime)) return [runtime, HEAP_LIMIT, script];

  fs.rmSync(paths.daemons, { recursive: true, force: true });
  for (const part of ['package.json', 'lib', `prebuilds/${process.platform}-${process.arch}`]) {
    copy(join(ptyPackage(), part), join(folder, 'node_modules/node-pty', part));
  }
  if (needsOwnRuntime) copyRuntime(runtime);
  // Last, and by rename, so that its presence means that the copy is whole.
  copy(install.script('daemon'), `${script}.part`);
  fs.renameSync(`${script}.part`, script);
  return [runtime, HEAP_LIMIT, script];
}

/** As Node, Electron needs only its libraries, its Unicode data and V8's snapshots. */
function copyRuntime(executable: string): void {
  const app = dirname(process.execPath);
  fs.copyFileSync(process.execPath, executable);
  for (const name of fs.readdirSync(app).filter((each) => /\.(dll|dat|bin)$/.test(each))) {
    fs.copyFileSync(join(app, name), join(dirname(executable), name));
  }
}

function ptyPackage(): string {
  return dirname(createRequire(install.script('daemon')).resolve('node-pty/package.json'));
}

/** `fs.cp` cannot read from Electron's archives. The mode is for node-pty's helper on macOS. */
function copy(from: string, to: string): void {
  if (fs.statSync(from).isDirectory()) {
    for (const name of fs.readdirSync(from)) copy(join(from, name), join(to, name));
  } else {
    makePrivateFolder(dirname(to));
    fs.writeFileSync(to, fs.readFileSync(from), { mode: 0o700 });
  }
}
