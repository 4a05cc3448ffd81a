import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { keyText, valueText } from '../../electron/clients/editor/toml-write';
import { parseAssignment } from '../../electron/core/config/assignments';
import { parseLayer } from '../../electron/core/config/parse';
import { commandFirst, parseLaunchFlags, takeLaunchFlags } from '../../electron/workbench/flags';
import { parseInput } from '../../electron/workbench/input';
import { Output } from '../../electron/workbench/output';
import { codexGrants } from '../../electron/workbench/sandbox/codex';
import { combine } from '../../electron/workbench/sandbox/rules';
import { seatbeltArguments } from '../../electron/workbench/sandbox/seatbelt';
import { LANGUAGES } from '../../electron/workbench/settings';
import { starterText } from '../../electron/workbench/starter';
import { previewTable } from '../../electron/workbench/workers/table';

const SEEDED = { seed: 9, numRuns: 100 };
const anyText = fc.string({ unit: 'grapheme' });

test.for([
  ['languages=[python,sql]', { languages: ['python', 'sql'] }],
  ['python=.venv', { python: { existing: '.venv' } }],
  ['python = ~/my envs/a#1', { python: { existing: '~/my envs/a#1' } }],
  ['r.vanilla=true', { r: { vanilla: true } }],
  ['worker_memory_mb=512', { worker_memory_mb: 512 }],
  ['python.managed.version=3.10', { python: { managed: { version: '3.10' } } }],
  ['environment.DEBUG=true', { environment: { DEBUG: 'true' } }],
  ['sandbox=null', { sandbox: null }],
  ['environment."A.B"=x=y', { environment: { 'A.B': 'x=y' } }],
  [
    'python.managed.packages=[a==1, b>=2, "c[d]"]',
    { python: { managed: { packages: ['a==1', 'b>=2', 'c[d]'] } } },
  ],
  [
    'sandbox.profile={inherit_codex={fallback=workspace}}',
    { sandbox: { profile: { inherit_codex: { fallback: 'workspace' } } } },
  ],
])('the assignment %s', ([assignment, layer]) => {
  expect(parseAssignment('-c', assignment)).toEqual(layer);
});

test.for([
  ['languages', 'KEY=VALUE'],
  ['languages=[python', 'not valid TOML'],
  ['languages=[]', 'languages: Too small'],
  ['sandbox.profile=none', 'expected "read_only"'],
  ['sandbox=false', 'sandbox: Invalid input'],
  ['sandbox.enabled=false', 'no such setting'],
  ['sandbx=null', 'no such setting'],
])('the assignment %s is refused', ([assignment, reason]) => {
  expect(() => parseAssignment('-c', assignment)).toThrow(reason);
});

test('any name and value survive an assignment and a starter file', async () => {
  const name = anyText.filter((text) => /^[^=\0"]+$/.test(text) && text !== '__proto__');
  await fc.assert(
    fc.property(name, anyText, (key, value) => {
      const layer = parseAssignment('-c', `environment.${keyText([key])}=${valueText(value)}`);
      expect(layer).toEqual({ environment: { [key]: value } });
      expect(parseLayer('starter', starterText(layer))).toEqual(layer);
    }),
    SEEDED,
  );
});

test("each of the starter's examples is valid once uncommented", () => {
  const starter = starterText({});
  const examples = starter.match(/^# .*/gm);
  expect(examples.length).toBeGreaterThan(10);
  for (const line of examples) {
    expect(parseLayer('starter', starter.replace(line, line.slice(2)))).not.toEqual({});
  }
});

test('launch flags are found before and after a command, but not after --', () => {
  expect(commandFirst(['-ca=1', 'config', '--no-config', 'resolve', '-c', 'a=2'])).toEqual([
    ...['config', 'resolve', '--config=a=1', '--no-config', '-c', 'a=2'],
  ]);
  expect(takeLaunchFlags(['--tags', 'a', '--writable-root', 'b c', '--', '--no-sandbox'])).toEqual({
    flags: ['--writable-root=b c'],
    rest: ['--tags', 'a', '--', '--no-sandbox'],
  });
  expect(parseLaunchFlags(['-c', '--no-sandbox', '--no-sandbox=false']).isSandboxed).toBe(true);
  expect(() => parseLaunchFlags(['--config-file=a', '--no-config'])).toThrow('already skips');
  expect(() => parseLaunchFlags(['--config-file=a', '--config-file=b'])).toThrow('only once');
  expect(() => parseLaunchFlags(['--no-sandbox', '--writable-root=a'])).toThrow('no meaning');
});

test('send refuses what it cannot do as asked, and waits less than clients do', () => {
  const notNames = [
    './a',
    '-e.',
    '--index-url=x',
    'a @ file:///a',
    'git+file:///a',
    'a.whl',
    'a.tar.gz',
    'a; b',
  ];
  for (const args of [
    { python: '1', r: '1' },
    { pyton: '1' },
    { python: '1', control: 'interrupt' },
    { python: '1', requirements: { action: 'get' } },
    { timeout_ms: -1 },
    { requirements: { r: ['../a'] } },
    ...notNames.map((name) => ({ requirements: { python: [name] } })),
  ]) {
    expect(() => parseInput(args, LANGUAGES), JSON.stringify(args)).toThrow();
  }

  const python = ['pandas', 'a-b_c[x,y]>=1.2,<2', 'd ~= 1.0rc1'];
  expect(parseInput({ requirements: { python }, timeout_ms: 600_000 }, LANGUAGES)).toMatchObject({
    requirements: { python },
    waitMs: 50_000,
  });
});

test('output is whole, or else its two ends with the whole in a log', async () => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'perch-output-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const output = new Output(folder);
  const piece = fc.tuple(fc.constantFrom('a', 'é', '世', '😀', 'line\n'), fc.nat(2000));

  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const chunks = pieces.map(([text, count]) => text.repeat(count));
      for (const chunk of chunks) output.write(chunk);
      const [whole, { text }] = [chunks.join(''), output.take()];

      expect(Buffer.byteLength(text)).toBeLessThan(8000);
      const [, start, log, end] = /^(.*)\n\[\d+ bytes cut; .* in (.*?)\]\n(.*)$/s.exec(text) ?? [];
      expect(log ? fs.readFileSync(log, 'utf8') : text).toBe(whole);
      if (log) expect([whole.startsWith(start), whole.endsWith(end)]).toEqual([true, true]);
    }),
    SEEDED,
  );
});

test('a preview narrows long values only when it must', () => {
  const long = 'x'.repeat(1000);
  expect(previewTable(['a'], ['VARCHAR'], [[long]])).toContain(long);

  const many = previewTable(['n', 'a'], ['INTEGER', 'VARCHAR'], Array(21).fill([12345, long]));
  expect(many).toMatch(/\n12345 +\| x+…\n/);
  expect(many.length).toBeLessThan(7680);
});

test('a denial of Codex that cannot be enforced is refused, not dropped', () => {
  const entries = [{ path: { type: 'glob_pattern', pattern: '**/.env' }, access: 'deny' }];
  const state = { permissionProfile: { file_system: { entries }, network: 'restricted' } };
  expect(() => codexGrants(state, '/project', {})).toThrow('can deny only paths');
});

test('a Seatbelt profile lets the narrowest rule win, and holds no path as text', () => {
  const project = '/Users/a") (allow default';
  const rules = combine([
    { path: `${project}/.git`, access: 'read' },
    { path: project, access: 'write' },
  ]);
  const [, profile, ...parameters] = seatbeltArguments({ rules, hasNetwork: false });

  expect(parameters.slice(0, 2)).toEqual([`-DPATH_0=${project}`, `-DPATH_1=${project}/.git`]);
  expect(profile).toMatch(
    /deny default.*allow file-read\* file-write\*.*PATH_0.*deny file-write\*.*PATH_1/s,
  );
  expect(profile).not.toMatch(/allow default|network/);
  expect(seatbeltArguments({ rules, hasNetwork: true })[1]).toContain('(remote ip)');
});
