import { setTimeout as sleep } from 'node:timers/promises';
import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme } from 'electron';
import type { Input } from '../../preload/contract';
import type { WindowRequest } from '../../preload/contract/desktop';
import { install } from '../core/install';
import type { Paths } from '../core/paths';
import { Signal } from '../core/signal';
import { iconFile } from './icons';
import { pageUrl } from './pages';
import { savedPlacement, savePlacement } from './window-bounds';

/** Hidden, quick launch reopens at once; after this long its memory is worth more. */
const KEEP_QUICK_MS = 5 * 60_000;

const MAX_PAINT_WAIT_MS = 1000;

/** The main window and quick launch. A closed one is destroyed, so the tray alone stays small. */
export class Windows {
  readonly requested = new Signal();
  readonly painted = new Signal();
  private main: BrowserWindow | undefined;
  private quick: BrowserWindow | undefined;
  private quickExpiry: NodeJS.Timeout | undefined;
  private request: WindowRequest | null = null;

  constructor(private readonly paths: Paths) {}

  show({ window, ...request }: Input<'desktop.show'>): void {
    if (window === 'quick') {
      clearTimeout(this.quickExpiry);
      this.quick ??= this.createQuick();
      raise(this.quick);
      return;
    }
    this.hideQuick();
    this.main ??= this.createMain();
    raise(this.main);
    this.request = request;
    this.requested.emit();
  }

  /** Settles once the open window shows its first rows, or has had ample time to. */
  async firstPaint(): Promise<void> {
    const painted = new Promise<void>((resolve) => this.painted.listen(resolve));
    await Promise.race([painted, sleep(MAX_PAINT_WAIT_MS)]);
  }

  takeRequest(): WindowRequest | null {
    const { request } = this;
    this.request = null;
    return request;
  }

  toggleQuick(): void {
    if (this.quick?.isVisible() && this.quick.isFocused()) this.hideQuick();
    else this.show({ window: 'quick' });
  }

  hideQuick(): void {
    if (!this.quick?.isVisible()) return;
    this.quick.hide();
    this.quickExpiry = setTimeout(() => this.quick?.close(), KEEP_QUICK_MS);
  }

  /** The app exits without closing its windows, so it asks for this first. */
  savePlacement(): void {
    if (this.main) savePlacement(this.paths, this.main);
  }

  private createMain(): BrowserWindow {
    const { bounds, maximized } = savedPlacement(this.paths);
    const window = createWindow('main', {
      width: 1200,
      height: 760,
      minWidth: 720,
      minHeight: 480,
      ...bounds,
    });
    if (maximized) window.maximize();
    window.on('close', () => this.savePlacement());
    window.on('closed', () => {
      this.main = undefined;
    });
    return window;
  }

  private createQuick(): BrowserWindow {
    const window = createWindow('quick', {
      width: 560,
      height: 560,
      frame: false,
      resizable: false,
      alwaysOnTop: true,
      skipTaskbar: true,
      fullscreenable: false,
      // A panel floats over full-screen apps.
      ...(process.platform === 'darwin' && { type: 'panel' }),
    });
    window.on('blur', () => {
      // A folder chooser of its own disables it, and is no reason to leave.
      if (window.isEnabled()) this.hideQuick();
    });
    window.on('closed', () => {
      this.quick = undefined;
    });
    return window;
  }
}

function createWindow(
  name: 'main' | 'quick',
  options: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Perch',
    icon: iconFile('window'),
    // The page's canvas colour, so that nothing flashes while it loads.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#131617' : '#fcfcfa',
    webPreferences: {
      preload: install.script('preload'),
      contextIsolation: true,
      sandbox: true,
      spellcheck: false,
      v8CacheOptions: 'bypassHeatCheckAndEagerCompile',
    },
    ...options,
  });
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    // All that a page shows lives in the core. One that never launched would only fail again.
    if (!['crashed', 'oom', 'killed'].includes(reason)) return;
    // Reloading from inside this event crashes Electron.
    setTimeout(() => window.isDestroyed() || window.webContents.reload());
  });
  void window.loadURL(pageUrl(name));
  return window;
}

function raise(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}
