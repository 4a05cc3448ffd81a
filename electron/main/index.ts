// The app: it takes the core's lock, opens a window and starts the core.
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { messageOf } from '../../preload/contract/errors';
import { findCore } from '../core/core-client';
import { install } from '../core/install';
import { perchPaths } from '../core/paths';
import { takeOver } from '../core/take-over';
import { isInMount, removeOlderCopies, startFromCopy } from './app-image';
import { acceptPages } from './channels';
import { readCodeCache, saveCodeCache } from './code-cache';
import { isStartAtLogin } from './login-item';
import { registerScheme, servePages } from './pages';
import { confinePages } from './security';
import { Windows } from './windows';

const paths = perchPaths();
const firstWindow = process.argv.includes('--quick') ? 'quick' : 'main';

async function main(): Promise<void> {
  if (isInMount()) {
    startFromCopy(paths);
    app.exit();
    return;
  }

  const lock = await takeOver(paths);
  if (!lock) {
    await showRunningApp();
    app.exit();
    return;
  }

  readCodeCache(paths);
  await app.whenReady();
  servePages();
  confinePages();
  const windows = new Windows(paths);
  if (!isStartAtLogin()) windows.show({ window: firstWindow });

  // The core loads while the window's process starts.
  const firstPaint = isStartAtLogin() ? undefined : windows.firstPaint();
  const core = import('./host').then(({ hostCore }) => hostCore(paths, lock, windows, firstPaint));
  acceptPages(core);
  await core;
  // Without the cache, the next launch is only slower.
  firstPaint?.then(() => saveCodeCache(paths)).catch(() => {});
  if (install.isPackaged) removeOlderCopies(paths);
}

async function showRunningApp(): Promise<void> {
  if (isStartAtLogin()) return;
  const running = await findCore(paths, 'owner');
  await running?.call('desktop.show', { window: firstWindow });
}

app.setPath('userData', join(paths.home, 'app'));
// Windows shows notifications only for the id that the installer registered.
if (process.platform === 'win32') app.setAppUserModelId('app.perch.desktop');
// The default menu would take Ctrl+R, Ctrl+W and Alt from the agents.
Menu.setApplicationMenu(null);
registerScheme();
// Listening is what keeps Electron running in the tray.
app.on('window-all-closed', () => {});

main().catch((error) => {
  console.error(error);
  dialog.showErrorBox('Perch could not start', messageOf(error));
  app.exit(1);
});
