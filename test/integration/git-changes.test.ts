import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { readFilePatches, readPatch } from '../../electron/git/diff';
import { parseCounts, parseEntries } from '../../electron/git/diff-output';
import { editorCommand } from '../../electron/git/editor';
import { commitAll, mergeIntoBase } from '../../electron/git/landing';
import { shareOut } from '../../electron/git/shares';
import { CheckoutWatcher } from '../../electron/git/watcher';
import { nameEach, nameFromPrompt } from '../../preload/contract/worktree-text';
import { open, openToLand, summary, test } from '../support/checkouts';
import { numberedLines, Repo } from '../support/git';

function everyFileIn(folder: string) {
  return (fs.readdirSync(folder, { recursive: true }) as string[]).map((name) => {
    const { mtimeMs, ino } = fs.lstatSync(join(folder, name));
    return { name, mtimeMs, ino };
  });
}

test('changes are listed whether committed, staged, edited, moved or new', async ({
  main,
  work,
}) => {
  work.commit('Add', { 'committed.txt': 'one\n' });
  main.commit('Move on', { 'later.txt': 'not the work of this session\n' });
  work.write({ 'staged.txt': 'one\ntwo\n' });
  work.git('add', 'staged.txt');
  fs.rmSync(join(work.path, 'a.txt'));
  fs.rmSync(join(work.path, 'b.txt'));
  work.write({
    'src/moved.txt': `${numberedLines(20)}more\n`,
    '文档/a "b"\t*.md': '\uFEFFone\r\ntwo\r\n',
    'logo.png': new Uint8Array([137, 0, 1, 2]),
    'dump.sql': 'x\n'.repeat(3_000_000),
    empty: '',
    'built/out.js': 'ignored\n',
  });
  fs.symlinkSync('/nowhere', join(work.path, 'link'));
  fs.writeFileSync(Buffer.from(`${work.path}/caf\xe9`, 'latin1'), 'Latin-1 name\n');
  Repo.create(join(work.path, 'vendor'), work.env);

  expect(await summary(work)).toEqual([
    'deleted b.txt +0 -1',
    'added caf\uFFFD +1 -0',
    'added committed.txt +1 -0',
    'added dump.sql huge',
    'added empty +0 -0',
    'added link +1 -0',
    'added logo.png binary',
    'renamed a.txt src/moved.txt +1 -0',
    'added staged.txt +2 -0',
    'added 文档/a "b"\t*.md +2 -0',
    'added vendor repository',
  ]);
  expect(await summary(work, 'HEAD')).not.toContain('added committed.txt +1 -0');
  await expect(summary(work, '--all')).rejects.toThrow('"--all" is no branch or commit');

  const checkout = await open(work);
  const moved = await readPatch(checkout, undefined, ['a.txt', 'src/moved.txt']);
  expect(moved).toMatch(/rename from a.txt\n.*\n line 20\n\+more\n$/s);
  const together = [['link'], ['a.txt', 'src/moved.txt'], ['b.txt']];
  expect(await readFilePatches(checkout, undefined, together)).toEqual([
    expect.stringMatching(/^diff --git a\/link .*\+\/nowhere\n[^\n]*\n$/s),
    moved,
    expect.stringMatching(/^diff --git a\/b.txt b\/b.txt\ndeleted/),
  ]);
  expect(await readPatch(checkout, undefined, ['*.txt'])).toBe('');
  expect(await readPatch(checkout)).toContain('+\uFEFFone\r\n+two\r\n');
});

test('many files are counted as a few are, with a rename among them or not', async ({ work }) => {
  const names = Array.from({ length: 150 }, (_, at) => `src/part-${at % 7}/file-${at}`).sort();
  const rewrite = (lines: number) =>
    work.write(Object.fromEntries(names.map((name) => [name, `${name}\n`.repeat(lines)])));
  const added = (lines: number) => names.map((name) => `added ${name} +${lines} -0`);

  rewrite(1);
  expect(await summary(work)).toEqual(added(1));

  fs.renameSync(join(work.path, 'a.txt'), join(work.path, 'src/part-6/moved'));
  await summary(work);
  rewrite(2);
  expect(await summary(work)).toEqual([...added(2), 'renamed a.txt src/part-6/moved +0 -0']);
});

test('each file falls in exactly one share', async () => {
  const path = fc.array(fc.constantFrom('a', 'a.b', 'ab', 'c'), { maxLength: 3 });
  const paths = fc.uniqueArray(path.map((folders) => [...folders, 'file'].join('/')));
  const property = fc.property(paths, fc.integer({ min: 1, max: 4 }), (files, count) => {
    const names = shareOut(files.sort(), count).flat();
    for (const file of files) expect(names.filter((name) => file.startsWith(name))).toHaveLength(1);
  });
  await fc.assert(property, { seed: 1 });
});

test('looking writes nothing in the repository, and works while git is locked', async ({
  main,
}) => {
  main.git('config', 'core.splitIndex', 'true');
  main.git('update-index', '--split-index');
  for (const setting of ['color.ui=always', 'diff.external=false', 'diff.noprefix=true']) {
    main.git('config', ...setting.split('='));
  }
  main.write({ '.git/hooks/post-index-change': '#!/bin/sh\ntouch .git/hook-ran\n' }, 0o755);
  // Saved again unchanged, which is what makes a plain `git diff` rewrite the index.
  fs.utimesSync(join(main.path, 'a.txt'), 1000, 1000);
  main.write({ 'b.txt': 'c\n', 'new.txt': 'new\n' });
  // Git touches a shared index whenever it reads one, so that it does not expire.
  const state = () =>
    everyFileIn(join(main.path, '.git')).map((file) =>
      file.name.startsWith('sharedindex') ? file.name : file,
    );
  const before = state();

  expect(await summary(main)).toEqual(['modified b.txt +1 -1', 'added new.txt +1 -0']);
  expect(await readPatch(await open(main))).toContain('--- a/b.txt\n+++ b/b.txt\n');
  await new CheckoutWatcher(await open(main), () => {}).wait(undefined);
  expect(state()).toEqual(before);

  main.write({ '.git/index.lock': '', 'new.txt': 'n\nw\n' });
  expect(await summary(main)).toEqual(['modified b.txt +1 -1', 'added new.txt +2 -0']);
});

test('the base is found with no commit yet, and after a rebase on the remote', async ({
  home,
  main,
  work,
}) => {
  const fresh = Repo.create(join(home, 'fresh'), main.env);
  fresh.write({ first: '1\n' });
  expect(await summary(fresh)).toEqual(['added first +1 -0']);
  await expect(summary(main.at(home))).rejects.toThrow('is not in a git checkout');

  work.commit('Theirs', { 'theirs.txt': '1\n' });
  main.git('remote', 'add', 'origin', join(home, 'unused'));
  main.git('update-ref', 'refs/remotes/origin/main', 'fix');
  main.git('branch', '--set-upstream-to=origin/main');
  work.commit('Ours', { 'ours.txt': '1\n' });
  expect(await summary(work)).toEqual(['added ours.txt +1 -0']);
});

test('the watcher sees edits in folders that were made, or made again', async ({ work }) => {
  const watcher = new CheckoutWatcher(await open(work), () => {});
  let mark = await watcher.wait(undefined);
  async function expectSeen(change: () => void) {
    change();
    const next = await watcher.wait(mark);
    expect(next).not.toBe(mark);
    mark = next;
  }

  await expectSeen(() => fs.mkdirSync(join(work.path, 'src/deep'), { recursive: true }));
  await expectSeen(() => work.write({ 'src/deep/one': '1' }));
  await expectSeen(() => {
    fs.rmSync(join(work.path, 'src'), { recursive: true });
    work.write({ 'src/deep/one': '2' });
  });
  await expectSeen(() => work.write({ 'src/deep/one': '3' }));
  await expectSeen(() => work.git('commit', '--allow-empty', '-m', 'Nothing'));
});

test('a checkout with too many folders to watch is looked at in turns', async ({ work }) => {
  work.write({ 'a/b/c/d/e/far.txt': '1' });
  const watcher = new CheckoutWatcher(await open(work), () => {}, 5);
  const mark = await watcher.wait(undefined);
  work.write({ 'a/b/c/d/e/far.txt': '2' });
  expect(await watcher.wait(mark)).not.toBe(mark);
});

test('a commit takes everything, and a refused one keeps what was staged', async ({
  main,
  work,
}) => {
  work.write({ 'b.txt': 'staged\n' });
  work.git('add', 'b.txt');
  work.write({ 'b.txt': 'edited\n', 'new.txt': 'new\n' });
  fs.rmSync(join(work.path, 'a.txt'));
  main.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho Lint failed; exit 1\n' }, 0o755);

  await expect(commitAll(await openToLand(work), 'Fix')).rejects.toThrow('Lint failed');
  expect(work.git('show', ':b.txt')).toBe('staged');
  expect(work.git('status', '--porcelain')).toBe(' D a.txt\nMM b.txt\n?? new.txt');

  fs.rmSync(join(main.path, '.git/hooks/pre-commit'));
  await commitAll(await openToLand(work), '#12 $(fix)\n\n--amend');
  expect(work.git('log', '-1', '--format=%B')).toBe('#12 $(fix)\n\n--amend');
  expect(work.git('status', '--porcelain')).toBe('');
  await expect(commitAll(await openToLand(work), 'Again')).rejects.toThrow('nothing to commit');
});

test('a conflict leaves both sides as they were', async ({ main, work }) => {
  work.commit('Ours', { 'b.txt': 'ours\n' });
  main.commit('Theirs', { 'b.txt': 'theirs\n' });
  const state = () =>
    [main, work].map((repo) => [repo.git('status', '--porcelain=2', '-b'), repo.read('b.txt')]);
  const before = state();

  await expect(mergeIntoBase(await openToLand(work))).rejects.toThrow(
    'conflicts with main in b.txt',
  );
  expect(state()).toEqual(before);

  expect(() => work.git('merge', 'main')).toThrow();
  await expect(commitAll(await openToLand(work), 'Markers')).rejects.toThrow('conflicts in b.txt');
});

test('a merge never touches uncommitted work on either side', async ({ main, work }) => {
  const merge = async () => mergeIntoBase(await openToLand(work));
  main.git('config', 'merge.autoStash', 'true');
  work.commit('Ours', { 'b.txt': 'ours\n' });
  work.write({ '.env': 'example\n' });
  work.git('add', '-f', '.env');
  await expect(merge()).rejects.toThrow('Commit first, or .env would be left out');
  work.git('commit', '-m', 'Add an example');
  main.commit('Theirs', { 'c.txt': 'theirs\n' });

  main.write({ 'b.txt': 'unsaved idea\n', 'a.txt': 'another idea\n' });
  await expect(merge()).rejects.toThrow(/main in .* was left as it was.*b.txt/s);
  expect(main.read('b.txt')).toBe('unsaved idea\n');
  main.git('checkout', 'b.txt');
  main.write({ '.env': 'secret\n' });
  await expect(merge()).rejects.toThrow('.env');
  expect(main.read('.env')).toBe('secret\n');
  fs.rmSync(join(main.path, '.env'));

  await merge();
  expect(main.git('log', '-1', '--format=%s')).toBe("Merge branch 'fix' into main");
  expect(['a.txt', 'b.txt'].map((name) => main.read(name))).toEqual(['another idea\n', 'ours\n']);
  await expect(merge()).rejects.toThrow('no commit here that main lacks');

  main.git('switch', '-c', 'other');
  work.git('merge', 'main');
  work.commit('More', { 'd.txt': 'd\n' });
  await merge();
  expect(main.git('rev-parse', 'main')).toBe(work.git('rev-parse', 'HEAD'));
  expect(main.git('status', '--short', '-b')).toBe('## other\n M a.txt');
});

test('a merge commit is signed if commits are, and its message passes the hook', async ({
  home,
  main,
  work,
}) => {
  work.commit('Ours', { 'b.txt': 'ours\n' });
  main.commit('Theirs', { 'c.txt': 'theirs\n' });
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(home, 'key')]);
  main.git('config', 'gpg.format', 'ssh');
  main.git('config', 'user.signingKey', join(home, 'key'));
  main.git('config', 'commit.gpgSign', 'true');

  main.write({ '.git/hooks/commit-msg': '#!/bin/sh\necho Name a ticket; exit 1\n' }, 0o755);
  await expect(mergeIntoBase(await openToLand(work))).rejects.toThrow('Name a ticket');
  expect(main.git('log', '-1', '--format=%s')).toBe('Theirs');

  main.write({ '.git/hooks/commit-msg': '#!/bin/sh\nprintf "\\nTicket: 7\\n" >> "$1"\n' });
  await mergeIntoBase(await openToLand(work));
  expect(main.git('cat-file', 'commit', 'main')).toMatch(/SSH SIGNATURE.*Ticket: 7$/s);
});

test('an editor is given the line in its own way, and only a file of the checkout', ({ main }) => {
  main.write({ 'bin/code': '', 'bin/vim': '' }, 0o755);
  const env = { PATH: join(main.path, 'bin') };
  const place = { root: main.path, path: 'a.txt', line: 7 };
  const file = join(main.path, 'a.txt');

  expect(editorCommand(undefined, env, place).args).toEqual(['--goto', `${file}:7`]);
  expect(editorCommand(undefined, { ...env, EDITOR: 'vim -n' }, place)).toMatchObject({
    args: ['-n', '+7', file],
    hasWindow: false,
  });
  expect(() => editorCommand('zed', env, place)).toThrow('Your editor, zed, was not found');
  expect(() => editorCommand('vim', env, { ...place, path: '../.gitconfig' })).toThrow('is no');
});

test('any file name survives the reading of a diff', async () => {
  const name = fc.string({ unit: fc.constantFrom(...':\t\n -1aé"'), minLength: 1 });
  const file = fc.record({ path: name, from: fc.option(name), added: fc.nat() });
  const property = fc.property(fc.uniqueArray(file, { selector: ({ path }) => path }), (files) => {
    const raw = files.map(
      ({ path, from }) => `:100644 100644 1 0 ${from ? `R90\0${from}` : 'M'}\0${path}\0`,
    );
    const counts = files.map(
      ({ path, from, added }) => `${added}\t0\t${from ? `\0${from}\0` : ''}${path}\0`,
    );
    expect(parseEntries(raw.join(''))).toMatchObject(
      files.map(({ path, from }) => ({ path, from })),
    );
    expect([...parseCounts(counts.join(''))]).toEqual(
      files.map(({ path, added }) => [path, { added, removed: 0 }]),
    );
  });
  await fc.assert(property, { seed: 1 });
});

test('worktrees are named after the prompt and the agent', () => {
  expect(nameFromPrompt('Fix the "login" redirect, please')).toBe('fix-the-login-redirect');
  expect(nameFromPrompt('修复登录 ../')).toBe('修复登录');
  expect(nameFromPrompt('…')).toBe('task');
  expect(nameEach('fix', ['pi', 'codex', 'pi']).map(({ name }) => name)).toEqual([
    'fix-pi',
    'fix-codex',
    'fix-pi-2',
  ]);
});
