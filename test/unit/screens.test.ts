import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../electron/providers/agents';
import { readNumberedMenu } from '../../electron/providers/menus';
import { FIXTURES } from '../support/perch';

const FOLDERS = { claude: 'claude-code', codex: 'codex', pi: 'pi' };
const PLACEHOLDER = /Ask Codex to do anything|Send a message to try again/;

function screenOf(text: string, cols: number) {
  const lines = text.split('\n').map((line) => line.trimEnd());
  // The recordings are plain text, so which lines were faint has to be put back.
  const faint = lines.flatMap((line, row) => (PLACEHOLDER.test(line) ? [row] : []));
  return { lines, top: 0, cols, faint, title: '', bracketedPaste: true, revision: 0 };
}

function recordings(provider: string, name: string) {
  const folder = join(FIXTURES, FOLDERS[provider], 'screens');
  const files = readdirSync(folder).filter((file) => file.replace(/[-.]\d+\.txt$/, '') === name);
  expect(files).not.toEqual([]);
  return files.map((file) =>
    screenOf(readFileSync(join(folder, file), 'utf8'), Number(/(\d+)\.txt/.exec(file)?.[1])),
  );
}

const CLAUDE_BASH = [
  'Yes',
  /^Yes, and always allow access to \/home\/dev\/projects\/shop from this project$/,
  /^Yes, and switch to auto mode .* for you$/,
  'No',
];
const POSTGRES = 'PostgreSQL with a dedicated connection pool per worker';
const CODEX_NO = 'No, and tell Codex what to do differently (esc)';

/** Agent, recording, what is asked, the options, and the highlighted one. */
const DIALOGS: [string, string, string | RegExp, (string | RegExp)[], number | null][] = [
  ['claude', 'api-key', /Detected a custom API key/, ['Yes', 'No (recommended)'], 1],
  [
    'claude',
    'mcp-approval',
    /New MCP server found/,
    [
      'Use this MCP server',
      'Use this and all future MCP servers in this project',
      'Continue without using this MCP server',
    ],
    2,
  ],
  ['claude', 'permission-bash', 'Run touch made.txt', CLAUDE_BASH, 0],
  ['claude', 'permission-subagent', 'Run touch survey.txt', CLAUDE_BASH, 0],
  ['claude', 'permission-with-draft', 'Run touch made.txt', CLAUDE_BASH, null],
  ['claude', 'permission-mcp', /docs — Echo/, ['Yes', /don't ask again .*(new|project)$/, 'No'], 0],
  [
    'claude',
    'permission-write',
    'Create file: notes.md',
    ['Yes', /accept edits.*\(shift\+tab\)$/, 'No'],
    0,
  ],
  ['claude', 'plan-exit', 'Exit plan mode?', [/^Yes, and switch to default .* session$/, 'No'], 0],
  [
    'claude',
    'question',
    /^Which database .* job queue\?$/,
    [/^PostgreSQL with/, 'SQLite', 'Type something else'],
    0,
  ],
  [
    'claude',
    'question-multi',
    /^Which database .* job queue\?$/,
    [POSTGRES, 'SQLite', 'Type something else', 'Submit'],
    0,
  ],
  [
    'claude',
    'settings-error',
    /^Settings Error/,
    ['Fix with Claude', 'Exit and fix manually', 'Continue without these settings'],
    0,
  ],
  ['claude', 'trust', 'Trust this folder?', ['No, exit', 'Yes, I trust this folder'], 0],
  [
    'codex',
    'approval-command',
    'Run touch made.txt',
    ['Yes, proceed (y)', /start with `touch made.txt` \(p\)$/, CODEX_NO],
    0,
  ],
  [
    'codex',
    'approval-patch',
    /make the following edits/,
    ['Yes, proceed (y)', /these files \(a\)$/, CODEX_NO],
    0,
  ],
  [
    'codex',
    'approval-mcp',
    'Allow the demo MCP server to run tool "echo"?',
    ['Allow', 'Allow for this session', 'Always allow', 'Cancel'],
    0,
  ],
  [
    'codex',
    'fork-where',
    /^Where should the forked/,
    ['Use current Git worktree', 'Create new Git worktree'],
    0,
  ],
  [
    'codex',
    'hook-trust',
    'Hooks need review',
    ['Review hooks', 'Trust all and continue', /^Continue without/],
    0,
  ],
  ['codex', 'model-migration', 'Meet GPT-6 Sol', ['Try new model', 'Use existing model'], 0],
  ['codex', 'open-elsewhere', /open in another app/, ['Retry', 'Fork', 'Exit'], null],
  ['codex', 'question', 'Which runner should I use?', ['Vitest', 'Jest', 'None of the above'], 0],
  [
    'codex',
    'resume-directory',
    /^Working directory/,
    [/^Use session/, /^Use current.*sub\)$/, /^Always/, /^Always/],
    0,
  ],
  [
    'codex',
    'trust-folder',
    'Folder access',
    ['Trust and continue', 'Back to Agent Command Center'],
    0,
  ],
  ['codex', 'update', /^Update available/, [/^Update now/, 'Skip', 'Skip until next version'], 0],
  ['pi', 'confirm', 'Allow this command? touch cache', ['Yes', 'No'], 0],
  ['pi', 'select', 'Which database?', [`${POSTGRES} process`, 'SQLite'], 0],
  [
    'pi',
    'trust',
    /^Trust project folder/,
    ['Trust', /^Trust parent/, /session only/, 'Do not trust', /session only/],
    0,
  ],
];

const like = (expected: string | RegExp) =>
  expected instanceof RegExp ? expect.stringMatching(expected) : expected;

describe('recorded screens, at each width', () => {
  test.each(DIALOGS)('%s: %s is a dialog', (provider, name, gist, labels, selected) => {
    for (const screen of recordings(provider, name)) {
      const { dialog } = AGENTS[provider].readScreen(screen);
      expect(dialog).toMatchObject({ gist: like(gist), selected });
      expect(dialog.options.map(({ label }) => label)).toEqual(labels.map(like));
    }
  });

  test.each([
    ['claude', 'idle', false],
    ['claude', 'failed', false],
    ['claude', 'working', true],
    ['codex', 'idle', false],
    ['codex', 'failed-limit', false],
    ['codex', 'working', true],
    ['pi', 'idle', false],
    ['pi', 'failed', false],
    ['pi', 'working', true],
  ])('%s: %s shows an empty composer', (provider, name, busy) => {
    for (const screen of recordings(provider, name)) {
      expect(AGENTS[provider].readScreen(screen)).toEqual({
        dialog: null,
        composer: 'empty',
        busy,
      });
    }
  });

  test.each(DIALOGS)(
    '%s: %s, once it is history above a composer, is no dialog',
    (provider, name) => {
      const [{ lines, cols }] = recordings(provider, name);
      const [idle] = recordings(provider, 'idle');
      const screen = screenOf([...lines, ...idle.lines].join('\n'), cols);
      expect(AGENTS[provider].readScreen(screen)).toMatchObject({
        dialog: null,
        composer: 'empty',
      });
    },
  );

  test.each(DIALOGS)(
    '%s: %s, half drawn, is neither an empty composer nor another menu',
    (provider, name) => {
      const [{ lines, cols }] = recordings(provider, name);
      const { options } = AGENTS[provider].readScreen(screenOf(lines.join('\n'), cols)).dialog;
      for (let count = 0; count < lines.length; count++) {
        const reading = AGENTS[provider].readScreen(
          screenOf(lines.slice(0, count).join('\n'), cols),
        );
        expect(reading.composer).not.toBe('empty');
        expect(reading.dialog?.options ?? options).toEqual(options);
      }
    },
  );
});

test('a numbered menu reads back whatever its labels and width', async () => {
  const word = fc.oneof(
    fc.stringMatching(/^[a-zé修]{1,12}$/),
    fc.constantFrom('1.', '2.', '›x', 'Yes,'),
  );
  const label = fc.array(word, { minLength: 1, maxLength: 25 });
  const menus = fc.array(label, { minLength: 1, maxLength: 9 });

  const property = fc.property(
    menus,
    fc.nat(),
    fc.integer({ min: 30, max: 120 }),
    (labels, pick, cols) => {
      const selected = pick % labels.length;
      const lines = ['  1. A list in the body', '  2. which is no menu', ''];
      for (const [index, [first, ...rest]] of labels.entries()) {
        lines.push(`${index === selected ? '›' : ' '} ${index + 1}. ${first}`);
        for (const next of rest) {
          if (`${lines.at(-1)} ${next}`.length > cols - 2) lines.push(`     ${next}`);
          else lines.push(`${lines.pop()} ${next}`);
        }
      }
      const options = labels.map((words) => ({ label: words.join(' ') }));
      expect(readNumberedMenu(lines, '›', cols)).toEqual({ start: 3, options, selected });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
