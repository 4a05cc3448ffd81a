// The tray's menu, from the menu that Electron is given: the desktop's own drawing is not timed.
import assert from 'node:assert/strict';
import { poll } from '../../electron/core/poll';
import { App } from '../support/app';
import { watchTray } from '../support/tray';
import { type Bench, elapsedMs } from './harness';
import { ROW, shown } from './screen-user';
import { GIVE_UP_MS, type Note, type Tours, timeTours, type Way } from './tours';
import type { Workload } from './workload';

interface TrayUser {
  app: App;
  note: Note;
  /** Clicks an item of the menu, or of one of its submenus. */
  click(label: string): Promise<void>;
  /** Times an action until some label matches, or with `isShown` false until none does. */
  time(step: string, action: () => unknown, label: RegExp, isShown?: boolean): Promise<void>;
}

const TOURS: Tours<TrayUser> = {
  async controls({ click, time }, work) {
    await time('Set the mode', () => click('Ask'), /calls: Ask/);
    const client = await work.bridges.open();
    await time('A call asks', () => void client.call('main__item_1'), /^Needs you/);
    await time('Deny it', () => click('Deny'), /^Needs you/, false);
    await time('Set the mode', () => click('Allow'), /calls: Allow/);
  },

  async window({ app, click, note }) {
    await app.electron.evaluate(({ BrowserWindow }) => {
      const [window] = BrowserWindow.getAllWindows();
      return new Promise<void>((resolve) => window.once('closed', () => resolve()).close());
    });
    const ms = await elapsedMs(async () => {
      const page = await app.windowAfter(() => click('Open Perch'));
      await shown(page, ROW);
    });
    note('Open the window, to its first rows', ms);
  },
};

async function inTray(work: Workload, note: Note): Promise<Way<TrayUser>> {
  const app = new App(work.perch);
  await (await app.launch()).getByRole('treeitem').first().waitFor();
  const tray = await watchTray(app);

  const user: TrayUser = {
    app,
    note,
    click: (label) =>
      app.electron.evaluate(async (_, wanted) => {
        // The debugger can break in anywhere, and a click comes from the event loop.
        await new Promise((resolve) => setImmediate(resolve));
        const { items } = globalThis.tray.setContextMenu;
        const all = items.flatMap((item) => item.submenu?.items ?? item);
        all.find((item) => item.label === wanted).click();
      }, label),
    async time(step, action, label, isShown = true) {
      const isDone = async () =>
        (await tray.read()).labels?.some((each) => label.test(each)) === isShown;
      const ms = await elapsedMs(async () => {
        await action();
        assert.ok(await poll(isDone, GIVE_UP_MS, 1), step);
      });
      note(step, ms);
    },
  };
  // The menu is seen only once it changes.
  await user.time(
    '`perch file`, until the menu shows it',
    () => work.perch.cli('file', work.server.at(-1)),
    /main\.json/,
  );
  return { begin: async () => user };
}

export default async function tray(bench: Bench): Promise<void> {
  for (const [step, { small, large }] of await timeTours(TOURS, inTray)) {
    const floor = { name: 'small', value: small };
    bench.report({ name: `${step}: tray, large`, unit: 'ms', measured: large, floor });
  }
}
