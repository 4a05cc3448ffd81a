import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { PROVIDERS } from '../../preload/contract/providers';
import { test } from '../support/fixtures';
import { runOutside } from '../support/outside';
import type { Perch } from '../support/perch';

async function watch(perch: Perch) {
  const core = await perch.connect();
  const sessions = async () => (await core.call('sessions.list')).sessions;
  const alerts = () => core.call('alerts.unread');
  const becomes = (expected: object) => expect.poll(sessions).toMatchObject([expected]);
  return { core, sessions, alerts, becomes };
}

describe.each(PROVIDERS)('%s in another terminal', (provider) => {
  test('has a live status and alerts with no set-up, and is not opened twice unasked', async ({
    perch,
    model,
  }) => {
    const { sessions, alerts, becomes } = await watch(perch);
    const agent = runOutside(perch, provider, ['Think [[hold]]']);
    await expect.poll(() => model.held.size).toBe(1);
    await becomes({ status: 'working', running: 'elsewhere' });
    expect(await alerts()).toEqual([]);

    model.release();
    await becomes({ status: 'idle', running: 'elsewhere' });
    await expect.poll(alerts).toMatchObject([{ kind: 'finished', title: 'Think [[hold]]' }]);

    const [{ id }] = await sessions();
    expect((await perch.run(['sessions', 'resume', id])).stderr).toMatch(
      /another terminal.*--force/,
    );
    await agent.end();
    await perch.cli('sessions', 'resume', id);
  });

  test('is never working once it is dead', async ({ perch, model }) => {
    const { becomes } = await watch(perch);
    const agent = runOutside(perch, provider, ['Think [[hold]]']);
    await expect.poll(() => model.held.size).toBe(1);
    await becomes({ status: 'working' });

    process.kill(-agent.pid, 'SIGKILL');
    await becomes({ status: 'idle', running: null });
  });

  test('is seen waiting, until its command is approved', async ({ perch, model: _ }) => {
    const { core, alerts, becomes } = await watch(perch);
    if (provider !== 'claude') await core.call('hooks.setGlobal', { provider, installed: true });
    const trust = provider === 'codex' ? ['--dangerously-bypass-hook-trust'] : [];
    const command = 'touch made; until [ -e ended ]; do sleep 0.1; done';
    const agent = runOutside(perch, provider, [...trust, `Go [[run ${command}]]`]);

    await becomes({ status: 'waiting', running: 'elsewhere', dialog: null });
    expect(await alerts()).toMatchObject([
      { kind: 'waiting', detail: expect.stringMatching(/\w/) },
    ]);

    await agent.pressUntil('\r', () => existsSync(join(perch.project, 'made')));
    await becomes({ status: 'working' });
    perch.write('project/ended', '');
    await becomes({ status: 'idle' });
    await expect.poll(alerts).toMatchObject([{ kind: 'finished' }]);
  });
});

test('a registry entry whose pid has been reused blocks nothing', async ({ perch, model: _ }) => {
  const { id } = await perch.json('sessions', 'new', 'claude', '--prompt', 'Hello');
  await perch.cli('sessions', 'wait', id, '--status', 'idle');
  await perch.cli('sessions', 'stop', id);
  const entry = { pid: process.pid, procStart: '1', sessionId: id, status: 'busy' };
  perch.write(`.claude/sessions/${process.pid}.json`, JSON.stringify(entry));

  expect(await perch.json('sessions', 'list')).toMatchObject([{ status: 'idle', running: null }]);
  await perch.cli('sessions', 'resume', id);
});

test('switching the global hooks on and off gives the user’s files back', async ({ perch }) => {
  const own =
    '{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }]\r\n\t}\r\n}\r\n';
  const file = perch.write('.codex/hooks.json', own);
  const core = await perch.connect();
  const switchAll = async (installed: boolean) => {
    for (const provider of ['codex', 'pi'] as const)
      await core.call('hooks.setGlobal', { provider, installed });
    expect(await core.call('hooks.global')).toMatchObject([{ installed }, { installed }]);
  };

  await switchAll(true);
  const commands = JSON.parse(readFileSync(file, 'utf8')).hooks.Stop.map(
    ({ hooks }) => hooks[0].command,
  );
  expect(commands).toEqual(['say done', expect.stringContaining(perch.paths.launcher)]);

  await switchAll(false);
  expect(readFileSync(file, 'utf8')).toBe(own);
  expect(existsSync(join(perch.home, '.pi/agent/extensions/perch-status.js'))).toBe(false);
});

test('pi in another terminal is not mistaken for one of Perch’s beside it', async ({
  perch,
  model: _,
}) => {
  const { sessions } = await watch(perch);
  const running = async () =>
    Object.fromEntries((await sessions()).map((each) => [each.title, each.running]));
  runOutside(perch, 'pi', ['Theirs']);
  await expect.poll(running).toEqual({ Theirs: 'elsewhere' });
  const { id } = await perch.json('sessions', 'new', 'pi', '--prompt', 'Ours');
  await expect.poll(running).toEqual({ Theirs: 'elsewhere', Ours: 'perch' });

  await perch.cli('sessions', 'stop', id);
  await perch.cli('sessions', 'list');
  expect(await running()).toEqual({ Theirs: 'elsewhere', Ours: null });
});

test('Codex resumed in another terminal is not working on a turn that was cut off', async ({
  perch,
  model,
}) => {
  const { sessions, becomes } = await watch(perch);
  const first = runOutside(perch, 'codex', ['Think [[hold]]']);
  await expect.poll(() => model.held.size).toBe(1);
  await becomes({ status: 'working' });
  process.kill(-first.pid, 'SIGKILL');
  await becomes({ running: null });

  runOutside(perch, 'codex', ['resume', (await sessions())[0].id]);
  await becomes({ running: 'elsewhere', status: 'idle' });
});
