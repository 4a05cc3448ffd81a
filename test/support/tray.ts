// What the app shows outside its windows: notifications and the tray.
import { execFileSync } from 'node:child_process';
import { type App, expect } from './app';

export const notifications = (...args: string[]) =>
  execFileSync('dunstctl', args, { encoding: 'utf8' }).trim();
export const notificationCount = () => Number(notifications('count', 'displayed'));

/** A native menu cannot be read from outside, so this listens to what the tray is given. */
export async function watchTray(app: App) {
  await app.electron.evaluate(({ Tray }) => {
    globalThis.tray = {};
    for (const method of ['setContextMenu', 'setImage']) {
      const original = Tray.prototype[method];
      Tray.prototype[method] = function (value) {
        globalThis.tray[method] = value;
        original.call(this, value);
      };
    }
  });

  // The debugger can break into running code, and may lose an answer that it gives from there.
  const read = () =>
    app.electron.evaluate(async () => {
      await new Promise((resolve) => setImmediate(resolve));
      return {
        icon: globalThis.tray.setImage?.split('/').pop(),
        labels: globalThis.tray.setContextMenu?.items.map(({ label }) => label).filter(Boolean),
      };
    });

  /** Clicks an item of a submenu, once that is there. */
  async function click(submenu: string, item: string): Promise<void> {
    await expect.poll(async () => (await read()).labels).toContain(submenu);
    await app.electron.evaluate(
      (_, labels) => {
        const find = (menu, wanted) => menu.items.find(({ label }) => label === wanted);
        find(find(globalThis.tray.setContextMenu, labels.submenu).submenu, labels.item).click();
      },
      { submenu, item },
    );
  }
  return { read, click };
}
