// Finding and reading sessions.
import { label, MESSAGES, ROW, type ScreenUser, toast } from './screen-user';
import type { Tours } from './tours';

export const READING_TOURS: Tours<ScreenUser> = {
  async list(user, { corpus }) {
    const { word } = corpus.sessions[1];
    const group = user.page.locator(ROW).first();
    await user.time('Fold a group', () => group.click(), '#row-0[aria-expanded=false]');
    await user.fill('Search, a common word', 'Search sessions', 'the', `${ROW} mark`);
    await user.fill('Search, a rare word', 'Search sessions', word, [ROW, word]);
    await user.time('Open a hit', () => user.page.locator(ROW).click(), '[data-found]');
  },

  async conversation(user, { corpus, core, prose }) {
    const { id, firstPrompt } = corpus.sessions.reduce((a, b) => (a.bytes > b.bytes ? a : b));
    await user.open('Open the longest conversation', id, MESSAGES);
    await user.page.getByRole('log').focus();
    await user.press('Go to its start', 'Home', ['[role=log]', firstPrompt]);

    const name = prose.hex(8);
    await user.command('Rename: the dialog', 'Rename…', `dialog[aria-label^=Rename]`);
    await user.page.keyboard.insertText(name);
    await user.press('Rename', 'Enter', ['h1', name]);
    await core.call('sessions.rename', { id, name: '' });

    await user.command('Archive', 'Archive', toast('Archived'));
    await core.call('sessions.archive', { id, archived: false });
  },

  async split(user, { corpus }) {
    if (user.kind === 'phone') return;
    await user.open('Open a conversation', corpus.sessions[3].id, MESSAGES);
    await user.field('Search sessions').fill('');
    const both = `main:has(#side-0 ${MESSAGES}) #side-1 ${MESSAGES}`;
    await user.command('Split', 'Open beside another session', both);
  },

  async palette(user, { corpus }) {
    const words = corpus.sessions[2].firstPrompt.slice(0, 20);
    await user.press('Palette', 'Control+Shift+K', 'dialog [role=option]');
    await user.fill('Palette: find a session', 'Command or session', words, [
      '[role=option]',
      words,
    ]);
    await user.page.keyboard.press('Escape');
    if (user.kind !== 'phone')
      await user.command('Shortcuts', 'Keyboard shortcuts', label('Keyboard shortcuts'));
  },

  async launch(user, { perch, core }) {
    await user.press('New session: the dialog', 'Control+Shift+N', 'dialog textarea');
    await user.fill('Suggest directories', 'Directory', 'service', 'dialog [role=option]');
    await user.field('Directory').fill(perch.project);
    await user.field('Agent').selectOption('shell');
    await user.click('Start a shell', 'Start', '.xterm-screen');
    for (const { id } of (await core.call('terminals.list')).slice(-1)) {
      await core.call('terminals.close', { id });
    }
  },

  async usage(user) {
    await user.click('Usage', 'Usage', ['h2', 'tokens']);
    const tenthDay = `${label('Tokens by day')} tbody tr:nth-child(10)`;
    await user.field('Period').selectOption('7');
    await user.page.locator(tenthDay).waitFor({ state: 'detached' });
    const period = () => user.field('Period').selectOption('All time');
    await user.time('Usage: all time', period, tenthDay);
    const bySession = () => user.page.getByRole('radio', { name: 'Session' }).click();
    await user.time('Usage: by session', bySession, label('Tokens by session'));
  },
};
