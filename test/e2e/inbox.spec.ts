import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, pressOnDesktop, test } from '../support/app';
import { notificationCount, notifications, watchTray } from '../support/tray';
import {
  button,
  MOD,
  openTerminal,
  row,
  runFromPalette,
  startSession,
  terminal,
  title,
} from './window';

test.beforeEach(() => void notifications('close-all'));
test.afterEach(() => void notifications('set-paused', 'false'));

test('a command is approved from quick launch, with the window closed', async ({
  app,
  perch,
  model,
}) => {
  const page = await app.launch();
  await expect(page.getByRole('textbox', { name: 'Task' })).toBeVisible();
  const tray = await watchTray(app);
  await startSession(perch, 'Busy', 'claude', '--prompt', '[[hold]]');
  await page.close();

  const quick = await app.windowAfter(() => pressOnDesktop('ctrl+alt+p'));
  const task = quick.getByRole('textbox', { name: 'Task' });
  await expect(task).toBeFocused();
  await quick.getByRole('combobox', { name: 'Agent' }).selectOption('Claude Code');
  await task.fill('[[run touch approved.txt]]');
  await quick.keyboard.press('Enter');

  const question = quick.getByRole('group');
  await expect(question).toContainText('touch approved.txt');
  await expect(task).toHaveValue('');
  await expect.poll(tray.read).toEqual({
    icon: 'tray-1.png',
    labels: [
      expect.stringMatching(/^Needs you: .*touch approved/),
      'Working: Busy',
      ...['Open Perch', 'New session…', 'Settings'],
      ...['Tool calls: Allow', 'Active file: None', 'Quit Perch'],
    ],
  });
  await expect(button(quick, 'Yes')).toBeEnabled();
  await expectAccessible(quick);
  const approved = join(perch.project, 'approved.txt');
  expect(existsSync(approved)).toBe(false);

  await quick.keyboard.press('ArrowDown');
  await quick.keyboard.press('ArrowDown');
  await expect(button(quick, 'Yes')).toBeFocused();
  await quick.keyboard.press('Enter');
  await expect.poll(() => existsSync(approved)).toBe(true);
  await expect(question).toBeHidden();
  expect(app.electron.windows()).toEqual([quick]);
  model.release();

  await task.fill('Half a thought');
  await quick.keyboard.press('Escape');
  const window = await app.electron.browserWindow(quick);
  await expect.poll(() => window.evaluate((own) => own.isVisible())).toBe(false);
  await perch.cli('quick');
  await expect.poll(() => window.evaluate((own) => own.isVisible())).toBe(true);
  await expect(task).toHaveValue('Half a thought');

  const env = { PERCH_CONFIG: perch.write('other.toml', '') };
  expect((await perch.run(['quick'], { env })).stderr).toContain('Perch is running with');
});

test('of two sessions on show only the unfocused one alerts, and its alert leads to it', async ({
  app,
  perch,
  model,
}) => {
  const page = await app.launch();
  await expect(page.getByRole('tree')).toBeVisible();
  await startSession(perch, 'Alpha', 'claude', '--prompt', '[[hold]]');
  const beta = await startSession(perch, 'Beta', 'claude', '--prompt', '[[hold]]');
  await openTerminal(page, 'Beta');
  await row(page, 'Alpha').click({ modifiers: ['Alt'] });
  await expect(title(page)).toHaveText(['Beta', 'Alpha']);
  await expect.poll(() => model.held.size).toBe(2);

  model.release();
  await expect(row(page, /Done Beta/)).toBeVisible();
  await expect(row(page, /Idle Alpha/)).toBeVisible();
  await expect.poll(notificationCount).toBe(1);
  const core = await perch.connect();
  expect(await core.call('alerts.unread')).toMatchObject([{ sessionId: beta, kind: 'finished' }]);

  await page.close();
  const reopened = await app.windowAfter(() => notifications('action'));
  const betaPane = reopened.getByRole('region', { name: 'Beta' });
  await expect(betaPane.getByRole('textbox', { name: 'terminal' })).toBeFocused();
  await expect(row(reopened, /Idle Beta/)).toBeVisible();
  expect(await core.call('alerts.unread')).toEqual([]);
});

test('one key jumps to a waiting agent, whose held prompt follows the answer', async ({
  app,
  perch,
  model,
}) => {
  const page = await app.launch();
  await expect(page.getByRole('tree')).toBeVisible();
  const id = await startSession(perch, 'Queue', 'codex', '--prompt', '[[ask]]');
  await expect(row(page, /Needs you Queue.*Which database/)).toBeVisible();
  await expect(page.getByRole('button', { name: '1 needs you' })).toBeVisible();

  await expect.poll(notificationCount).toBe(1);

  // Paused, the server lets nothing expire, so only Perch can take the notification down.
  notifications('set-paused', 'true');
  await expect.poll(() => notifications('count', 'waiting')).toBe('1');
  await page.keyboard.press(`${MOD}+J`);
  await expect(title(page)).toHaveText('Queue');
  await expect.poll(() => notifications('count', 'waiting')).toBe('0');

  await button(page, 'Allow hooks').click();
  await expect(button(page, 'Allow hooks')).toBeHidden();
  const core = await perch.connect();
  expect(await core.call('preferences.get')).toMatchObject({ codexHooks: true });

  await core.call('sessions.send', { id, text: 'And add an index', hold: true });
  await expect(page.getByRole('status').filter({ hasText: 'Held' })).toContainText('add an index');
  await button(page, 'Answer').click();
  const option = page.getByRole('dialog').getByRole('button', { name: 'SQLite' });
  await expect(option).toBeEnabled();
  await expectAccessible(page);
  await option.click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect.poll(() => model.prompts).toEqual(['[[ask]]', 'And add an index']);
  await expect(row(page, /Idle Queue/)).toBeVisible();

  await page.keyboard.press(`${MOD}+T`);
  await expect(terminal(page, 1)).toContainText(/[#$]/);
  await page.keyboard.type('echo failed-$((2 + 2))\n');
  await expect(terminal(page, 1)).toContainText('failed-4');
  await runFromPalette(page, 'Paste last output');
  await expect(terminal(page)).toContainText('failed-4');
  expect(model.prompts).toHaveLength(2);
});
