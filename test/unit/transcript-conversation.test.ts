import fs from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect } from 'vitest';
import { test } from '../support/library';
import { claude, codex, copyRecordings, jsonl, pi } from '../support/transcripts';

const A = '11111111-1111-4111-8111-111111111111';
const FORK = '01a2d5b0-21bc-7783-bd66-02a53e240aa3';
const FORKED = '01a2d5af-f819-72a3-bae2-ad00265edc39';
const REWOUND = '01a2d5b1-fd4c-7221-bd74-471615626a56';

describe('recorded conversations', () => {
  test.for([
    [
      'Claude Code, with a denied command',
      '0588a734-d508-4666-9096-618122b794cf',
      [
        'user: Create the marker file [mock:bash]',
        'agent: I will run a command.',
        'toolCall: touch made.txt',
      ],
    ],
    [
      'Claude Code, compacted',
      '8e54493e-ddc1-4026-9519-85732d4596e6',
      [
        'user: Plan the search feature',
        'agent: Mock reply.',
        'user: Add ranking',
        'agent: Mock reply.',
        expect.stringMatching(/^compaction: This session is being continued/),
        'notice: /compact',
        expect.stringMatching(/^notice: Compacted \(ctrl/),
      ],
    ],
    [
      'Codex, rewound',
      REWOUND,
      ['user: Write the changelog', 'agent: Done.', 'user: Make it shorter', 'agent: Done.'],
    ],
    [
      'Codex, compressed',
      '01a2d5b4-63fd-7e73-8db1-3bb1c0bf9f07',
      ['user: Document the public API', 'agent: Done.'],
    ],
    [
      'Codex, failed',
      '01a2d5b0-7a9a-7a31-9ee3-7f96eb0f35da',
      [
        'user: Upgrade the test runner [[fail 500]]',
        expect.stringMatching(/^error: .*high demand/),
      ],
    ],
    [
      'Codex 0.124',
      '01a2d5af-7ab3-7310-b5cc-2f21ab8c81a8',
      ['user: Add a health endpoint', 'agent: Done.'],
    ],
    [
      'Codex 0.29',
      '1d61ab8b-5e97-4b73-b416-5a29e4af28b0',
      ['user: Rename the config loader', 'agent: Done.'],
    ],
    [
      'pi, with a tool call and a shell command',
      '01a2d5b4-c669-715c-8465-d264a19260d3',
      [
        'user: Create the marker file [mock:bash]',
        'agent: I will run a command.',
        'toolCall: touch made.txt',
        'toolResult: (no output)',
        'agent: The tool has finished.',
        'notice: ! echo hi\nhi',
      ],
    ],
  ] as const)('%s', async ([, id, entries], { history }) => {
    copyRecordings(history.home);
    await history.start();
    expect(await history.said(id)).toEqual(entries);
  });

  test('a Codex fork begins with the conversation that it was made from', async ({ history }) => {
    copyRecordings(history.home);
    await history.start();

    const original = await history.said(FORKED);
    expect(original).toContain('toolCall: touch marker');
    expect(await history.said(FORK)).toEqual([
      ...original,
      'user: Try a cookie-based approach instead',
      'agent: Done.',
    ]);
    const recent = await history.library.recentMessages(FORK, 4);
    expect(recent.map(({ kind }) => kind)).toEqual(['user', 'agent', 'user', 'agent']);
    expect(recent[1].text).toBe('Created.');
  });

  test('a footprint has every file of a session, and the forks that need it', async ({
    history,
  }) => {
    const parent = 'b6e50ad5-4981-4389-9537-9ce9ac8087df';
    copyRecordings(history.home);
    history.write(`.claude/file-history/${parent}/one`, 'old text');
    await history.start();

    const [forked, rewound, delegating, claudeParent, unknown] = await history.library.footprints([
      FORKED,
      REWOUND,
      '01a2d5b0-923e-7fb0-a365-764441794e38',
      parent,
      'unknown',
    ]);
    expect(forked.forks).toEqual([FORK]);
    expect(rewound).toMatchObject({ transcripts: { length: 2 }, forks: [] });
    expect(delegating.transcripts).toHaveLength(2);
    expect(claudeParent.transcripts.map(({ path }) => basename(path)).sort()).toEqual([
      'agent-a7b62dce5c9eb5a6c.jsonl',
      `${parent}.jsonl`,
    ]);
    expect(claudeParent.belongings).toEqual([
      join(history.home, '.claude/projects/-home-dev-projects-shop', parent),
      join(history.home, '.claude/file-history', parent),
    ]);
    expect(unknown).toBeUndefined();
  });
});

test("each agent's edits become diffs", async ({ history }) => {
  const [before, after] = ['keep\nold', 'keep\nnew'];
  const input = `*** Begin Patch\n*** Update File: a.ts\n keep\n-old\n+new\n*** End Patch\n`;
  const edits = [{ oldText: before, newText: after }];
  const content = [{ type: 'toolCall', id: '1', name: 'edit', arguments: { path: 'a.ts', edits } }];
  history.write(claude.path('claude'), [
    claude.call('1', 'Edit', { file_path: 'a.ts', old_string: before, new_string: after }),
  ]);
  history.write(codex.path(A), [
    codex.header(A),
    codex.item('custom_tool_call', { call_id: '1', name: 'apply_patch', input }),
  ]);
  history.write(pi.path('pi'), [
    pi.header('pi'),
    pi.record('message', 'a', null, { message: { role: 'assistant', content } }),
  ]);
  await history.start();

  for (const id of ['claude', A, 'pi']) {
    expect((await history.library.page({ id })).entries).toMatchObject([
      { callId: '1', subject: 'a.ts', changes: [{ path: 'a.ts', patch: ' keep\n-old\n+new' }] },
    ]);
  }
});

test('a patch that Codex applied from a script becomes a diff', async ({ history }) => {
  const changes = {
    'b.txt': { type: 'add', content: 'hi\n' },
    'a.txt': { type: 'update', unified_diff: '@@ -1 +1 @@\n-old\n+new\n' },
  };
  const item = { type: 'FileChange', id: 'exec-1', changes, status: 'completed' };
  history.write(codex.path(A), [codex.header(A), codex.event('item_completed', { item })]);
  await history.start();

  expect((await history.library.page({ id: A })).entries).toMatchObject([
    {
      changes: [
        { path: 'b.txt', patch: '+hi' },
        { path: 'a.txt', patch: '@@ -1 +1 @@\n-old\n+new' },
      ],
    },
    { kind: 'toolResult', failed: false },
  ]);
});

test('an oversized entry is cut, and says by how much', async ({ history }) => {
  history.write(claude.path(A), [claude.result('1', `x${'😀'.repeat(50_000)}`)]);
  await history.start();

  const [entry] = (await history.library.page({ id: A })).entries;
  expect(entry).toMatchObject({ text: `x${'😀'.repeat(9999)}`, cut: 80_002 });
});

test('a prompt sent in the middle of a turn is shown and found', async ({ history }) => {
  const attachment = { type: 'queued_command', prompt: 'Also the footer', commandMode: 'prompt' };
  history.write(claude.path(A), [claude.prompt('Go'), claude.record('attachment', { attachment })]);

  expect(await history.search('footer')).toHaveLength(1);
  expect(await history.said(A)).toEqual(['user: Go', 'user: Also the footer']);
});

test('a snippet reads as its message is drawn, unless the markup is what was found', async ({
  history,
}) => {
  const reply = '## Done\n**Fixed `a*b*c`** in *one* [file](src/pay.ts): f(*args, **rest), 2 * 3';
  history.write(claude.path(A), [claude.prompt('Go'), claude.reply(reply)]);
  await history.start();

  expect(await history.search('fixed')).toMatchObject([
    { snippet: 'Done Fixed a*b*c in one file: f(*args, **rest), 2 * 3', marks: [[5, 10]] },
  ]);
  expect((await history.search('pay.ts'))[0].snippet).toContain('(src/pay.ts)');
});

describe('following', () => {
  test('gives only what was added, and starts over after a rewrite', async ({ history }) => {
    history.write(claude.path(A), [claude.prompt('One')]);
    await history.start();
    const { end, revision } = await history.library.page({ id: A });

    history.append(claude.path(A), claude.reply('Two'));
    const next = await history.library.page({ id: A, after: end, revision });
    expect(next).toMatchObject({ entries: [{ text: 'Two' }], replaces: false, hasLater: false });

    history.write(claude.path(A), [claude.prompt('Other')]);
    const last = await history.library.page({ id: A, after: next.end, revision });
    expect(last).toMatchObject({ entries: [{ text: 'Other' }], replaces: true });
  });

  test('starts over when pi moves to another branch', async ({ history }) => {
    const trunk = [pi.header('pi'), pi.prompt('a', null, 'Ask'), pi.reply('b', 'a', 'Answer')];
    history.write(pi.path('pi'), [...trunk, pi.prompt('c', 'b', 'Abandoned idea')]);
    await history.start();
    const { end, revision } = await history.library.page({ id: 'pi' });

    history.append(pi.path('pi'), pi.prompt('d', 'b', 'Better'));
    const page = await history.library.page({ id: 'pi', after: end, revision });
    expect(page.replaces).toBe(true);
    expect(page.entries.map(({ text }) => text)).toEqual(['Ask', 'Answer', 'Better']);

    const [hit] = await history.search('abandoned');
    const { entries } = await history.library.page({ id: 'pi', around: hit.position });
    expect(entries.find(({ position }) => position === hit.position).text).toBe('Abandoned idea');
  });

  test('leaves out the turns that were rewound in Claude Code', async ({ history }) => {
    const answer = claude.reply('Answer');
    const next = (text: string) => claude.prompt(text, { parentUuid: answer.uuid });
    history.write(claude.path(A), [
      claude.prompt('Ask'),
      answer,
      next('Abandoned idea'),
      claude.reply('Abandoned reply'),
      next('Second thought'),
    ]);
    await history.start();
    const page = (request: object) => history.library.page({ id: A, ...request });
    const texts = async (request: object) => (await page(request)).entries.map(({ text }) => text);
    const { end, revision } = await page({});

    // Parallel results share a parent, and a compaction has none, yet neither takes anything back.
    const call = claude.call('one', 'Read', {});
    const results = ['one', 'two'].map((id) => claude.result(id, id, { parentUuid: call.uuid }));
    const boundary = claude.record('system', { subtype: 'compact_boundary' });
    history.append(claude.path(A), next('Better'), call, ...results, boundary);

    const live = ['Ask', 'Answer', 'Better', expect.any(String), 'one', 'two'];
    expect(await page({ after: end, revision })).toMatchObject({ replaces: true });
    expect(await texts({})).toEqual(live);
    expect(await texts({ after: 0 })).toEqual(live);
    expect(await texts({ before: (await page({ limit: 4 })).start })).toEqual(['Ask', 'Answer']);

    const [hit] = await history.search('abandoned reply');
    expect((await texts({ around: hit.position })).slice(1, 5)).toEqual([
      'Answer',
      'Abandoned reply',
      'The message above was taken back.',
      'Better',
    ]);
  });

  test('hides nothing that a second Claude Code on the same session went on from', async ({
    history,
  }) => {
    const [answer, left, right] = ['Answer', 'Left', 'Right'].map((text) => claude.reply(text));
    const after = ({ uuid }, text: string) => claude.prompt(text, { parentUuid: uuid });
    history.write(claude.path(A), [
      answer,
      after(answer, 'Here'),
      left,
      after(answer, 'There'),
      right,
      after(left, 'Here again'),
    ]);
    await history.start();

    expect((await history.library.page({ id: A })).entries.map(({ text }) => text)).toEqual([
      'Answer',
      'Here',
      'Left',
      'There',
      'Right',
      'Here again',
    ]);
  });

  test('a damaged line in a tree hides nothing before it', async ({ history }) => {
    const file = history.write(pi.path('pi'), [pi.header('pi'), pi.prompt('a', null, 'Ask')]);
    fs.appendFileSync(file, `{"type":"mess\n${jsonl(pi.prompt('c', 'b', 'Again'))}`);
    await history.start();

    expect(await history.said('pi')).toEqual(['user: Ask', 'user: Again']);
  });
});
