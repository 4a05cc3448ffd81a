// Each fault comes at its worst moment, loses nothing that Perch had confirmed, and is explained.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test as base } from '../support/fixtures';
import { bridgesFixture, configure, local } from '../support/gateway';
import { TEST_SERVER } from '../support/mcp';
import { isAlive, type Perch, ROOT } from '../support/perch';
import { TestSession } from '../support/sessions';
import { onSmallDisk } from '../support/small-disk';
import { copyRecordings } from '../support/transcripts';
import { Sender } from '../support/workbench';

const test = base.extend(bridgesFixture).extend<{ disk: Awaited<ReturnType<typeof onSmallDisk>> }>({
  async disk({ perch }, use) {
    const disk = await onSmallDisk(perch);
    await use(disk);
    await disk.remove();
  },
});
const onLinux = test.runIf(process.platform === 'linux');

const RECORDED = '0588a734';

const titleOf = async (perch: Perch, id: string) =>
  (await perch.json('sessions', 'list')).find((session) => session.id.startsWith(id)).title;

async function quit(perch: Perch, ...flags: string[]) {
  const { core, daemon } = await perch.json('status');
  await perch.cli('quit', ...flags);
  const leaving = flags.includes('--all') ? [core.pid, daemon.pid] : [core.pid];
  await expect.poll(() => leaving.filter(isAlive)).toEqual([]);
}

test('the core is killed while it renames, rewrites its settings and builds the index', async ({
  perch,
}) => {
  copyRecordings(perch.home);
  perch.write('.perch/config.toml', '# Mine\nmode = "allow"\n');
  const core = await perch.connect();
  const { pid } = await core.call('core.status');

  let confirmed = 0;
  const writes = Array.from({ length: 200 }, (_, at) => [
    core.call('controls.setMode', { mode: at % 2 ? 'ask' : 'read-only', from: 'CLI' }),
    core.call('sessions.rename', { id: RECORDED, name: `${at}` }).then(() => {
      confirmed = at;
      if (at === 20) process.kill(pid, 'SIGKILL');
    }),
  ]);
  await Promise.allSettled(writes.flat());
  await expect.poll(() => isAlive(pid)).toBe(false);

  expect(confirmed).toBeGreaterThanOrEqual(20);
  expect(Number(await titleOf(perch, RECORDED))).toBeGreaterThanOrEqual(confirmed);
  expect(fs.readFileSync(perch.paths.config, 'utf8')).toMatch(
    /^# Mine\nmode = "(ask|read-only)"\n$/,
  );
  expect(await perch.json('sessions', 'search', 'checkout flow')).not.toEqual([]);
  expect(await (await perch.connect()).call('core.notices')).toEqual([]);
});

test('the daemon is killed while an agent waits for approval, with a prompt held', async ({
  perch,
  model,
}) => {
  const session = await TestSession.start(perch, 'pi', { prompt: 'Make it [[run touch made]]' });
  await session.dialog();
  await session.send('And then this', { hold: true });
  const agent = await session.pid();

  process.kill((await perch.json('status')).daemon.pid, 'SIGKILL');
  await expect.poll(() => session.get()).toMatchObject({ running: null, dialog: null });
  await expect.poll(() => isAlive(agent)).toBe(false);
  expect((await perch.run(['sessions', 'answer', session.id, '1'])).stderr).toMatch(
    /it is stopped/,
  );

  const { resumed } = await perch.json('sessions', 'resume', '--interrupted');
  expect(resumed).toEqual([session.id]);
  await expect.poll(() => model.prompts).toEqual(['Make it [[run touch made]]', 'And then this']);
  expect(fs.existsSync(join(perch.project, 'made'))).toBe(false);
});

test('a server and a worker are killed in the middle of a call', async ({ perch, bridges }) => {
  configure(perch, { workbench: true, servers: { test: local(TEST_SERVER) } });
  const bench = await Sender.open(bridges);
  const { client } = bench;
  const server = Number(await client.text('test__pid'));
  const calls = join(perch.home, 'calls');

  const { reply } = client.start('tools/call', { name: 'test__note', arguments: { file: calls } });
  await expect.poll(() => fs.existsSync(calls)).toBe(true);
  process.kill(server, 'SIGKILL');
  expect(JSON.stringify(await reply)).toMatch(/test.*SIGKILL/);
  expect(await client.text('test__echo', { text: 'back' })).toBe('back');
  expect(fs.readFileSync(calls, 'utf8')).toBe('called\n');

  const killed = await bench.send({
    python: 'import os; print("so far"); os.kill(os.getpid(), 9)',
  });
  expect(killed).toMatchObject({
    isError: true,
    text: expect.stringMatching(/so far.*worker ended/s),
  });
  expect(await bench.text({ python: '1 + 1' })).toBe('2\n');
});

onLinux(
  'on a full disk agents still alert, and each refusal names the cause',
  async ({ perch, model: _, disk }) => {
    copyRecordings(perch.home);
    await perch.cli('sessions', 'rename', RECORDED, 'Before');
    await perch.cli('mode', 'read-only');
    const { id } = await perch.json(
      'sessions',
      'new',
      'pi',
      '--prompt',
      'Go [[run true]] [[fail]]',
    );
    await perch.cli('sessions', 'wait', id, '--status', 'waiting');
    await quit(perch);

    disk.fill();
    for (const change of [
      ['sessions', 'rename', RECORDED, 'During'],
      ['mode', 'allow'],
      ['file', perch.write('model.ifc', '')],
      ['token', 'rotate'],
    ]) {
      expect((await perch.run(change)).stderr).toMatch(/The disk is full\. Free some space/);
    }
    expect((await perch.run(['doctor'])).stdout).toMatch(/Data folder.*is full/);

    await perch.cli('sessions', 'answer', id, '1');
    await expect
      .poll(() => perch.json('sessions', 'alerts'))
      .toMatchObject([{ sessionId: id, kind: 'failed' }]);
    expect(await titleOf(perch, RECORDED)).toBe('Before');
    expect(await perch.json('sessions', 'search', 'checkout flow')).not.toEqual([]);

    disk.free();
    await perch.cli('sessions', 'rename', RECORDED, 'After');
    expect(await titleOf(perch, RECORDED)).toBe('After');
    expect(await perch.cli('mode')).toMatch(/^read-only/);
    expect(disk.emptyFiles().filter((file) => /backups|token/.test(file))).toEqual([]);
  },
);

onLinux(
  'a read-only data folder is named, and works again once it is not',
  async ({ perch, disk }) => {
    copyRecordings(perch.home);
    await perch.cli('sessions', 'rename', RECORDED, 'Before');
    await quit(perch);

    disk.mount('ro');
    const { stderr } = await perch.run(['sessions', 'list']);
    expect(stderr).toContain(`cannot write to ${perch.paths.home}`);
    expect((await perch.run(['doctor'])).stdout).toMatch(/not a folder that you can write to/);

    disk.mount('rw');
    expect(await titleOf(perch, RECORDED)).toBe('Before');
  },
);

test('with every file but state.db and config.toml damaged, Perch starts and has it all', async ({
  perch,
  bridges,
}) => {
  copyRecordings(perch.home);
  configure(perch, { servers: { test: local(TEST_SERVER) } });
  await perch.cli('sessions', 'rename', RECORDED, 'Kept');
  await perch.cli('sessions', 'new', 'shell');
  await perch.cli('run', 'test/pid');
  await quit(perch, '--all');

  const files = fs.readdirSync(perch.paths.home, { recursive: true, withFileTypes: true });
  const damaged = files.filter((file) => file.isFile() && !/^(state\.db|config)/.test(file.name));
  for (const file of damaged)
    fs.writeFileSync(join(file.parentPath, file.name), '\0{ half'.repeat(99));

  expect(await titleOf(perch, RECORDED)).toBe('Kept');
  expect(await (await bridges.open()).text('test__echo', { text: 'fine' })).toBe('fine');
  const shell = await TestSession.start(perch, 'shell', {
    options: { args: ['-c', 'echo fine; cat'] },
  });
  await shell.untilScreen('fine');
  expect(fs.readFileSync(perch.paths.launcher, 'utf8')).toContain('cli.cjs');
});

test('a core whose own files have been replaced says so', async ({ perch }) => {
  const dist = join(perch.home, 'install/dist');
  fs.cpSync(join(ROOT, 'dist'), dist, { recursive: true });
  fs.symlinkSync(join(ROOT, 'node_modules'), join(dist, '../node_modules'));
  const { stdout } = await perch.run(['sessions', 'new', 'shell', '--json'], {
    script: join(dist, 'cli.cjs'),
  });
  const core = await perch.connect();

  fs.renameSync(join(dist, 'chunks'), join(dist, 'old-chunks'));
  await expect(core.call('changes.list', JSON.parse(stdout))).rejects.toThrow('start it again');
});

test('of 50 terminals one floods, and each of the others still hears its keys', async ({
  perch,
}) => {
  const core = await perch.connect();
  const open = async (script: string) => {
    const options = { args: ['-c', script] };
    const made = await core.call('sessions.new', {
      provider: 'shell',
      cwd: perch.project,
      options,
    });
    return new TestSession(core, made.id, made.terminalId);
  };
  const quiet = await Promise.all(Array.from({ length: 49 }, () => open('sed -u s/^/heard-/')));
  const flood = await open('yes flood & read; kill $!; wait; echo; echo ended; cat');
  const watcher = await flood.view();
  await flood.untilScreen('flood');

  await Promise.all(quiet.map((session, at) => session.press(`${at}\r`)));
  await Promise.all(quiet.map((session, at) => session.untilScreen(`heard-${at}`)));
  watcher.type('\r');
  await expect.poll(() => watcher.terminal.lines()).toContain('ended');
});
