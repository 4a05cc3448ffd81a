import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { readIfPresent } from '../../electron/core/files';
import { type App, test as base, expect, expectAccessible } from '../support/app';
import { ROOT } from '../support/perch';
import {
  button,
  linesOf,
  MOD,
  openTerminal,
  recordInput,
  row,
  runFromPalette,
  startSession,
  terminal,
  title,
} from './window';

/** The window, with a shell session named Work that has the keyboard. */
const test = base.extend<{ page: Page }>({
  async page({ app, perch }, use) {
    perch.write('.bash_profile', "PS1='$ '\n");
    perch.write('.bashrc', "PS1='$ '\n");
    const page = await app.launch();
    await expect(page.getByRole('tree')).toBeVisible();
    await startSession(perch, 'Work', 'shell');
    await openTerminal(page, 'Work');
    await use(page);
  },
});

const bracketed = (text: string) => `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`;
const clipboardOf = (app: App) => app.electron.evaluate(({ clipboard }) => clipboard.readText());
const copyText = (app: App, text: string) =>
  app.electron.evaluate(({ clipboard }, copied) => clipboard.writeText(copied), text);

test('the keys that agents bind reach them, and Shift+Enter leaves no debris', async ({
  page,
  perch,
}) => {
  await page.keyboard.type('echo "<$((6 * 7))>"');
  await page.keyboard.press('Shift+Enter');
  await expect
    .poll(async () => (await linesOf(terminal(page))).filter(Boolean))
    .toEqual(['$ echo "<$((6 * 7))>"', '<42>', '$']);

  const input = await recordInput(page, perch);
  const keys = {
    Escape: '\x1b',
    Tab: '\t',
    'Shift+Tab': '\x1b[Z',
    'Control+c': '\x03',
    'Control+k': '\x0b',
    'Control+n': '\x0e',
    'Control+o': '\x0f',
    'Control+r': '\x12',
    'Control+v': '\x16',
    'Control+w': '\x17',
    'Control+]': '\x1d',
    'Alt+p': '\x1bp',
    F5: '\x1b[15~',
    'Shift+End': '\x1b[1;2F',
    x: 'x',
    '?': '?',
  };
  for (const key of Object.keys(keys)) await page.keyboard.press(key);
  await expect.poll(input).toBe(Object.values(keys).join(''));
});

test('an input method gives each syllable once, and its Enter submits nothing', async ({
  page,
  perch,
}) => {
  const ime = await page.context().newCDPSession(page);
  const press = (code: string) =>
    ime.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: code === 'Enter' ? code : 'Process',
      code,
      windowsVirtualKeyCode: 229,
    });

  async function compose(stages: string, { confirmWithEnter = false } = {}) {
    for (const text of stages) {
      await press('KeyA');
      await ime.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
    }
    if (confirmWithEnter) await press('Enter');
    await ime.send('Input.insertText', { text: stages.slice(-1) });
  }

  const input = await recordInput(page, perch);
  for (const stages of ['ㅇ아안', 'ㄴ녀녕', 'ㅎ하', 'ㅅ세']) await compose(stages);
  await compose('ㅇ요', { confirmWithEnter: true });
  await expect.poll(input).toBe('안녕하세요');

  // A busy page takes all the keys that have queued up before it runs any timer.
  const blocked = page.waitForEvent('console');
  const unblocked = page.evaluate(() => {
    console.log('busy');
    for (const end = Date.now() + 300; Date.now() < end;);
  });
  await blocked;
  const queued = [...'가나다'].flatMap((text) => [
    press('KeyA'),
    ime.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 }),
    ime.send('Input.insertText', { text }),
  ]);
  await Promise.all([unblocked, ...queued, page.keyboard.press('Enter')]);
  await expect.poll(input).toBe('안녕하세요가나다\r');

  await page.keyboard.press(`${MOD}+N`);
  const task = page.getByRole('textbox', { name: 'Task' });
  await page.getByRole('combobox', { name: 'Directory' }).fill('/no/such/folder');
  await task.focus();
  await compose('ㅎ하한', { confirmWithEnter: true });
  await expect(task).toHaveValue('한');
  await expect(button(page, 'Start')).toBeVisible();
  await expect(page.getByText('/no/such/folder')).toBeHidden();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toBeVisible();
});

test('scrollback holds still through output, switching and resizing', async ({
  app,
  page,
  perch,
}) => {
  const sizes = perch.write('sizes', '');
  // Once its lines wrap, they overflow the scrollback.
  const printer = `
    const print = (n) => console.log('line ' + n + ' ' + '.'.repeat(70));
    let count = 0;
    while (count < 5100) print(++count);
    setInterval(() => print(++count), 50);
    process.on('SIGWINCH', () => require('fs').appendFileSync(${JSON.stringify(sizes)}, 'resized\\n'));`;
  await startSession(perch, 'Other', 'shell');
  await page.keyboard.type(`clear; node ${perch.write('printer.cjs', printer)}\n`);
  await expect(terminal(page)).toContainText(/line 5\d\d\d/);

  await page.keyboard.press(`${MOD}+F`);
  await page.getByRole('textbox', { name: 'Find in terminal' }).fill('line 1000 ');
  await expect(terminal(page)).toContainText('line 1000 ');
  await page.keyboard.press('Escape');
  const topLine = async () => (await linesOf(terminal(page)))[0].split(' .')[0];
  const top = await topLine();

  await openTerminal(page, 'Other');
  await openTerminal(page, 'Work');
  await expect.poll(topLine).toBe(top);

  // Dragged in the page, so that a busy machine cannot put a pause between two steps.
  const drag = (from: number, to: number) =>
    page.evaluate(
      async ([start, end]) => {
        for (let step = 1; step <= 10; step++) {
          document.body.style.width = `${start + ((end - start) * step) / 10}px`;
          await new Promise(requestAnimationFrame);
        }
      },
      [from, to],
    );
  await drag(1200, 800);
  await expect.poll(() => readIfPresent(sizes)).toBe('resized\n');
  await expect.poll(async () => (await linesOf(terminal(page)))[1]).toMatch(/^\.+$/);
  await expect.poll(topLine).toBe(top);

  await drag(800, 1200);
  await expect.poll(() => readIfPresent(sizes)).toBe('resized\nresized\n');
  await expect(terminal(page)).toContainText('line 1000 ');
  await expect.poll(topLine).toBe(top);

  await page.keyboard.press(`${MOD}+A`);
  await page.keyboard.press(`${MOD}+C`);
  await expect.poll(() => clipboardOf(app)).toContain('line 5000 ');
  const numbers = [...(await clipboardOf(app)).matchAll(/^line (\d+)/gm)].map(([, n]) => Number(n));
  expect(numbers).toContain(1000);
  expect(numbers).toEqual(numbers.map((_, index) => numbers[0] + index));
});

test('a large paste arrives whole and bracketed, also after Ctrl+C and a reattach', async ({
  app,
  page,
  perch,
}) => {
  const text = Array.from({ length: 200 }, (_, n) => `${n} é漢 ${'x'.repeat(500)}`).join('\n');
  const input = await recordInput(page, perch);
  await copyText(app, text);

  await page.keyboard.press('Control+c');
  await page.keyboard.press(`${MOD}+V`);
  await expect.poll(input).toBe(`\x03${bracketed(text)}`);

  await page.reload();
  await expect(terminal(page)).toContainText('Recording.');
  await page.locator('.xterm').click({ button: 'right' });
  await expect(page.getByRole('menu')).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('menuitem', { name: /^Paste/ })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect.poll(input).toBe(`\x03${bracketed(text).repeat(2)}`);

  // Text that closed the bracket itself would be typed, and run.
  await copyText(app, 'a\x1b[201~\nreboot\n');
  await page.keyboard.press(`${MOD}+V`);
  await expect.poll(input).toContain('reboot\r\x1b[201~');
  expect(input().split('\x1b[201~')).toHaveLength(4);
});

test('a dropped file and a pasted image arrive as paths', async ({ app, page, perch }) => {
  const input = await recordInput(page, perch);
  const file = perch.write('my notes.txt', '');
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [file], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
  await expect.poll(input).toBe(bracketed(`'${file}' `));

  await app.electron.evaluate(
    ({ clipboard, nativeImage }, path) => clipboard.writeImage(nativeImage.createFromPath(path)),
    join(ROOT, 'build/icons/window.png'),
  );
  await page.keyboard.press(`${MOD}+V`);
  await expect.poll(input).toMatch(/\.png \x1b\[201~$/);
  const [image] = /\/\S+\.png/.exec(input()) ?? [''];
  expect(readFileSync(image).subarray(1, 4).toString()).toBe('PNG');
});

test('links open with a modifier, and a program may have the mouse and set the clipboard', async ({
  app,
  page,
  perch,
}) => {
  const opened = perch.write('opened', '');
  perch.write('bin/xdg-open', `#!/bin/sh\necho "$1" >> ${opened}\n`, 0o755);
  await page.keyboard.type('clear; echo http://127.0.0.1:1/"docs"\n');
  await expect(terminal(page)).toContainText('http://127.0.0.1:1/docs');

  const screen = page.locator('.xterm-screen');
  const position = { x: 44, y: 8 };
  await screen.hover({ position });
  await expect(page.getByTitle('click to open http://127.0.0.1:1/docs')).toBeVisible();
  await screen.click({ position, modifiers: ['ControlOrMeta'] });
  await expect.poll(() => readIfPresent(opened)).toBe('http://127.0.0.1:1/docs\n');

  await page.keyboard.type(`printf '\\e]52;c;${Buffer.from('café').toString('base64')}\\a'\n`);
  await expect.poll(() => clipboardOf(app)).toBe('café');

  await page.keyboard.type("printf '\\e[?1000h\\e[?1006h'; ");
  const input = await recordInput(page, perch);
  await screen.click({ position });
  await expect.poll(input).toBe('\x1b[<0;6;1M\x1b[<0;6;1m');
});

test('shells are named, maximised, restarted and closed, and sessions sit side by side', async ({
  app,
  page,
  perch,
}) => {
  const terminals = page.locator('.xterm');
  await page.keyboard.press(`${MOD}+T`);
  await expect(terminal(page, 1)).toContainText('$');
  await page.keyboard.type('pwd\n');
  await expect(terminal(page, 1)).toContainText(perch.project);
  await runFromPalette(page, 'Copy last output');
  await expect.poll(async () => (await clipboardOf(app)).trim()).toBe(perch.project);

  await runFromPalette(page, 'Rename shell');
  await page.getByRole('textbox', { name: 'Name' }).fill('tests');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('textbox', { name: 'tests terminal' })).toBeFocused();

  await page.keyboard.press(`${MOD}+Enter`);
  await expect(terminals).toHaveCount(1);
  await page.keyboard.press(`${MOD}+Enter`);
  await expect(terminals).toHaveCount(2);

  await page.keyboard.type('exit 3\n');
  await expect(page.getByText('exited with code 3')).toBeVisible();
  await expect(terminal(page, 1)).toContainText(perch.project);
  await expectAccessible(page);
  await button(page, 'Restart').click();
  await expect(page.getByText('exited with code 3')).toBeHidden();
  await expect(page.getByRole('textbox', { name: 'tests terminal' })).toBeFocused();

  await page.keyboard.press(`${MOD}+Enter`);
  await expect(terminals).toHaveCount(1);
  await page.keyboard.press(`${MOD}+L`);
  await expect(terminals).toHaveCount(2);
  await terminals.nth(1).click();
  await expect(page.getByRole('textbox', { name: 'tests terminal' })).toBeFocused();

  await page.keyboard.press(`${MOD}+W`);
  await expect(terminals).toHaveCount(1);
  await expect(page.getByRole('textbox', { name: 'Shell terminal' })).toBeFocused();

  await startSession(perch, 'Second', 'shell');
  await row(page, 'Second').click({ modifiers: ['Alt'] });
  await expect(title(page)).toHaveText(['Work', 'Second']);
  await expect(terminal(page, 1)).toContainText('$');
  await page.keyboard.type('echo right-$((1 + 1))\n');
  await expect(terminal(page, 1)).toContainText('right-2');
  await button(page, 'Close this side').first().click();
  await expect(title(page)).toHaveText(['Second']);
  await page.keyboard.press(`${MOD}+2`);
  await expect(title(page)).toHaveText(['Work']);
});
