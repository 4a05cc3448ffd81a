// Running agents and shells, and landing their work.
import { poll } from '../../electron/core/poll';
import { elapsedMs } from './harness';
import { label, MESSAGES, NO_QUESTION, QUESTION, ScreenUser, shown, toast } from './screen-user';
import { GIVE_UP_MS, type Tours } from './tours';

const TASK = 'Try it [[run touch file]]';
const COMPOSER = label('Composer');
const TERMINAL = '.xterm-rows';

export const WORKING_TOURS: Tours<ScreenUser> = {
  async agent(user, work) {
    const { page } = user;
    const id = await work.agent();
    await user.open('Open an agent', id, `.xterm-screen, ${MESSAGES}`);
    if (user.kind !== 'phone')
      await user.press('Show its conversation', 'Control+Shift+G', MESSAGES);

    await page.locator(`${COMPOSER} textarea`).fill(TASK);
    await user.click('Send a prompt, until its question', 'Send', QUESTION);
    await user.click('Answer it', 'Yes', NO_QUESTION);
    await work.perch.cli('sessions', 'wait', id, '--status', 'idle');

    const image = { name: 'screen.png', mimeType: 'image/png', buffer: await page.screenshot() };
    const attach = () => page.locator(`${COMPOSER} [type=file]`).setInputFiles(image);
    await user.time('Attach an image', attach, `${label('Attached images')} img`);
    await user.button('Remove screen.png').click();

    await user.click('Summarise', 'Summarise', ['p > span', 'Summary']);
    await user.command('Stop', 'Stop', [COMPOSER, 'Sending resumes']);
    await user.command('Resume', 'Resume', `main ${label('Idle')}`);
    await work.core.call('sessions.stop', { id });
  },

  async inbox(user, work) {
    if (user.kind !== 'phone') return;
    const id = await work.agent();
    await work.core.call('sessions.send', { id, text: TASK });
    await poll(async () => (await work.core.call('sessions.get', { id })).dialog, GIVE_UP_MS);

    const show = () => user.page.getByRole('button', { name: /^Inbox/ }).click();
    await user.time('Inbox', show, QUESTION);
    await user.click('Inbox: answer', 'Yes', NO_QUESTION);
    const open = () => user.page.getByTitle('Open this session').click();
    await user.time('Inbox: open a session', open, MESSAGES);
    await work.core.call('sessions.stop', { id });
  },

  async quick({ kind, page, note }, { core, perch }) {
    if (kind !== 'window') return;
    const opened = page.context().waitForEvent('page');
    const ms = await elapsedMs(async () => {
      await core.call('desktop.show', { window: 'quick' });
      await shown(await opened, 'textarea');
    });
    note('Quick launch, the first time', ms);

    const user = new ScreenUser(await opened, kind, note);
    await user.field('Directory').fill(perch.project);
    await user.field('Agent').selectOption('claude');
    await user.field('Task').fill(TASK);
    await user.press('Quick launch: start', 'Enter', `${label('Inbox')} li`);
    await user.button('Yes').waitFor();
    await user.click('Quick launch: answer', 'Yes', NO_QUESTION);
    await user.page.close();
    await core.call('terminals.close', { id: (await core.call('terminals.list')).at(-1).id });
  },

  async terminal(user, work) {
    const id = await work.shell();
    await user.open('Open a terminal', id, '.xterm-screen');
    if (user.kind === 'phone') {
      await work.core.call('sessions.send', { id, text: 'clear; echo Ready$?; cat -v' });
      await user.page.locator(TERMINAL, { hasText: 'Ready0' }).waitFor();
      await user.click('Key bar: a key, until its echo', 'Up', [TERMINAL, '^[[A']);
    } else {
      await user.press('Find in it', 'Control+Shift+F', label('Find in terminal'));
    }
    await work.core.call('sessions.stop', { id });
  },

  async changes(user, work) {
    const { id, name } = await work.unlanded();
    await user.open('Open a short conversation', id, MESSAGES);
    if (user.kind === 'phone') await user.tab('Changes', 'Changes', '.diff-code-insert');
    else await user.press('Changes', 'Control+Shift+E', '.diff-code-insert');
    await user.fill('Changes: filter', 'Filter files', 'file-9.', [label('Changes'), 'file-9.ts']);

    const line = user.page.locator(`button${label('Comment on line 1')}`).first();
    await user.time('Comment', () => line.click(), `textarea${label('Comment on line 1')}`);
    await user.page.keyboard.press('Escape');

    await user.click('Commit: the dialog', 'Commit…', 'dialog textarea');
    await user.page.locator('dialog textarea').fill('Edits');
    await user.click('Commit', 'Commit', toast('Committed'));
    await user.button('Pull request…').click();
    await user.click('Pull request', 'Push and open', toast('Opened'));
    await user.button('Merge…').click();
    await user.click('Merge', 'Merge', toast('Merged'));

    await user.command('Worktrees', 'Worktrees Settings', label(`Remove ${name}`));
    await user.click('Remove a worktree: the dialog', `Remove ${name}`, 'dialog strong');
    await user.click('Remove a worktree', 'Remove', toast('Removed'));
  },
};
