import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { Connection } from '../../electron/core/socket/connection';
import { test } from '../support/fixtures';
import { TestSession } from '../support/sessions';
import { copyRecordings } from '../support/transcripts';

const NOTHING_RUNS = { core: null, daemon: null, indexing: false };

test('status, quit and a hook start nothing', async ({ perch }) => {
  await perch.cli('quit');
  const hook = await perch.run(['hook', 'claude'], { input: '{"hook_event_name":"Stop"}' });
  expect(hook).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await perch.json('status')).toEqual(NOTHING_RUNS);
});

test('several starts at once give one core and one daemon', async ({ perch }) => {
  const ids = await Promise.all([1, 2, 3, 4].map(() => perch.json('sessions', 'new', 'shell')));
  const listed = await perch.json('sessions', 'list');
  expect(listed.map(({ id }) => id).sort()).toEqual(ids.map(({ id }) => id).sort());
});

test('quit leaves terminals running, and quit --all does not', async ({ perch }) => {
  await perch.cli('sessions', 'new', 'shell');
  const { daemon } = await perch.json('status');

  await perch.cli('quit');
  expect(await perch.json('status')).toEqual({ ...NOTHING_RUNS, daemon });
  await perch.cli('quit', '--all');
  expect(await perch.json('status')).toEqual(NOTHING_RUNS);
});

test('stale sockets and a very long PERCH_HOME are no obstacle', async ({ perch }) => {
  perch.env.PERCH_HOME = join(perch.home, "it's a 很长 path ".repeat(8), 'perch');
  await perch.cli('sessions', 'new', 'shell');
  const { core, daemon } = await perch.json('status');
  for (const { pid } of [core, daemon]) process.kill(pid, 'SIGKILL');
  await expect.poll(() => perch.json('status')).toEqual(NOTHING_RUNS);
  expect(existsSync(perch.paths.coreSocket)).toBe(true);

  const { id } = await perch.json('sessions', 'new', 'shell');
  const listed = execFileSync(perch.paths.launcher, ['sessions', 'list', '--json'], { env: {} });
  expect(JSON.parse(String(listed))).toMatchObject([{ id }]);
});

test('what Perch keeps is closed to other users', async ({ perch }) => {
  await perch.cli('sessions', 'new', 'shell');
  const { home, run } = perch.paths;
  const secrets = readdirSync(run).filter((name) => /token|sock/.test(name));
  expect(secrets).toHaveLength(5);
  for (const path of [home, run, ...secrets.map((name) => join(run, name))]) {
    expect(statSync(path).mode & 0o077, path).toBe(0);
  }
});

test('a caller without the token gets no answer', async ({ perch }) => {
  await perch.connect();
  const socket = createConnection(perch.paths.coreSocket);
  const connection = new Connection(socket);
  connection.sendHello({ protocols: [1], role: 'owner', nonce: 'n' });
  const { proof } = await connection.readHello<{ proof: string }>();

  const received: unknown[] = [];
  connection.sendHello({ proof });
  connection.send({ type: 'call', id: 1, name: 'core.status', input: {} });
  await new Promise<void>((closed) =>
    connection.receive((message) => received.push(message), closed),
  );
  expect(received).toEqual([]);
});

test('a listener without the token is told nothing', async ({ perch }) => {
  await perch.cli('sessions', 'list');
  await perch.cli('quit');
  let heard = '';
  const impostor = createServer((socket) => {
    socket.on('data', (data) => {
      heard += data;
    });
    new Connection(socket).sendHello({ pid: 1, protocol: 1, nonce: 'n', proof: 'made up' });
  });
  await once(impostor.listen(perch.paths.coreSocket), 'listening');

  const { code, stderr } = await perch.run(['sessions', 'send', 'abc', 'a secret']);
  await once(impostor.close(), 'close');

  expect([code, stderr]).toEqual([1, expect.stringContaining("does not hold Perch's token")]);
  expect(heard).toMatch(/nonce/);
  expect(heard).not.toMatch(/secret|proof/);
});

test('inside an agent the CLI can look but not drive, unless the user opts in', async ({
  perch,
}) => {
  const { id } = await TestSession.start(perch, 'shell');
  const fromAgent = (...args: string[]) =>
    perch.run(args, { env: { CODEX_THREAD_ID: 'a-thread' } });

  expect(await fromAgent('sessions', 'screen', id)).toMatchObject({ code: 0 });
  for (const args of [
    ['sessions', 'send', id, 'true'],
    ['sessions', 'stop', id],
    ['quit', '--all'],
    ['config', 'trust'],
  ]) {
    expect(await fromAgent(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/agent/),
    });
  }

  perch.write('.perch/config.toml', 'agents_control_perch = true');
  await expect.poll(() => fromAgent('sessions', 'send', id, 'true')).toMatchObject({ code: 0 });
});

test('bad input is refused with its cause', async ({ perch }) => {
  const core = await perch.connect();
  await expect(core.call('sessions.new', { provider: 'vim' as never, cwd: '' })).rejects.toThrow(
    /provider: .*; cwd: /,
  );
  await expect(core.call('constructor' as never)).rejects.toMatchObject({ code: 'unknown_call' });
  await expect(core.call('desktop.show', { window: 'main' })).rejects.toMatchObject({
    code: 'needs_app',
  });
  expect((await perch.run(['sessions', 'stop', 'nope'])).stderr).toContain(
    'No session has the id "nope"',
  );
});

test('a development checkout repoints the launcher only once it is broken', async ({ perch }) => {
  const other = perch.copyInstall('other');
  await perch.run(['sessions', 'list'], { script: join(other, 'dist/cli.cjs') });
  const launcherAfterRestart = async () => {
    await perch.cli('quit');
    await perch.cli('sessions', 'list');
    return readFileSync(perch.paths.launcher, 'utf8');
  };

  expect(await launcherAfterRestart()).toContain(other);
  rmSync(other, { recursive: true });
  expect(await launcherAfterRestart()).not.toContain(other);
});

test('names and the archive live in state.db, and outlast a ruined index', async ({ perch }) => {
  copyRecordings(perch.home);
  const [first, second] = await perch.json('sessions', 'list');
  const find = async (id: string, ...flags: string[]) =>
    (await perch.json('sessions', 'list', ...flags)).find((session) => session.id === id);
  await perch.cli('sessions', 'rename', first.id, '支付 "fix"');
  await perch.cli('sessions', 'archive', second.id);
  await perch.cli('quit');
  perch.write('.perch/index.db', 'not a database'.repeat(500));

  expect(await find(first.id)).toMatchObject({
    title: '支付 "fix"',
    firstPrompt: first.firstPrompt,
  });
  expect(await find(second.id, '--all')).toMatchObject({ archived: true });

  await perch.cli('sessions', 'rename', first.id, '');
  await perch.cli('sessions', 'restore', second.id);
  expect(await find(first.id)).toEqual(first);
  expect(await find(second.id)).toEqual(second);
});

test('a damaged state.db is set aside and reported', async ({ perch }) => {
  const damaged = 'not a database'.repeat(500);
  perch.write('.perch/state.db', damaged);

  const { code, stderr } = await perch.run(['sessions', 'list']);
  const [, kept] = /is kept as (.*)\.\n/.exec(stderr) ?? [];
  expect(code).toBe(0);
  expect(readFileSync(kept, 'utf8')).toBe(damaged);
});

test('wait carries on when another core takes over, and times out with the status', async ({
  perch,
}) => {
  perch.write(
    'bin/pi',
    String.raw`#!/bin/bash
    printf '\e]7501;state=working\a'; until test -e go; do sleep 0.05; done
    printf '\e]7501;state=error\a'; exec cat`,
    0o755,
  );
  const { id } = await perch.json('sessions', 'new', 'pi');
  const waiting = perch.run(['sessions', 'wait', id, '--status', 'failed']);
  const timedOut = await perch.run(['sessions', 'wait', id, '--status', 'idle', '--timeout', '1']);
  expect(timedOut).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is working, not idle'),
  });

  await perch.cli('quit');
  await perch.connect();
  perch.write('project/go', '');
  expect(await waiting).toMatchObject({ code: 0, stdout: 'failed\n' });
});

test('a state.db from a newer Perch is left alone, and the command says why', async ({ perch }) => {
  await perch.cli('sessions', 'list');
  await perch.cli('quit');
  const state = new DatabaseSync(perch.paths.state);
  state.exec('PRAGMA user_version = 999');
  state.close();

  expect((await perch.run(['sessions', 'list'])).stderr).toContain('written by a newer Perch');
});
