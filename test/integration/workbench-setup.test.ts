import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { connect } from '../../electron/core/socket/connect';
import { Client } from '../../preload/contract/client';
import { test as base } from '../support/fixtures';
import { bridgesFixture, configure } from '../support/gateway';
import { fromSetUp } from '../support/perch';
import { buildWheel, processesWith, Sender } from '../support/workbench';

const test = base.extend(bridgesFixture);

test('requirements are installed by name into a cache that code cannot change', async ({
  perch,
  bridges,
}) => {
  buildWheel(perch, 'greeting', 'WORD = "hello"');
  perch.write(
    'tiny/DESCRIPTION',
    'Package: tiny\nVersion: 1.0\nTitle: T\nDescription: D.\nLicense: MIT\nByteCompile: no\n',
  );
  perch.write('tiny/NAMESPACE', 'export(answer)\n');
  perch.write('tiny/R/answer.R', 'answer <- function() 42\n');
  perch.write(
    'tiny/configure',
    `#!/bin/sh\ntouch "$HOME/escaped" "${perch.project}/escaped"\ntest ! -e "$TMPDIR/from-a-cell"\n`,
    0o755,
  );
  perch.write('cran/src/contrib/PACKAGES', 'Package: tiny\nVersion: 1.0\n');
  execFileSync('tar', ['czf', 'cran/src/contrib/tiny_1.0.tar.gz', 'tiny'], { cwd: perch.home });
  perch.write('.Rprofile', `options(repos = "file://${perch.home}/cran")\n`);
  // A uv in the project could have been put there by code, so the host must not run it.
  perch.write('project/bin/uv', `#!/bin/sh\ntouch "$HOME/escaped"\n`, 0o755);
  perch.write('project/uv.toml', 'uv would fail on reading this');
  fs.mkdirSync(join(perch.home, 'bin'));
  fs.symlinkSync(fromSetUp('PERCH_TEST_UV'), join(perch.home, 'bin/uv'));
  configure(perch, {
    workbench: true,
    sandbox: { profile: 'workspace' },
    cache: { directory: 'packages' },
    resolver: { environment: { UV_OFFLINE: '1', UV_FIND_LINKS: join(perch.home, 'wheels') } },
  });
  const env = { ...perch.env, PATH: `${perch.project}/bin:${perch.env.PATH}` };
  const bench = await Sender.open(bridges, [], { env });

  expect(await bench.text({ python: 'x = 1; import greeting' })).toContain('in requirements');
  expect(
    await bench.text({
      requirements: { python: ['greeting>=1'] },
      python: 'import greeting; greeting.WORD, x',
    }),
  ).toBe("('hello', 1)\n");
  expect(await bench.text({ python: 'open(greeting.__file__, "a")' })).toContain('Read-only');

  const failed = await bench.send({ requirements: { python: ['absent'] }, python: 'x = 2' });
  expect(failed).toMatchObject({ isError: true, text: expect.stringContaining('absent') });
  expect(await bench.text({ python: 'x' })).toBe('1\n');

  // The installer has the network, so it must not work where code can write.
  const mark = 'import os; open(os.environ["TMPDIR"] + "/from-a-cell", "w").close()';
  expect(await bench.text({ python: mark })).toBe('[done]');
  expect(await bench.text({ requirements: { r: ['tiny'] } })).toBe('[prepared]');
  expect(await bench.text({ control: 'restart', r: 'tiny::answer()' })).toBe('[1] 42\n');
  expect(await bench.text({ requirements: { r: ['absent'] } })).toContain('R could not install');
  const { structuredContent } = await bench.send({ requirements: { action: 'get' } });
  expect(structuredContent).toEqual({ python: ['greeting>=1'], r: ['tiny'] });
  expect(
    [perch.home, perch.project].filter((folder) => fs.existsSync(`${folder}/escaped`)),
  ).toEqual([]);

  expect(await bench.text({ requirements: { action: 'reset' } })).toContain('restart');
  expect(
    await bench.text({
      requirements: { action: 'reset' },
      control: 'restart',
      python: 'import greeting',
    }),
  ).toContain('ModuleNotFoundError');

  // What is in the cache needs no uv, and a Python of the user's own is never added to.
  fs.rmSync(join(perch.home, 'bin/uv'));
  const warm = await perch.run([
    'warmup',
    '-c',
    'languages=[python]',
    '-c',
    'python.managed.packages=[greeting>=1]',
  ]);
  expect(warm).toMatchObject({ code: 0, stdout: expect.stringContaining('Python: OK') });
  const own = await Sender.open(bridges, ['-c', 'python=/usr/bin/python3']);
  expect(await own.text({ requirements: { python: ['greeting'] } })).toContain('installs nothing');
});

test("inherit_codex takes Codex's permissions, but never loses the sandbox", async ({
  perch,
  bridges,
}) => {
  const secret = perch.write('notes/secret.txt', 'secret');
  perch.write('.ssh/id_ed25519', 'key');
  const stateOf = (permissionProfile) => ({
    'codex/sandbox-state-meta': {
      permissionProfile,
      sandboxCwd: pathToFileURL(perch.project).href,
    },
  });
  const entry = (path, access) => ({ path: { type: 'path', path }, access });
  const managed = (...entries) =>
    stateOf({
      type: 'managed',
      file_system: { type: 'restricted', entries },
      network: 'restricted',
    });
  const python = `
import os
[name for name, path, mode in [
  ("project", ".", os.W_OK), ("git", ".git", os.W_OK), ("home", "..", os.W_OK),
  ("notes", "${secret}", os.R_OK), ("key", "../.ssh/id_ed25519", os.R_OK),
] if os.access(path, mode)]`;
  const bench = await Sender.open(bridges, ['--default-config', 'sandbox.profile=inherit_codex']);
  const restart = (meta) => bench.text({ python, control: 'restart' }, meta);

  expect(await bench.text({ python })).toBe("['notes']\n");
  const writing = managed(
    entry(perch.project, 'write'),
    entry(dirname(secret), 'deny'),
    entry(`${perch.home}/.ssh`, 'read'),
  );
  expect(await bench.text({ python }, writing)).toContain('permissions have changed');
  expect(await restart(writing)).toBe("['project']\n");
  expect(await restart(stateOf({ type: 'disabled' }))).toBe("['project', 'notes']\n");
  expect(await restart(managed(entry(perch.home, 'write')))).toBe("['notes']\n");
  expect(await restart(stateOf({ type: 'new' }))).toMatch(/could not be understood.*\n\['notes'\]/);

  const plain = await Sender.open(bridges);
  expect(await plain.text({ python }, writing)).toBe("['notes']\n");
});

test('a guard that the host removes stops the workers, and a login that it renews stays hidden', async ({
  perch,
  bridges,
}) => {
  perch.write('.claude.json', 'first');
  const flags = ['-c', 'sandbox.profile=workspace'];
  const [first, second] = [await Sender.open(bridges, flags), await Sender.open(bridges, flags)];
  const folderOf = async (bench) =>
    (await bench.text({ python: 'import os; print(os.environ["TMPDIR"])' })).trim();
  const firstFolder = await folderOf(first);
  await folderOf(second);

  fs.renameSync(perch.write('.claude.json.new', 'second'), join(perch.home, '.claude.json'));
  perch.write('.aws/credentials', 'made later');
  const paths = JSON.stringify(['../.claude.json', '../.aws/credentials', firstFolder]);
  expect(await second.text({ python: `any(map(os.path.exists, ${paths}))` })).toBe('False\n');

  // The placeholders are shared, so they outlast the connection that made them.
  await first.client.close();
  await expect.poll(() => fs.existsSync(firstFolder)).toBe(false);
  expect(await second.text({ python: 'os.makedirs(".codex/hooks")' })).toContain('Read-only');

  await second.begin({ python: 'import time; print("begun"); time.sleep(600)' });
  fs.rmdirSync(join(perch.project, '.codex'));
  expect(await second.send()).toMatchObject({
    isError: true,
    text: expect.stringContaining('.codex was removed'),
  });
  expect(await second.text({ python: 'import os; os.makedirs(".codex/hooks")' })).toContain(
    'Read-only',
  );

  perch.write('project/.claude/settings.json', '{}');
  await perch.cli('quit');
  await expect.poll(() => fs.readdirSync(perch.project)).toEqual(['.claude']);
  await expect.poll(() => second.text({ python: '1' })).toMatch(/^\[Perch has restarted.*\n1\n$/);

  // A denied file that is made later has no mask, so the workers must not live to see it.
  const third = await Sender.open(bridges, ['-c', 'sandbox.filesystem.deny=[.env]']);
  await third.begin({ python: 'import time; print("begun"); time.sleep(600)' });
  perch.write('project/.env', 'secret');
  expect(await third.send()).toMatchObject({ isError: true });
  expect(await third.text({ python: 'open(".env")' })).toContain('PermissionError');
});

test("a worktree in a hidden folder has its repository's settings, and sees only itself", async ({
  perch,
  bridges,
}) => {
  const git = (line: string) =>
    execFileSync('git', line.split(' '), { cwd: perch.project, env: perch.env, stdio: 'pipe' });
  perch.write('project/data.csv', 'at the top');
  perch.write('project/src/main.py', '');
  await perch.cli('config', 'init');
  git('init');
  git('add .');
  git('-c user.name=t -c user.email=t@example.com commit -m first');
  for (const name of ['mine', 'other']) git(`worktree add ../.codex/worktrees/shop/${name}`);
  const mine = join(perch.home, '.codex/worktrees/shop/mine');

  const bench = await Sender.open(bridges, [], { cwd: join(mine, 'src') });
  const python = `
import os
open("made", "w").close()
os.system("git status --porcelain")
open("../data.csv").read(), os.path.exists("../../other"), os.path.exists("${perch.paths.run}")`;
  expect(await bench.text({ python })).toBe("?? src/made\n('at the top', False, False)\n");

  // Neither a copy of the worktree's .git nor a link to a trusted .perch brings the trust along.
  const stranger = dirname(
    perch.write('stranger/.git', fs.readFileSync(join(mine, '.git'), 'utf8')),
  );
  fs.symlinkSync(join(perch.project, '.perch'), join(stranger, '.perch'));
  const settingsIn = async (cwd) =>
    JSON.parse((await perch.run(['config', 'resolve', '--json'], { cwd })).stdout);
  expect(await settingsIn(stranger)).toEqual({});
  expect(await settingsIn(join(mine, 'src'))).toEqual({ sandbox: { profile: 'workspace' } });
});

test('the mode, the switch and the flags decide whether send runs', async ({ perch, bridges }) => {
  const bench = await Sender.open(bridges);
  const core = await perch.connect();
  const write = { python: 'open("../made", "w").close()' };

  await perch.cli('mode', 'read-only');
  expect(await bench.send({ python: '1' })).toMatchObject({ isError: true });
  await perch.cli('mode', 'allow');

  await core.call('workbench.setEnabled', { enabled: false });
  expect(await bench.client.toolNames()).toEqual([]);
  await core.call('workbench.setEnabled', { enabled: true });
  expect(await bench.text(write)).toContain('Read-only');

  const refused = bridges.spawn({
    args: ['-c', 'sandbox.profile=workspace', 'serve', '--no-sandbox'],
  });
  await expect(refused.handshake()).rejects.toThrow('sandbox=null');
  const ignored = bridges.spawn({ args: ['serve', '-c', 'mode=read-only'] });
  await expect(ignored.handshake()).rejects.toThrow('Set it in config.toml');
  const free = await Sender.open(bridges, ['--no-sandbox']);
  expect(await free.text(write)).toBe('[done]');
  expect(fs.existsSync(join(perch.home, 'made'))).toBe(true);
});

test("a command in an agent's sandbox gets no more by reading Perch's tokens", async ({
  perch,
  bridges,
}) => {
  const { id } = await perch.json('sessions', 'new', 'shell');
  // As Codex's is with the network on: all files can be read, and all sockets reached.
  const wrapper = ['bwrap', '--ro-bind', '/', '/', '--dev', '/dev', '--die-with-parent'];
  const confined = await Sender.open(bridges, ['--no-sandbox'], { wrapper });
  expect(await confined.client.toolNames()).toEqual([]);
  await expect(confined.send({ python: '1' })).rejects.toThrow('send');

  perch.wrapper = wrapper;
  const typed = await perch.run(['sessions', 'send', id, 'true']);
  const listed = await perch.run(['sessions', 'list']);
  perch.wrapper = [];
  expect(typed).toMatchObject({ code: 1, stderr: expect.stringContaining('from a sandbox') });
  expect(listed.code).toBe(0);

  // The daemon's token, with the mark made where the daemon does not look.
  perch.write('elsewhere/daemon.token', fs.readFileSync(join(perch.paths.run, 'daemon.token')));
  const link = await connect({ ...perch.paths, run: join(perch.home, 'elsewhere') }, 'daemon');
  await expect(new Client(link.channel).call('list')).rejects.toMatchObject({
    code: 'disconnected',
  });
  expect(fs.readdirSync(perch.paths.run).filter((name) => name.startsWith('hello'))).toEqual([]);
});

test('warmup reports each language, and fails if one does', async ({ perch }) => {
  const core = await perch.connect();
  expect(await core.call('workbench.warmup', {})).toEqual([
    { language: 'python', status: 'OK', detail: expect.stringMatching(/^Python 3/) },
    { language: 'r', status: 'OK', detail: expect.stringMatching(/^R \d/) },
    { language: 'sql', status: 'OK', detail: expect.stringMatching(/^DuckDB v/) },
  ]);

  for (const name of ['bwrap', 'python3']) {
    fs.mkdirSync(join(perch.home, 'few'), { recursive: true });
    fs.symlinkSync(`/usr/bin/${name}`, join(perch.home, 'few', name));
  }
  const noR = await perch.run(['warmup', '-c', 'languages=[python,r]'], {
    env: { PATH: join(perch.home, 'few') },
  });
  expect(noR.stdout).toMatch(
    /^Connection: OK \(1 tool\)\nPython: OK .*\nR: SKIP \(not installed\)\nSQL: SKIP \(disabled\)\n$/,
  );
  expect(noR.code).toBe(0);

  const broken = perch.write(
    'broken/python',
    '#!/bin/sh\necho "cannot start" >&2\nexit 1\n',
    0o755,
  );
  const failed = await perch.run(['warmup', '-c', `python=${broken}`, '-c', 'r=/absent/R']);
  expect(failed.stdout).toMatch(/Python: FAIL\n +cannot start.*R: FAIL.*SQL: OK/s);
  expect(failed.code).toBe(1);

  expect(await perch.run(['warmup', '-c', 'mode=ask'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Set it in config.toml'),
  });

  const stuck = perch.write('stuck/python', '#!/bin/sh\nsleep 600\n', 0o755);
  const timedOut = await perch.run([
    'warmup',
    '--timeout',
    '0.2',
    '--no-connect',
    '--json',
    '-c',
    `python=${stuck}`,
  ]);
  expect(JSON.parse(timedOut.stdout).map(({ status }) => status)).toEqual(['FAIL', 'SKIP', 'SKIP']);
  expect(timedOut.code).toBe(1);
  await expect.poll(() => processesWith(stuck)).toEqual([]);
});
