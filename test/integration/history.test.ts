import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { spawn } from 'node-pty';
import { describe, expect } from 'vitest';
import { test } from '../support/fixtures';
import { CLI, type Perch } from '../support/perch';
import { claude, codex, copyRecordings, jsonl } from '../support/transcripts';

const MB = 1_000_000;
const RENAMED = '4d08c277-c1ce-4fd4-a41a-e88c7aba5c83';
const LOGIN = '01a2d5af-f819-72a3-bae2-ad00265edc39';

const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);
const search = (perch: Perch, text: string) => perch.json('sessions', 'search', '--', text);

/** Appends tool output in lines of the size that is usual. */
function appendOutput(file: string, megabytes: number): void {
  const megabyte = jsonl(
    claude.call('1', 'Bash', { command: 'make' }),
    claude.result('1', 'x'.repeat(50_000)),
  ).repeat(20);
  for (let written = 0; written < megabytes; written++) fs.appendFileSync(file, megabyte);
}

function processFigure(pid: number, file: string, name: string): number {
  const figures = fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  return Number(new RegExp(`${name}:\\s*(\\d+)`).exec(figures)[1]);
}

test('huge, growing and damaged transcripts among 2,000 others', async ({ perch }) => {
  for (let number = 0; number < 2000; number++) {
    perch.write(claude.path(`small-${number}`), jsonl(claude.prompt(`Task ${number}`)));
  }
  const huge = perch.write(claude.path('huge'), jsonl(claude.prompt('Huge')));
  appendOutput(huge, 600);
  fs.appendFileSync(huge, jsonl(claude.reply('The very end')));
  const longLine = claude.result('1', 'x'.repeat(10 * MB));
  perch.write(claude.path('long'), jsonl(longLine, claude.prompt('Long line')));
  perch.write(claude.path('corrupt'), `{"type":\0oops\n${jsonl(claude.prompt('Corrupt line'))}`);
  perch.write(claude.path('half'), `${jsonl(claude.prompt('Half written'))}{"type":"assi`);

  const sessions = await perch.json('sessions', 'list', '--all');
  expect(sessions).toHaveLength(2004);
  expect(sessions.map(({ title }) => title)).toEqual(
    expect.arrayContaining(['Huge', 'Long line', 'Corrupt line', 'Half written']),
  );

  const core = await perch.connect();
  const { pid } = await core.call('core.status');
  const bytesRead = () => processFigure(pid, 'io', 'rchar');
  expect(idsOf(await search(perch, 'very end'))).toEqual(['huge']);
  expect(processFigure(pid, 'status', 'VmHWM') * 1024).toBeLessThan(300 * MB);

  const beforeOpening = bytesRead();
  const { entries, end } = await core.call('history.page', { id: 'huge' });
  expect(entries.at(-1).text).toBe('The very end');
  expect(bytesRead() - beforeOpening).toBeLessThan(10 * MB);

  const beforeAppend = bytesRead();
  const changed = new Promise((resolve) => core.on('history.changed', resolve));
  await core.call('core.status');
  fs.appendFileSync(huge, jsonl(claude.prompt('One more thing')));
  expect(await changed).toEqual({ ids: ['huge'] });
  const added = await core.call('history.page', { id: 'huge', after: end });
  expect(added.entries).toMatchObject([{ text: 'One more thing' }]);
  expect((await core.call('history.search', { query: 'more thing' })).hits).toHaveLength(1);
  expect(bytesRead() - beforeAppend).toBeLessThan(MB);

  // A quiet second, once the index has been written.
  const readInASecond = async () => {
    const before = bytesRead();
    await sleep(1000);
    return bytesRead() - before;
  };
  await expect.poll(readInASecond).toBeLessThan(1000);

  await perch.cli('quit');
  expect(idsOf(await search(perch, 'very end'))).toEqual(['huge']);
  expect(processFigure((await perch.json('status')).core.pid, 'io', 'rchar')).toBeLessThan(30 * MB);
});

describe('search', () => {
  test('finds what was said once in the middle of 40 MB, and opens there', async ({ perch }) => {
    const file = perch.write(claude.path('old'), jsonl(claude.prompt('Start')));
    const said = [
      `${'Some words before. '.repeat(20)}The culprit is a zygomorphic cache key.`,
      '我认为这个请求超时是网络问题',
      'Call foo.bar("x", 1) instead',
    ];
    appendOutput(file, 20);
    fs.appendFileSync(file, jsonl(...said.map((text) => claude.reply(text))));
    appendOutput(file, 20);
    copyRecordings(perch.home);
    const core = await perch.connect();

    for (const [at, query] of ['Zygomorphic', '超时', 'foo.bar("x'].entries()) {
      const [hit, ...others] = await search(perch, query);
      expect(others).toEqual([]);
      expect(hit).toMatchObject({ id: 'old', source: 'agent', title: 'Start' });
      expect(hit.snippet.slice(...hit.marks[0])).toBe(query.toLowerCase());

      const page = await core.call('history.page', { id: hit.id, around: hit.position });
      expect(page).toMatchObject({ hasEarlier: true, hasLater: true });
      expect(page.entries.find(({ position }) => position === hit.position).text).toBe(said[at]);
    }
  });

  test('finds sessions by every fact about them', async ({ perch }) => {
    copyRecordings(perch.home);
    const branched = claude.prompt('Go', { gitBranch: 'feat/tulip', cwd: '/srv/orchard' });
    perch.write(claude.path('branched'), jsonl(branched));
    const core = await perch.connect();
    await core.call('sessions.rename', { id: LOGIN, name: 'My own name' });
    await core.call('sessions.archive', { id: 'branched', archived: true });

    const found = async (query: string) => {
      const { hits } = await core.call('history.search', { query, wait: true });
      return hits.map(({ id, source }) => `${id} ${source}`);
    };
    expect(await found('own name')).toEqual([`${LOGIN} title`]);
    expect(await found('login work')).toContain(`${LOGIN} label`);
    expect(await found('billing')).toContain(`${RENAMED} label`);
    expect(await found('#42')).toEqual([`${RENAMED} label`]);
    expect(await found('4d08c277')).toEqual([`${RENAMED} id`]);
    expect(await found('tulip')).toEqual(['branched branch']);
    expect(await found('orchard')).toEqual(['branched cwd']);
    expect(await found('claude archived')).toEqual(['branched state']);
    expect(await found('codex archived')).toEqual(['01a2d5b4-5d98-7121-b0b1-73cdf6aa21d3 state']);
    expect(await found(' ')).toEqual([]);
    expect(await core.call('history.search', { query: 'e', limit: 2 })).toMatchObject({
      hits: { length: 2 },
      more: true,
    });
  });

  test('shows progress on a terminal while the index is built', async ({ perch }) => {
    appendOutput(perch.write(claude.path('big'), jsonl(claude.prompt('Needle'))), 40);
    const args = [CLI, 'sessions', 'search', 'needle'];
    const terminal = spawn(process.execPath, args, { env: perch.env });
    let shown = '';
    terminal.onData((data) => {
      shown += data;
    });

    await expect.poll(() => shown).toMatch(/Indexing conversations: \d+%.*\x1b\[KID.*\nbig /s);
  });

  test('prints text that cannot drive the terminal, and refuses a bad limit', async ({ perch }) => {
    perch.write(claude.path('one'), jsonl(claude.prompt('Paint \x1b[31mred\x1b]0;title\x07')));

    const printed = await perch.cli('sessions', 'search', 'paint');
    expect(printed).toMatch(/^one +claude +Paint/m);
    expect(printed).not.toMatch(/[\x1b\x07]/);
    expect(await perch.cli('sessions', 'search', 'absent')).toBe('Nothing found.\n');
    expect(await perch.run(['sessions', 'search', 'x', '--limit', '0'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('whole number'),
    });
  });
});

test('usage is printed by day, with the rate limits', async ({ perch }) => {
  const primary = { used_percent: 12.5, window_minutes: 300 };
  const limits = codex.event('token_count', { rate_limits: { primary } });
  perch.write(claude.path('one'), jsonl(claude.prompt('Go'), claude.reply('Done')));
  perch.write(codex.path('two'), jsonl(codex.header('two'), limits));

  const printed = await perch.cli('usage');
  expect(printed).toMatch(/^2026-03-0\d claude +10 +5 +0 +0$/m);
  expect(printed).toContain('Codex 5-hour limit: 12.5% used');
  expect(await perch.cli('usage', '--by', 'project')).toMatch(/^\/home\/dev\/shop +10 +5/m);
});

describe('index.db is rebuilt without a word', () => {
  const overwrite = (file: string, from: number) => {
    const bytes = fs.readFileSync(file);
    fs.writeFileSync(file, bytes.fill(0x5a, Math.floor(from * bytes.length)));
  };
  const harms: Record<string, (file: string) => void> = {
    deleted: (file) => fs.rmSync(file),
    'not a database': (file) => overwrite(file, 0),
    'damaged far inside': (file) => overwrite(file, 0.5),
    'of another version': (file) => {
      const database = new DatabaseSync(file);
      database.exec('PRAGMA user_version = 999');
      database.close();
    },
    'impossible to write': (file) => {
      fs.rmSync(file);
      fs.mkdirSync(file);
    },
  };

  for (const [harm, inflict] of Object.entries(harms)) {
    test(`when it is ${harm}`, async ({ perch }) => {
      copyRecordings(perch.home);
      const read = async () => [
        await search(perch, 'cookie'),
        await perch.json('sessions', 'list', '--all'),
        await perch.json('usage'),
      ];
      const before = await read();
      expect(before[0]).toHaveLength(1);
      await perch.cli('quit');

      inflict(perch.paths.index);
      expect(await read()).toEqual(before);
      expect(await (await perch.connect()).call('core.notices')).toEqual([]);
    });
  }
});

test('the login shell has the last word on where sessions are', async ({ perch }) => {
  perch.write(claude.path('default'), jsonl(claude.prompt('In the usual place')));
  perch.write('moved/projects/shop/moved.jsonl', jsonl(claude.prompt('Elsewhere')));
  perch.write('.bash_profile', 'sleep 0.5\nexport CLAUDE_CONFIG_DIR=~/moved\n');

  expect(idsOf(await perch.json('sessions', 'list'))).toEqual(['moved']);
});

test('what the real agents write is listed, shown, found and counted', async ({ perch, model }) => {
  const prompt = 'Say hello [[run echo hello]] [[say All quixotic.]]';
  const commands = [
    ['claude', '-p', prompt],
    ['codex', 'exec', '--skip-git-repo-check', prompt],
    ['pi', '-p', '--no-extensions', prompt],
  ];
  const core = await perch.connect();
  for (const [program, ...args] of commands) {
    const running = promisify(execFile)(program, args, { cwd: perch.project, env: perch.env });
    running.child.stdin.end();
    await running;
  }
  expect(model.prompts).toHaveLength(3);

  const hits = await search(perch, 'quixotic');
  expect(hits.map(({ provider }) => provider).sort()).toEqual(['claude', 'codex', 'pi']);
  for (const { id, cwd, title } of hits) {
    expect({ cwd, title }).toEqual({ cwd: perch.project, title: prompt });
    expect((await core.call('history.page', { id })).entries).toMatchObject([
      { kind: 'user', text: prompt },
      { kind: 'toolCall', subject: 'echo hello' },
      { kind: 'toolResult' },
      { kind: 'agent', text: 'All quixotic.' },
    ]);
    expect(await core.call('history.sessionUsage', { id })).toMatchObject({
      input: 200,
      output: 80,
    });
  }
});
