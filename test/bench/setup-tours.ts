// Servers, clients and settings.
import fs from 'node:fs';
import { join } from 'node:path';
import { visit } from '../support/browser.mjs';
import { label, NO_QUESTION, type ScreenUser, toast } from './screen-user';
import type { Tours } from './tours';

const RESULT = '[aria-label=Result] pre';

export const SETUP_TOURS: Tours<ScreenUser> = {
  async servers(user) {
    const { page } = user;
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
    await user.tab('Explorer: resources', 'Resources', `${label('resources')} li`);
    await user.click('Explorer: read', 'Read', RESULT);
    await user.tab('Explorer: prompts', 'Prompts', `${label('prompts')} li`);
    await user.click('Explorer: get', 'Get', `${label('Result')} :is(pre, p)`);
  },

  async adding(user, work) {
    const { page } = user;
    async function add(step: string, name: string, target: string, state: string) {
      await user.button('Add server').click();
      await page.getByLabel('Name', { exact: true }).fill(name);
      await page.getByLabel('URL or command').fill(target);
      await user.click(step, 'Add', [`tbody${label(name)}`, state]);
    }
    await user.command('Servers', 'MCP servers', `tbody${label('main')}`);
    await add('Add a local server', 'added', work.server.join(' '), 'Connected');
    await add('Add a remote server', 'wiki', await work.protectedUrl(), 'Needs sign-in');

    async function signIn(): Promise<void> {
      await user.button('Sign in').click();
      // A browser shows a link, where the app opens the page itself.
      const link = page.getByRole('link', { name: 'Open the sign-in page' });
      if (user.kind !== 'window') await visit(await link.getAttribute('href'));
    }
    await user.time('Sign in', signIn, [`tbody${label('wiki')}`, 'Connected']);
    for (const server of ['added', 'wiki']) await work.core.call('servers.remove', { server });
  },

  async file(user, work) {
    await user.command('Activity: the screen', 'Activity of tool calls', [
      'button',
      'Choose a file',
    ]);
    await user.click('File picker', 'Choose a file…', 'dialog [role=option]');
    await user.field('File').fill(work.server.at(-1));
    await user.press('Choose a file', 'Enter', ['main button', 'main.json']);
    await work.perch.cli('file', '--clear');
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

  async clients(user, { perch }) {
    const cursor = `li${label('Cursor')}`;
    const choose = (name: string) => () =>
      user.page.locator(cursor).getByRole('button', { name, exact: true }).click();
    await user.command('Clients', 'AI clients', cursor);
    await user.time('Clients: the diff', choose('Connect'), 'dialog ins');
    const confirm = (name: string) => () =>
      user.page.locator('dialog').getByRole('button', { name, exact: true }).click();
    await user.time('Clients: connect and verify', confirm('Connect'), [cursor, 'It starts']);

    const file = join(perch.home, '.cursor/mcp.json');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"bridge"', '"bridge", "--old"'));
    await user.page.evaluate(`dispatchEvent(new Event('focus'))`);
    await choose('Repair')();
    await user.time('Clients: repair', confirm('Repair'), [cursor, 'Connected']);
    await user.button('Undo the last change').click();
    await user.time('Clients: undo', confirm('Undo'), [cursor, 'Drifted']);

    await choose('Remove')();
    await user.time(
      'Clients: remove',
      confirm('Remove'),
      `${cursor}:not(:has(${label('Remove')}))`,
    );
  },

  async wizard(user, { core }) {
    await user.command('Wizard', 'Set up Perch', `li${label('Cursor')}`);
    await user.click('Wizard: servers', 'Continue', `li${label('notes')}`);
    await user.click('Wizard: import', 'Import 1 server', [`li${label('notes')}`, '10 tools']);
    await user.click('Wizard: clients', 'Clients', ['h1', 'Connect your clients']);
    await user.click('Wizard: review', 'Review', 'details ins');
    const apply = () => user.page.getByRole('button', { name: /^Change \d+ files?$/ }).click();
    await user.time('Wizard: apply and verify', apply, ['h1', 'Perch is ready']);
    await user.button('Undo…').click();
    await user.click('Wizard: undo', 'Undo', ['h1', 'Connect your clients']);
    await core.call('servers.remove', { server: 'notes' });
  },

  async settings(user, { core }) {
    await user.click('Settings', 'Settings', ['h2', 'History']);
    const summaries = user.page.getByRole('switch', { name: 'Summarise sessions automatically' });
    const isOn = `[id="${await summaries.getAttribute('id')}"][aria-checked=true]`;
    await user.time('Save a setting', () => summaries.click(), isOn);
    await core.call('preferences.set', { automaticSummaries: false });

    await user.click('Devices', 'Devices', ['h2', 'Browser access']);
    await user.click('Pairing: the code', 'Pair a device…', label('QR code of the link'));
    await user.page.keyboard.press('Escape');
    if (user.kind === 'window') await core.call('web.configure', { enabled: false });
    await user.click('Doctor', 'Doctor', ['main li', 'Codex']);
  },

  async cleaning(user, work) {
    const count = await work.archive();
    await user.command('Clean up', 'Clean up Settings', label('Days'));
    await user.field('Which archived sessions').selectOption('all');
    await user.click('Clean up: preview', 'Preview', `${label('To delete')} li`);
    await user.page.getByLabel('cannot be undone').fill(`DELETE ${count} ARCHIVED SESSIONS`);
    await user.press('Clean up: delete', 'Enter', toast(`Deleted ${count}`));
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
