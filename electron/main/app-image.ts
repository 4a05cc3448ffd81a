// An AppImage runs from a mount that has a new name each time and vanishes when the app quits. The
// daemon, bridges and hooks must outlast that, so the app runs from a copy of what is in the mount.
import { basename, delimiter, dirname, join, sep } from 'node:path';
import { spawnDetached } from '../core/detached';
import { NO_SANDBOX_MARK } from '../core/electron-runtime';
import { install } from '../core/install';
import { makePrivateFolder, type Paths } from '../core/paths';

/** The `fs` that Electron has not patched, which takes an archive for the file that it is. */
const fs: typeof import('node:fs') = require('original-fs');

/** The AppImage's start script puts folders of the mount on each of these. */
const SEARCH_PATHS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/**
 * Chromium's open files pass to its children, and would keep the mount, and so the AppImage, in use
 * for as long as an agent runs. Node cannot close them for a child; the AppImage needs bash anyway.
 */
const CLOSE_FILES_AND_RUN =
  'for fd in $(ls /proc/$$/fd); do ((fd > 2)) && exec {fd}>&-; done; exec "$@"';

const folder = dirname(process.execPath);

/** The variables alone prove nothing: a terminal inside another AppImage passes its own on. */
export function isInMount(): boolean {
  const { APPDIR } = process.env;
  return Boolean(APPDIR && fs.existsSync(APPDIR) && fs.realpathSync(APPDIR) === folder);
}

/** Starts the app again from its copy, which is made once for each build. */
export function startFromCopy(paths: Paths): void {
  const copy = join(paths.installs, String(install.builtAt));
  if (!fs.existsSync(copy)) copyMount(paths, copy);

  // The login item and `perch` start the copy without the AppImage's script.
  const mark = join(copy, NO_SANDBOX_MARK);
  if (process.argv.includes('--no-sandbox')) fs.writeFileSync(mark, '');
  else fs.rmSync(mark, { force: true });

  const executable = join(copy, basename(process.execPath));
  const args = ['-c', CLOSE_FILES_AND_RUN, 'bash', executable, ...process.argv.slice(1)];
  spawnDetached(paths, 'app', ['bash', ...args], environmentOutsideMount());
}

/** Call it once the launcher names this install. What still runs from a copy has loaded its code. */
export function removeOlderCopies(paths: Paths): void {
  const names = fs.existsSync(paths.installs) ? fs.readdirSync(paths.installs) : [];
  for (const name of names.filter((each) => Number.parseInt(each, 10) < install.builtAt)) {
    fs.rmSync(join(paths.installs, name), { recursive: true, force: true });
  }
}

function copyMount(paths: Paths, copy: string): void {
  makePrivateFolder(paths.installs);
  const draft = fs.mkdtempSync(`${copy}-`);
  try {
    copyFolder(folder, draft);
    fs.renameSync(draft, copy);
  } catch (error) {
    fs.rmSync(draft, { recursive: true, force: true });
    // A second launch may have got there first.
    if (!fs.existsSync(copy)) throw error;
  }
}

/** `fs.cp` would use the patched `fs`. The only links are to the AppImage's icon. */
function copyFolder(from: string, to: string): void {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const ends = [join(from, entry.name), join(to, entry.name)] as const;
    if (entry.isDirectory()) copyFolder(...ends);
    else if (entry.isFile()) fs.copyFileSync(...ends);
  }
}

function environmentOutsideMount(): NodeJS.ProcessEnv {
  const { APPDIR = folder, APPIMAGE: _, ...env } = process.env;
  const isOutside = (path: string): boolean => !(path + sep).startsWith(APPDIR + sep);
  for (const name of SEARCH_PATHS) {
    env[name] = env[name]?.split(delimiter).filter(isOutside).join(delimiter) || undefined;
  }
  return env;
}
