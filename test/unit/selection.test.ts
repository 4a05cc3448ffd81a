import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from '../../electron/core/config/load';
import { parseLayer } from '../../electron/core/config/parse';
import { findProjectFile, trust } from '../../electron/core/config/project';
import { perchPaths } from '../../electron/core/paths';
import { PROJECT_PLACEHOLDER } from '../../electron/gateway/projects/settings';
import { scopeFromQuery } from '../../electron/gateway/selection/flags';
import { resolveScope } from '../../electron/gateway/selection/scope';
import { parseFilter } from '../../electron/gateway/selection/tags';

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'perch scope-')));
const paths = perchPaths({ PERCH_HOME: join(root, 'perch') });
afterAll(() => fs.rmSync(root, { recursive: true }));

function write(path: string, content: string): string {
  const file = join(root, path);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

write(
  'perch/config.toml',
  `[servers]
  wiki = { url = "http://127.0.0.1/mcp", tags = ["Docs", "web"] }
  deploy = { command = "x", tags = ["web", "production"] }
  index = { command = "x", args = ["${PROJECT_PLACEHOLDER}"], tags = ["code"] }
  lint = { url = "http://127.0.0.1/lint", project_target = { mode = "single", argument = "dir" } }
  graph = { command = "x", project_target = { mode = "native-set", argument = "dirs" } }
  [tool_presets.safe]
  filter = "!production"`,
);
const config = { current: loadSettings(paths).settings };
const scopeOf = (input) => resolveScope({ paths, config }, input);
const serversOf = (input) => Object.keys(config.current.servers).filter(scopeOf(input).includes);

const [front, back] = ['front', 'báck end'].map((name) => dirname(write(`${name}/src/a`, '')));
const members = [
  { label: 'front', path: 'front/src' },
  { label: 'back', path: 'báck end/src' },
];
const writeSet = (content: object) => write('set.json', `\uFEFF${JSON.stringify(content)}\r\n`);

test('a filter means what its tree does, however it is spelled', async () => {
  const TAGS = ['a', 'read-only', 'büro', 'android'];
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...TAGS).map((tag) => ({ text: tag, holds: (has) => has.includes(tag) })),
      fc.tuple(fc.constantFrom('!', '-', 'NOT '), tie('tree')).map(([sign, inner]) => ({
        text: sign + inner.text,
        holds: (has) => !inner.holds(has),
      })),
      fc
        .tuple(tie('tree'), fc.constantFrom('+', ' and ', ' '), tie('tree'), tie('tree'))
        .chain((parts) => fc.constantFrom(',', ' Or ').map((or) => [...parts, or]))
        .map(([first, and, second, third, or]) => ({
          text: `(${first.text}${and}${second.text}${or}${third.text})`,
          holds: (has) => (first.holds(has) && second.holds(has)) || third.holds(has),
        })),
    ),
  }));
  await fc.assert(
    fc.property(tree, fc.subarray(TAGS), ({ text, holds }, has) => {
      expect(parseFilter(text.normalize('NFD')).matches(has)).toBe(holds(has));
    }),
    { seed: 6, numRuns: 300 },
  );
});

test.for([
  ['', 'a tag is missing at the end'],
  ['a+,b', 'a tag is missing before ","'],
  ['(a', '")" is missing'],
  ['a)', '"(" is missing'],
  ['a&b', 'missing before "&"'],
  ['a and or', 'is an operator'],
  ['x'.repeat(101), 'at most 100'],
  [Array(51).fill('a').join(), 'more than 50 tags'],
  ['('.repeat(5000), 'nests more than'],
])('the filter %#, which is bad, says why', ([filter, reason]) => {
  expect(() => parseFilter(filter)).toThrow(reason);
});

test('tags, filters and presets choose servers', () => {
  expect(serversOf({})).toHaveLength(5);
  expect(serversOf({ tags: ' DOCS, code' })).toEqual(['wiki', 'index']);
  expect(serversOf({ filter: 'web -production' })).toEqual(['wiki']);
  expect(serversOf({ preset: 'safe', tags: 'web' })).toEqual(['wiki']);
  expect(serversOf(scopeFromQuery(new URLSearchParams('tag-filter=web+docs')))).toEqual(['wiki']);
  expect(scopeOf({ filter: '!prodution' }).notices()).toEqual([
    'No server has the tag "prodution".',
  ]);

  expect(() => scopeOf({ preset: 'constructor' })).toThrow('The presets are: safe.');
  expect(() => scopeOf({ tags: 'a+b' })).toThrow('is not a tag');
  expect(() => scopeOf({ tags: 'a', filter: 'b' })).toThrow('not both');
});

test('each target mode gets the checkouts in its own way', () => {
  const projectSet = writeSet({ projects: members, selection: ['front'] });
  const saved = scopeOf({ projectSet });
  expect(saved.checkoutFor('index')).toBe(front);
  expect(['wiki', 'deploy', 'lint', 'graph'].map(saved.checkoutFor)).toEqual(
    Array(4).fill(undefined),
  );
  expect(saved.argumentsFor('wiki', { a: 1 })).toEqual({ a: 1 });
  expect(saved.argumentsFor('lint', { a: 1 })).toEqual({ a: 1, dir: front });
  expect(saved.argumentsFor('lint', { dir: '.' })).toEqual({ dir: front });
  expect(saved.argumentsFor('lint', {}, { inputSchema: { properties: {} } })).toEqual({});
  expect(() => saved.argumentsFor('lint', { dir: back })).toThrow('contradicts');

  const both = scopeOf({ projectSet, projects: ['back', 'front'] });
  expect(both.argumentsFor('graph', {})).toEqual({ dirs: [back, front] });
  expect(() => both.argumentsFor('graph', { dirs: [front, back] })).toThrow('contradicts');
  expect(() => both.checkoutFor('index')).toThrow('one checkout at a time');

  const unresolved = scopeOf({ projectSet: writeSet({ projects: members }), cwd: front });
  expect(() => unresolved.checkoutFor('index')).toThrow('from: front, back');
  expect(() => unresolved.argumentsFor('graph', {})).toThrow('from: front, back');
  expect(unresolved.argumentsFor('wiki', {})).toEqual({});

  const lone = scopeOf({ projectSet: writeSet({ projects: members.slice(1) }) });
  expect(lone.checkoutFor('index')).toBe(back);
});

test('a checkout has one name, and HOME is none', () => {
  fs.symlinkSync(front, join(root, 'link'));
  expect(scopeOf({ cwd: root, projects: ['link/'] }).checkoutFor('index')).toBe(front);
  for (const cwd of [homedir(), '/', join(root, 'gone'), undefined]) {
    expect(() => scopeOf({ cwd }).checkoutFor('index')).toThrow('none is chosen');
  }
  expect(() => scopeOf({ projects: ['front'] })).toThrow('absolute');
  expect(() => scopeOf({ cwd: root, projects: [''] })).toThrow('empty');
  expect(() => scopeOf({ projects: [front, back] })).toThrow('--project-set');
});

test.for([
  [{ projects: [] }, [], 'projects: Too small'],
  [{ projects: Array(33).fill(members[0]) }, [], 'projects: Too big'],
  [{ projects: [members[0], members[0]] }, [], '"front" is given twice'],
  [{ projects: [{ label: 'x', path: 'nowhere' }] }, [], 'does not exist'],
  [{ projects: [{ label: 'x', path: 'set.json' }] }, [], 'not a directory'],
  [{ projects: members, name: 'x'.repeat(65_536) }, [], '64 KiB'],
  [{ projects: members }, ['back', 'back'], '"back" is given twice'],
  [{ projects: members }, ['side'], 'The labels are: front, back'],
] as const)('the project set %# is refused', ([content, projects, reason]) => {
  expect(() => scopeOf({ projectSet: writeSet(content), projects })).toThrow(reason);
});

test.for([
  [
    `command = "x", cwd = "${PROJECT_PLACEHOLDER}", project_target.mode = "independent"`,
    '"single"',
  ],
  ['url = "http://127.0.0.1", project_target.mode = "single"', 'name of the argument'],
  ['command = "x", tags = ["two words"]', 'is not a tag'],
])('a server with %s is refused', ([fields, reason]) => {
  expect(() => parseLayer('config.toml', `servers.a = { ${fields} }`)).toThrow(reason);
});

test('a project’s defaults count once trusted, also in its worktrees', () => {
  const [main, linked] = [join(root, 'main'), join(root, 'linked')];
  const git = (line: string) => execFileSync('git', line.split(' '), { cwd: main, stdio: 'pipe' });
  const approve = (directory: string) => trust(paths, findProjectFile(paths, directory));
  const cwd = dirname(write('main/src/a', ''));
  git('init');
  git('-c user.name=t -c user.email=t@example.com commit --allow-empty -m first');
  git('worktree add ../linked');

  write('main/.perch/config.toml', 'selection.tags = ["web"]');
  expect(serversOf({ cwd })).toHaveLength(5);
  expect(scopeOf({ cwd }).notices().join()).toContain('perch config trust');

  approve(main);
  expect(serversOf({ cwd })).toEqual(['wiki', 'deploy']);
  expect(serversOf({ cwd, tags: 'code' })).toEqual(['index']);
  expect(scopeOf({ cwd }).checkoutFor('index')).toBe(main);

  expect(serversOf({ cwd: linked })).toEqual(['wiki', 'deploy']);
  expect(scopeOf({ cwd: linked }).checkoutFor('index')).toBe(linked);
  write('linked/.perch/config.toml', 'selection.tags = ["web"]');
  expect(serversOf({ cwd: linked })).toEqual(['wiki', 'deploy']);

  write('linked/.perch/config.toml', 'selection.preset = "safe"');
  approve(linked);
  expect(serversOf({ cwd: linked })).toEqual(['wiki', 'index', 'lint', 'graph']);

  const projects = ['main', 'linked'].map((label) => ({ label, path: label }));
  const projectSet = writeSet({ projects, selection: ['main', 'linked'] });
  expect(serversOf({ projectSet })).toEqual(['wiki']);
});
