import { elapsedMs } from './harness';
import type { ScreenUser } from './screen-user';
import type { Tours } from './tours';

const ROW = '[role=treeitem]';
const MESSAGES = '[role=log] > * > *';
const RESULT = '[aria-label=Result] pre';
const NO_QUESTION = 'body:not(:has(fieldset pre))';
const label = (name: string) => `[aria-label="${name}"]`;

export const SCREEN_TOURS: Tours<ScreenUser> = {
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

  async agent(user, { perch, core }) {
    const start = { provider: 'claude' as const, cwd: perch.project, prompt: 'Begin' };
    const { id } = await core.call('sessions.new', start);
    await perch.cli('sessions', 'wait', id, '--status', 'idle');
    await user.open('Open an agent', id, `.xterm-screen, ${MESSAGES}`);
    const composer = user.page.locator(`${label('Composer')} textarea`);
    if (!(await composer.isVisible())) await user.page.keyboard.press('Control+Shift+G');

    await composer.fill('Try it [[run touch file]]');
    await user.click('Send a prompt, until its question', 'Send', 'fieldset pre');
    await user.time('Answer it', () => user.button('Yes').click(), NO_QUESTION);
    await core.call('sessions.stop', { id });
  },

  async quick({ kind, page, note }, { core }) {
    if (kind !== 'window') return;
    const opened = page.context().waitForEvent('page');
    const ms = await elapsedMs(async () => {
      await core.call('desktop.show', { window: 'quick' });
      await (await opened).locator('textarea').waitFor();
    });
    note('Quick launch, the first time', ms);
    await (await opened).close();
  },

  async terminal(user, work) {
    await user.open('Open a terminal', (await work.worktree()).shellId, '.xterm-screen');
    if (user.kind !== 'phone')
      await user.press('Find in it', 'Control+Shift+F', label('Find in terminal'));
  },

  async changes(user, work) {
    await user.open('Open a short conversation', (await work.worktree()).id, MESSAGES);
    const show = () =>
      user.kind === 'phone'
        ? user.page.getByRole('tab', { name: 'Changes' }).click()
        : user.page.keyboard.press('Control+Shift+E');
    await user.time('Changes', show, '.diff-code-insert');
    await user.fill('Changes: filter', 'Filter files', 'file-9.', [label('Changes'), 'file-9.ts']);
    await user.command('Worktrees', 'Worktrees Settings', label('Remove edits'));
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

  async servers(user) {
    const { page } = user;
    const tab = (name: string) => () => page.getByRole('tab', { name }).click();
    await user.command('Servers', 'MCP servers', [`tbody${label('main')}`, '≈']);
    const open = () =>
      page
        .locator(`tbody${label('main')} button`)
        .first()
        .click();
    await user.time('Explorer: tools', open, `${label('tools')} li`);

    const toggle = () => page.locator(label('Offer item_0 to clients')).click();
    const isOn = `${label('Offer item_0 to clients')}:is(:checked, [aria-checked=true])`;
    await user.time(
      'Explorer: switch a tool',
      toggle,
      `li:first-child:has([role=switch]):not(:has(${isOn}))`,
    );
    await user.time('Explorer: switch a tool', toggle, isOn);
    await user.fill('Explorer: filter', 'Filter tools', 'item_9', `article${label('item_9')}`);
    await user.click('Explorer: call', 'Call', RESULT);
    await user.time('Explorer: resources', tab('Resources'), `${label('resources')} li`);
    await user.click('Explorer: read', 'Read', RESULT);
    await user.time('Explorer: prompts', tab('Prompts'), `${label('prompts')} li`);
  },

  async activity(user, work) {
    await work.fillFeed();
    await user.command('Activity', 'Activity of tool calls', `${label('Feed')} li`);
    await user.fill('Activity: filter', 'Filter the feed', 'nobody', ['p', 'Nothing matches']);
    await work.withApproval(async () => {
      await user.button('Allow').waitFor();
      await user.click('Allow a tool call', 'Allow', NO_QUESTION);
    });
  },

  async clients(user) {
    const cursor = `li${label('Cursor')}`;
    const choose = (name: string) => () =>
      user.page.locator(cursor).getByRole('button', { name, exact: true }).click();
    await user.command('Clients', 'AI clients', cursor);
    await user.time('Clients: the diff', choose('Connect'), 'dialog ins');
    const confirm = (name: string) => () =>
      user.page.locator('dialog').getByRole('button', { name, exact: true }).click();
    await user.time('Clients: connect and verify', confirm('Connect'), [cursor, 'It starts']);
    await choose('Remove')();
    await user.time(
      'Clients: remove',
      confirm('Remove'),
      `${cursor}:not(:has(${label('Remove')}))`,
    );
  },

  async wizard(user) {
    await user.command('Wizard', 'Set up Perch', `li${label('Cursor')}`);
    await user.click('Wizard: servers', 'Continue', `li${label('notes')}`);
    await user.click('Wizard: clients', 'Clients', ['h1', 'Connect your clients']);
    await user.click('Wizard: review', 'Review', 'details ins');
  },

  async settings(user) {
    await user.click('Settings', 'Settings', ['h2', 'History']);
    await user.click('Devices', 'Devices', ['h2', 'Browser access']);
    await user.click('Doctor', 'Doctor', ['main li', 'Codex']);
  },

  async cleaning(user, work) {
    const count = await work.archive();
    await user.command('Clean up', 'Clean up Settings', label('Days'));
    await user.field('Which archived sessions').selectOption('all');
    await user.click('Clean up: preview', 'Preview', `${label('To delete')} li`);
    await user.page.getByLabel('cannot be undone').fill(`DELETE ${count} ARCHIVED SESSIONS`);
    await user.press('Clean up: delete', 'Enter', ['[role=status]', `Deleted ${count}`]);
  },

  async hosts(user, work) {
    await work.host();
    await user.command('Hosts', 'Hosts Settings', ['h2', 'Hosts']);
    await user.button('Add a host…').click();
    await user.page.getByRole('textbox', { name: 'Destination' }).fill('build');
    await user.click('Add a host', 'Connect', [`ul${label('Hosts')}`, 'Connected']);
    await work.core.call('hosts.remove', { name: 'build' });
  },
};
