import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { app } from 'electron';
import { electronFlags } from '../core/electron-runtime';
import { writeOwnFile } from '../core/files';
import { install } from '../core/install';
import { type Paths, pathVariables } from '../core/paths';

const AT_LOGIN_FLAG = '--hidden';

/** At login only the tray icon is wanted. macOS passes a login item no arguments. */
export function isStartAtLogin(): boolean {
  if (process.argv.includes(AT_LOGIN_FLAG)) return true;
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}

/** Called at each launch while it is on, so that the item follows an app that has moved. */
export function setStartAtLogin(paths: Paths, isOn: boolean): void {
  const args = [...(install.isPackaged ? [] : [install.root]), ...electronFlags(), AT_LOGIN_FLAG];
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: isOn, args });
    return;
  }

  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  const file = join(configHome, 'autostart', 'perch.desktop');
  const variables = Object.entries(pathVariables(paths))
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${value}`);
  const command = ['env', ...variables, process.execPath, ...args];

  if (isOn) writeOwnFile(file, desktopEntry(command), 0o644);
  else rmSync(file, { force: true });
}

function desktopEntry(command: string[]): string {
  const exec = command.map(quoteForExec).join(' ');
  return `[Desktop Entry]\nType=Application\nName=Perch\nIcon=perch-app\nExec=${exec}\n`;
}

/** The Desktop Entry format escapes twice: once as an argument, and again as a string value. */
function quoteForExec(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}
