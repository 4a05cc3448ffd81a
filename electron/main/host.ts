import { app, BrowserWindow, dialog, session } from 'electron';
import type { CoreClient, Input, Output } from '../../preload/contract';
import { type Core, startCore } from '../core/core';
import { saveDesktopVariables } from '../core/desktop-variables';
import { connectInProcess } from '../core/in-process';
import type { Lock } from '../core/lock';
import { openLog } from '../core/log';
import type { Paths } from '../core/paths';
import { webFlagsIn, withWebVariables } from '../web/flags';
import { setMenuBar } from './menu-bar';
import { notifyOfAlerts, notifyOfApprovals } from './notifications';
import { Overview } from './overview';
import { askToQuit } from './quit';
import { SystemPreferences } from './system-preferences';
import { showTray } from './tray';
import type { Windows } from './windows';

/** Starts the core in this process, and everything of the desktop's that follows it. */
export async function hostCore(
  paths: Paths,
  lock: Lock,
  windows: Windows,
  firstPaint?: Promise<void>,
): Promise<Core> {
  const overview = new Overview();
  const system = new SystemPreferences(paths, overview, () => windows.toggleQuick());
  const quit = (): Promise<void> => askToQuit(client);

  const core = await startCore(paths, lock, {
    firstPaint,
    appFlags: withWebVariables(webFlagsIn(process.argv.slice(1))),
    desktop({ emit }) {
      windows.requested.listen(() => emit('desktop.requested', null));
      system.problemsChanged.listen((problems) => emit('desktop.problemsChanged', problems));
      return {
        'desktop.show': (request) => windows.show(request),
        'desktop.painted': () => windows.painted.emit(),
        'desktop.hideQuick': () => windows.hideQuick(),
        'desktop.takeRequest': () => windows.takeRequest(),
        'desktop.choosePath': choosePath,
        'desktop.setMenu': ({ sections }) => setMenuBar(sections, windows, quit),
        'desktop.problems': () => system.problems,
        'desktop.quit': () => void quit(),
      };
    },
    exit() {
      windows.savePlacement();
      session.defaultSession.flushStorageData();
      app.exit();
    },
  });
  const client: CoreClient = connectInProcess(core, 'owner');
  saveDesktopVariables(paths);

  // Logging out or a signal must not wait on a question.
  app.on('before-quit', (event) => {
    event.preventDefault();
    void core.quit();
  });
  app.on('activate', () => windows.show({ window: 'main' }));

  setMenuBar([], windows, quit);
  Promise.resolve(firstPaint)
    .then(() => {
      showTray(client, overview, windows, quit);
      notifyOfAlerts(client, overview, windows);
      notifyOfApprovals(client, overview, windows);
      return overview.follow(client);
    })
    .catch((error) => openLog(paths, 'app')('The tray could not load', error));
  return core;
}

async function choosePath({
  kind,
  title,
}: Input<'desktop.choosePath'>): Promise<Output<'desktop.choosePath'>> {
  const options: Electron.OpenDialogOptions = {
    title,
    properties: kind === 'file' ? ['openFile', 'showHiddenFiles'] : ['openDirectory'],
  };
  const parent = BrowserWindow.getFocusedWindow();
  const { filePaths } = await (parent
    ? dialog.showOpenDialog(parent, options)
    : dialog.showOpenDialog(options));
  return { path: filePaths[0] ?? null };
}
