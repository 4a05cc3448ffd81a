import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { PROVIDERS } from '../../preload/contract/providers';
import { expect, expectAccessible, test } from '../support/app';
import { REPLY } from '../support/mock-model';
import { type Perch, ROOT } from '../support/perch';
import { claude, codex, jsonl, pi } from '../support/transcripts';

const log = (page: Page) => page.getByRole('log', { name: 'Conversation' });
const composer = (page: Page) => page.getByRole('textbox', { name: /^Message/ });
const open = (page: Page, name: string) => page.getByRole('treeitem', { name }).click();

function writeClaude(perch: Perch, ...records: object[]): string {
  return perch.write(claude.path(randomUUID()), jsonl(...records));
}

function turns(from: number, to: number, padding = ''): object[] {
  return Array.from({ length: to - from }, (_, at) => [
    claude.prompt(`Question ${from + at}.`),
    claude.reply(`Answer ${from + at}.`, { padding }),
  ]).flat();
}

/** Starts an agent, has it answer once, and shows its conversation. */
async function converse(page: Page, perch: Perch, provider: string): Promise<string> {
  const { id } = await perch.json('sessions', 'new', provider, '--prompt', 'Say hello');
  await open(page, 'Say hello');
  await page.getByRole('button', { name: /conversation/i }).click();
  await expect(log(page)).toContainText(REPLY);
  await perch.cli('sessions', 'wait', id, '--status', 'idle');
  return id;
}

test('each agent’s conversation is rendered, and nothing in it runs or loads', async ({
  app,
  perch,
}) => {
  const requests: unknown[] = [];
  const server = createServer((request) => requests.push(request.url)).listen(0, '127.0.0.1');
  await expect.poll(() => server.address()).not.toBeNull();
  const remote = `http://127.0.0.1:${server.address().port}`;
  const reply = [
    '## Cause',
    '```ts\nconst mode = "lax";\n```',
    '| Mode | Sent |\n|---|---|\n| Lax | yes |\n\n- [x] Fixed',
    `![chart](${remote}/leak.png) <img src="${remote}/raw.png" onerror="document.title='ran'">`,
    `<script>document.title='ran'</script>\n\n[click](javascript:alert(1)) [file](/etc/passwd)`,
  ].join('\n\n');
  const id = randomUUID();
  perch.write(
    codex.path(id),
    jsonl(codex.header(id), codex.prompt('To Codex'), codex.reply(reply)),
  );
  perch.write(
    pi.path('a'),
    jsonl(pi.header('a'), pi.prompt('p', null, 'To pi'), pi.reply('r', 'p', reply)),
  );
  writeClaude(
    perch,
    claude.prompt('To Claude <b>*as typed*</b>'),
    claude.call('1', 'Edit', { file_path: 'cookie.ts', old_string: 'strict', new_string: 'loose' }),
    claude.result('1', 'The file was updated'),
    claude.reply(`${'>'.repeat(20_000)} deep`),
    claude.reply(reply),
  );
  const page = await app.launch();

  for (const title of ['To Codex', 'To pi', 'To Claude']) {
    await open(page, title);
    await expect(log(page).getByRole('article', { name: 'You' })).toContainText(title);
    await expect(log(page).getByRole('heading', { name: 'Cause' })).toBeVisible();
    await expect(log(page).locator('.hljs-keyword')).toHaveText('const');
    await expect(log(page).getByRole('cell', { name: 'Lax' })).toBeVisible();
    await expect(log(page)).toContainText("<script>document.title='ran'</script>");
    await expect(log(page).locator('img, script')).toHaveCount(0);
    await expect(log(page).getByRole('link')).toHaveText(['Image: chart']);
  }
  await expect(log(page)).toContainText('<b>*as typed*</b>');
  await expect(log(page)).toContainText('>>> deep');

  await expect(log(page)).not.toContainText('loose');
  await log(page).getByRole('button', { name: /^Edit/ }).press('Enter');
  await expect(log(page).getByRole('figure')).toContainText('-strict+loose');
  await expect(log(page)).toContainText('The file was updated');
  await expectAccessible(page);
  server.close();
  expect(requests).toEqual([]);
});

test('a long conversation opens at its end, follows it, and holds still while paged', async ({
  app,
  perch,
}) => {
  const file = writeClaude(perch, ...turns(0, 1000));
  const page = await app.launch();
  await open(page, 'Question 0.');
  await expect(log(page).getByText('Answer 999.')).toBeInViewport();

  fs.appendFileSync(file, jsonl(...turns(1000, 1100)));
  await expect(log(page).getByText('Answer 1099.')).toBeInViewport();

  for (let step = 0; step < 20; step++) {
    const top = await log(page).evaluate((view) => {
      const first = view.querySelector('article');
      view.scrollTop = 0;
      return { text: first.querySelector('p').textContent, y: first.getBoundingClientRect().y };
    });
    await expect(log(page).getByRole('article').first()).not.toContainText(top.text);
    const held = log(page).getByRole('article').filter({ hasText: top.text });
    expect(Math.abs((await held.boundingBox()).y - top.y)).toBeLessThan(3);
  }
  const shown = await log(page)
    .getByText(/^Answer/)
    .allTextContents();
  const numbers = shown.map((text) => Number(/\d+/.exec(text)));
  expect(numbers).toEqual(numbers.map((_, at) => numbers[0] + at));
  expect(numbers.length).toBeLessThan(250);
  expect(numbers[0]).toBeLessThan(500);

  fs.appendFileSync(file, jsonl(...turns(1100, 1101)));
  await log(page).press('Home');
  await expect(log(page).getByText('Answer 0.')).toBeInViewport();
  await expect(async () => {
    await log(page).evaluate((view) => view.scrollBy(0, 100_000));
    await expect(log(page).getByText('Answer 300.')).toBeAttached({ timeout: 100 });
  }).toPass({ intervals: [0] });
  await expect(log(page).getByText('Answer 0.')).toHaveCount(0);

  await page.getByRole('button', { name: 'Latest' }).click();
  await expect(log(page).getByText('Answer 1100.')).toBeInViewport();
});

test('a search hit in the middle of a 40 MB session opens at its message, marked', async ({
  app,
  perch,
}) => {
  const padding = 'x'.repeat(20_000);
  writeClaude(
    perch,
    ...turns(0, 1000, padding),
    claude.reply(`${'Much else first.\n\n'.repeat(60)}It was the quokka.`),
    ...turns(1000, 1500, padding),
    claude.reply('我们先把缓存清掉再试。'),
    ...turns(1500, 1700, padding),
    claude.reply('```js\nfoo.bar("x");\n```'),
    ...turns(1700, 2000, padding),
  );
  const page = await app.launch();

  for (const query of ['quokka', '缓存', 'foo.bar("x']) {
    await page.locator('#session-search').fill(query);
    await page.getByRole('treeitem').filter({ hasText: query }).click();
    await expect(log(page).locator('[aria-current]')).toContainText(query);
    const marks = await log(page).evaluate((view) => {
      const frame = view.getBoundingClientRect();
      return [...CSS.highlights.get('search-match')].map((range) => {
        const { top, bottom } = range.getBoundingClientRect();
        return { text: range.toString(), isSeen: top >= frame.top && bottom <= frame.bottom };
      });
    });
    expect(marks).toEqual([{ text: query, isSeen: true }]);
  }

  // In a narrow window the changes take the whole, and give way to the next hit.
  await app.resize(page, 900, 600);
  await page.getByRole('button', { name: 'Show or hide the changes' }).click();
  await expect(log(page)).toBeHidden();
  await page.locator('#session-search').fill('quokka');
  await page.getByRole('treeitem').filter({ hasText: 'quokka' }).click();
  await expect(log(page).locator('[aria-current]')).toContainText('quokka');
});

for (const provider of PROVIDERS) {
  test(`${provider}: the composer resumes, sends once, holds, and answers a dialog`, async ({
    app,
    perch,
    model,
  }) => {
    const page = await app.launch();
    const id = await converse(page, perch, provider);
    await perch.cli('sessions', 'stop', id);
    await expect(page.getByText('Sending resumes this session.')).toBeVisible();

    const long = Array.from({ length: 200 }, (_, at) => `${at} ${'lorem '.repeat(83)}.`).join('\n');
    await composer(page).fill(long);
    await composer(page).press('Enter');
    await expect(log(page).getByText(REPLY)).toHaveCount(2);
    await expect(composer(page)).toHaveValue('');
    expect(model.prompts.filter((prompt) => prompt.includes(long))).toHaveLength(1);

    await composer(page).fill('Make it [[run touch made]]');
    await composer(page).press('Enter');
    const yes = page.getByRole('button', { name: /^Yes(, proceed.*)?$/ });
    await expect(yes).toBeVisible();
    await expect(composer(page)).toHaveValue('');
    await composer(page).fill('Then this');
    await composer(page).press('Enter');
    await page.getByRole('button', { name: 'Take back' }).click();
    await expect(composer(page)).toHaveValue('Then this');
    await composer(page).press('Enter');
    await expect(page.getByRole('button', { name: 'Take back' })).toBeVisible();

    await expect(yes).toBeEnabled();
    await yes.press('Enter');
    await expect(log(page).getByRole('article', { name: 'You' }).last()).toContainText('Then this');
    expect(fs.existsSync(join(perch.project, 'made'))).toBe(true);
    await expect
      .poll(() => model.prompts.filter((text) => text.includes('Then this')))
      .toHaveLength(1);
  });
}

test('commands, input methods, images and a prompt left in the agent’s input', async ({
  app,
  perch,
  model,
}) => {
  const page = await app.launch();
  const id = await converse(page, perch, 'claude');

  await composer(page).fill('/rename Greeting');
  await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await page.getByRole('button', { name: 'Run as command' }).click();
  await expect(page.getByRole('treeitem', { name: 'Greeting' })).toBeVisible();
  await expect(composer(page)).toHaveValue('');
  expect(model.prompts).toEqual(['Say hello']);

  await page.locator('input[type=file]').setInputFiles(join(ROOT, 'build/icons/window.png'));
  await expect(page.getByRole('img', { name: 'window.png' })).toBeVisible();
  await composer(page).press('Enter');
  await expect(log(page).getByText(REPLY)).toHaveCount(2);
  expect(JSON.stringify(model.requests)).toContain('"media_type":"image/');
  await expect(composer(page)).toBeEditable();

  await page.getByRole('button', { name: 'Summarise' }).click();
  await expect(page.getByText(`Summary ${REPLY}`)).toBeVisible();

  const core = await perch.connect();
  const { pid } = (await core.call('terminals.list')).find(({ sessionId }) => sessionId === id);
  process.kill(pid, 'SIGSTOP');
  try {
    await composer(page).fill('Are you there?');
    await composer(page).press('Enter');
    await expect(page.getByRole('alert').filter({ hasText: 'not submitted' })).toBeVisible();
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await expect(composer(page)).toHaveValue('Are you there?');
  await expectAccessible(page);
});

test('each session keeps its own draft, through a restart', async ({ app, perch }) => {
  writeClaude(perch, claude.prompt('First session'));
  writeClaude(perch, claude.prompt('Second session'));
  let page = await app.launch();
  await open(page, 'First session');
  await composer(page).pressSequentially('One');
  await composer(page).press('Shift+Enter');
  await composer(page).pressSequentially('two');
  const picker = page.locator('input[type=file]');
  await picker.setInputFiles(join(ROOT, 'build/icons/window.png'));
  await expect(page.getByRole('img', { name: 'window.png' })).toBeVisible();
  await picker.setInputFiles({
    name: 'fake.png',
    mimeType: 'image/png',
    buffer: Buffer.from('no'),
  });
  await expect(page.getByText('fake.png is not a PNG')).toBeVisible();
  await open(page, 'Second session');
  await expect(composer(page)).toHaveValue('');

  await perch.cli('quit');
  page = await app.launch();
  await open(page, 'First session');

  await expect(composer(page)).toHaveValue('One\ntwo');
  await expect(page.getByRole('list', { name: 'Attached images' }).getByRole('img')).toHaveCount(1);
});
