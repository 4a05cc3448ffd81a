import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { applyPlan } from '../../electron/clients/editor/apply';
import { editOwnConfig } from '../../electron/clients/editor/own-config';
import { planEdits, readData } from '../../electron/clients/editor/plan';
import { planUndo } from '../../electron/clients/editor/undo';
import { Config } from '../../electron/core/config/config';
import { Notices } from '../../electron/core/notices';
import { perchPaths } from '../../electron/core/paths';

let root: string;
let folder: string;
let paths: ReturnType<typeof perchPaths>;

beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'perch-')));
  folder = join(root, 'Jörg Maier');
  paths = perchPaths({ PERCH_HOME: join(root, '.perch') });
  fs.mkdirSync(folder);
});

afterEach(() => {
  vi.restoreAllMocks();
  fs.rmSync(root, { recursive: true });
});

function write(name: string, content: string | Uint8Array, mode = 0o644): string {
  fs.writeFileSync(join(folder, name), content, { mode });
  return join(folder, name);
}

const read = (file: string) => fs.readFileSync(file, 'utf8');
const run = (...edits) => applyPlan(paths, planEdits(edits));
const addServer = (file: string, key = 'servers') => ({
  file,
  format: file.split('.').at(-1),
  edits: [
    { kind: 'set', path: [key, 'perch', 'command'], value: 'C:\\Jörg\\perch' },
    { kind: 'set', path: [key, 'perch', 'args'], value: ['bridge'] },
  ],
});

function snapshot() {
  return fs.readdirSync(folder, { recursive: true }).map((name) => {
    const file = join(folder, name);
    const { mode, uid } = fs.lstatSync(file);
    return { name, mode, uid, content: fs.statSync(file).isFile() && read(file) };
  });
}

test.each([
  ['a.json', null],
  ['a.toml', null],
  ['a.json', ''],
  ['a.json', '\uFEFF\r\n'],
  ['a.jsonc', '// nothing yet'],
])('removal returns %s to %j', (name, content) => {
  const file = content === null ? join(folder, name) : write(name, content);
  const before = snapshot();
  const plan = planEdits([addServer(file)]);

  applyPlan(paths, plan);
  expect(read(file)).toContain('bridge');
  run(...plan.removal);

  expect(snapshot()).toEqual(before);
});

test('links, owner and mode are kept', () => {
  const real = write('real.json', '{}', 0o640);
  if (process.getuid() === 0) fs.chownSync(real, 1234, 1234);
  const { mode, uid, gid } = fs.statSync(real);
  const hard = write('hard.json', '{}');
  fs.linkSync(hard, join(folder, 'twin.json'));
  fs.symlinkSync('real.json', join(folder, 'link.json'));
  fs.symlinkSync('absent.json', join(folder, 'dangling.json'));

  run(...['link', 'hard', 'dangling'].map((name) => addServer(join(folder, `${name}.json`))));

  expect(fs.statSync(real)).toMatchObject({ mode, uid, gid });
  expect(fs.readlinkSync(join(folder, 'link.json'))).toBe('real.json');
  for (const name of ['real', 'twin', 'absent']) {
    expect(read(join(folder, `${name}.json`))).toContain('bridge');
  }
});

test('two edits that reach one file both land', () => {
  const file = write('a.json', '{}');
  fs.symlinkSync(file, join(folder, 'b.json'));

  run(addServer(file, 'one'), addServer(join(folder, 'b.json'), 'two'));

  expect(Object.keys(readData(file, 'json'))).toEqual(['one', 'two']);
});

test.each([
  ['malformed', () => write('b.json', '{"a"'), /b\.json: line 1: colon expected/],
  ['read-only', () => write('b.json', '{}', 0o444), /b\.json: it is read-only/],
  ['UTF-16', () => write('b.json', Buffer.from('\uFEFF{}', 'utf16le')), /b\.json: it is not UTF-8/],
  ['a folder', () => fs.mkdirSync(join(folder, 'b.json')), /b\.json: it is not a regular file/],
])('when one file is %s, none changes', (_, make, message) => {
  const good = write('a.json', '{}');
  make();
  const before = snapshot();

  expect(() => run(addServer(good), addServer(join(folder, 'b.json')))).toThrow(message);
  expect(snapshot()).toEqual(before);
});

test('a change made since the plan is noticed and kept', () => {
  const plan = planEdits([addServer(write('a.json', '{}')), addServer(write('b.json', '{}'))]);
  write('b.json', '{"theirs":1}');
  const before = snapshot();

  expect(() => applyPlan(paths, plan)).toThrow(/b\.json has changed since/);
  expect(snapshot()).toEqual(before);
});

test.each(['writeFileSync', 'renameSync', 'chmodSync', 'chownSync', 'mkdirSync', 'rmSync'])(
  'a failure of any one %s leaves every file as it was',
  (method) => {
    fs.linkSync(write('hard.json', '{}'), join(folder, 'twin.json'));
    const plan = planEdits([
      addServer(write('a.toml', '# mine\n', 0o640)),
      { file: write('old.md', 'old', 0o755), content: null },
      addServer(join(folder, 'new', 'deep', 'b.json')),
      addServer(join(folder, 'hard.json')),
      { file: write('c.md', 'before'), content: 'after' },
    ]);
    const before = snapshot();
    const real = fs[method];

    let failing = 0;
    for (; ; failing++) {
      let calls = 0;
      vi.spyOn(fs, method).mockImplementation((...args) => {
        if (calls++ !== failing) return real(...args);
        if (method === 'writeFileSync') real(args[0], 'half');
        throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
      });
      let failure: Error | undefined;
      try {
        applyPlan(paths, plan);
      } catch (error) {
        failure = error;
      }
      vi.restoreAllMocks();
      if (!failure) break;

      expect(failure.message).toMatch(/The disk is full\..*\. No file was changed/);
      expect(snapshot()).toEqual(before);
    }
    expect(failing).toBeGreaterThan(0);
    expect(read(join(folder, 'c.md'))).toBe('after');
  },
);

test('what another program writes while the new file is being saved is kept', () => {
  const file = write('a.json', '{}');
  const plan = planEdits([addServer(file)]);
  vi.spyOn(fs, 'chmodSync').mockImplementation(() => fs.writeFileSync(file, '{"theirs":1}'));

  expect(() => applyPlan(paths, plan)).toThrow('has changed since Perch read it');
  expect(read(file)).toBe('{"theirs":1}');
});

test('undo restores bytes, mode and folders, and works around later changes but not over them', () => {
  const gone = write('gone.md', 'mine', 0o640);
  const file = write('a.json', '{ "servers": { "perch": { "command": "old" } }, "count": 1 }');
  const before = snapshot();
  const change = () => {
    const edits = [
      addServer(file),
      addServer(join(folder, 'new/b.toml')),
      { file: gone, content: null },
    ];
    applyPlan(paths, planEdits(edits), { isUndoable: true });
  };

  change();
  applyPlan(paths, planUndo(paths));
  expect(snapshot()).toEqual(before);

  change();
  write('a.json', read(file).replace('"count": 1', '"count": 2'));
  applyPlan(paths, planUndo(paths));
  expect(read(file)).toBe('{ "servers": { "perch": { "command": "old" } }, "count": 2 }');

  change();
  write('a.json', '{ "count": 3 }');
  expect(() => planUndo(paths)).toThrow(/a\.json has been edited since/);
});

test('backups are private, and expire', () => {
  const first = run(addServer(write('a.json', '{"key":1}')));
  expect(read(join(first, '1-a.json'))).toBe('{"key":1}');
  expect(fs.statSync(join(first, '1-a.json')).mode & 0o777).toBe(0o600);

  const second = run(addServer(write('b.json', '{}')));
  fs.utimesSync(first, 0, Date.now() / 1000 - 15 * 24 * 3600);
  run(addServer(write('c.json', '{}')));

  expect([first, second].map(fs.existsSync)).toEqual([false, true]);
});

test("Perch's own config takes valid edits at once, and refuses others", () => {
  fs.mkdirSync(paths.home);
  fs.writeFileSync(paths.config, '# mine\n');
  const config = new Config(paths, new Notices(() => {}));
  const setSound = (value) =>
    editOwnConfig({ paths, config }, [{ kind: 'set', path: ['app', 'sound'], value }]);

  setSound(false);
  expect(config.current.app.sound).toBe(false);
  expect(() => setSound('loud')).toThrow(/app\.sound/);
  expect(read(paths.config)).toBe('# mine\n\n[app]\nsound = false\n');
  config.close();
});
