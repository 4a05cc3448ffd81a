import { expect } from 'vitest';
import { test } from '../support/fixtures';
import { TestSession } from '../support/sessions';

async function listed({ core }: TestSession) {
  const { sessions } = await core.call('sessions.list', { wait: true });
  return Object.fromEntries(sessions.map((session) => [session.title, session]));
}

test.for([
  { provider: 'claude', command: '/clear', hooks: false },
  { provider: 'codex', command: '/new', hooks: false },
  { provider: 'codex', command: '/new', hooks: true },
  { provider: 'pi', command: '/new', hooks: false },
] as const)(
  '$provider (hooks $hooks): a terminal and its shells follow $command',
  async ({ provider, command, hooks }, { perch, model: _ }) => {
    perch.write('.perch/config.toml', `codex_hooks = ${hooks}`);
    const core = await perch.connect();
    const rows = new Set<string>();
    let mostRows = 0;
    core.on('sessions.changed', ({ changed, removed }) => {
      for (const { id } of changed) rows.add(id);
      for (const id of removed) rows.delete(id);
      mostRows = Math.max(mostRows, rows.size);
    });

    const session = await TestSession.start(perch, provider, { prompt: 'Before' });
    const { terminalId } = session;
    const shell = await core.call('terminals.openShell', { sessionId: session.id });
    await session.until('idle');
    await expect.poll(() => session.get()).toMatchObject({ title: 'Before', terminalId });
    expect(mostRows).toBe(1);

    const before = await session.get();
    await session.send(command, { command: true });
    const owner = async () =>
      (await core.call('terminals.list')).find(({ id }) => id === terminalId)?.sessionId ?? '';
    await expect.poll(owner).not.toBe(before.id);
    await core.call('sessions.send', { id: await owner(), text: 'After', hold: true });

    await expect
      .poll(() => listed(session))
      .toEqual({
        Before: expect.objectContaining({ running: null, terminalId: null }),
        After: expect.objectContaining({ running: 'perch', terminalId, status: 'idle' }),
      });
    expect(await core.call('terminals.list')).toContainEqual({
      ...shell,
      sessionId: (await listed(session)).After.id,
    });
  },
);

test('Claude Code: /resume and /branch move the terminal too', async ({ perch, model: _ }) => {
  const earlier = await TestSession.start(perch, 'claude', { prompt: 'Earlier' });
  await earlier.until('idle');
  await perch.cli('sessions', 'stop', earlier.id);
  const session = await TestSession.start(perch, 'claude', { prompt: 'Later' });
  await session.until('idle');

  await session.send(`/resume ${earlier.id}`, { command: true });
  await expect
    .poll(() => earlier.get())
    .toMatchObject({ running: 'perch', terminalId: session.terminalId });
  await expect.poll(() => session.get()).toMatchObject({ running: null });

  await earlier.until('idle');
  await earlier.send('/branch', { command: true });
  await expect.poll(() => earlier.get()).toMatchObject({ running: null });
  const running = (await perch.json('sessions', 'list')).filter((each) => each.running);
  expect(running).toMatchObject([{ terminalId: session.terminalId }]);
});

test.for([
  { provider: 'claude', nested: 'claude -p Nested' },
  {
    provider: 'codex',
    nested: '~/bin/codex exec --skip-git-repo-check Nested </dev/null',
  },
] as const)(
  '$provider: a nested agent does not take the terminal, nor does a neighbour',
  async ({ provider, nested }, { perch, model }) => {
    const neighbour = await TestSession.start(perch, provider);
    const session = await TestSession.start(perch, provider, { prompt: `Outer [[run ${nested}]]` });
    await session.choose(/^Yes/);
    await expect.poll(() => model.prompts).toContain('Nested');
    await neighbour.send('Neighbour');
    await session.until('idle');

    await expect
      .poll(() => neighbour.get())
      .toMatchObject({ title: 'Neighbour', terminalId: neighbour.terminalId });
    expect(await session.get()).toMatchObject({
      title: expect.stringMatching(/^Outer/),
      terminalId: session.terminalId,
    });
  },
);

test('Codex: /resume moves the terminal before any prompt is sent', async ({ perch, model: _ }) => {
  const earlier = await TestSession.start(perch, 'codex', { prompt: 'Earlier' });
  await expect.poll(() => earlier.get()).toMatchObject({ title: 'Earlier', status: 'idle' });
  await perch.cli('sessions', 'stop', earlier.id);
  const session = await TestSession.start(perch, 'codex', { prompt: 'Later' });
  await expect.poll(() => session.get()).toMatchObject({ title: 'Later', status: 'idle' });

  await session.send(`/resume ${(await earlier.get()).id}`, { command: true });
  await expect
    .poll(() => earlier.get())
    .toMatchObject({ running: 'perch', terminalId: session.terminalId });
  await expect(session.send('Meant for the later one')).rejects.toMatchObject({
    code: 'not_running',
  });
});
