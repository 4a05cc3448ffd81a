// What a host sends is data. These play the host, in place of ssh.

import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { MIGRATIONS } from '../../electron/core/migrations';
import { Signal } from '../../electron/core/signal';
import { HostAlerts } from '../../electron/hosts/alerts';
import { fromHost, hostPart, namedBy, toHost } from '../../electron/hosts/ids';
import { Link } from '../../electron/hosts/link';
import { Mirror } from '../../electron/hosts/mirror';
import { pack, unpack } from '../../electron/hosts/protocol';
import { HostRecords } from '../../electron/hosts/records';
import { Visit } from '../../electron/hosts/visit';
import { calls } from '../../preload/contract';
import type { Message } from '../../preload/contract/channel';
import { hostName, routedId } from '../../preload/contract/define';

const SESSION = {
  id: 'one',
  provider: 'claude',
  cwd: '/work',
  branch: null,
  worktree: null,
  title: 'One',
  firstPrompt: null,
  status: 'idle',
  detail: null,
  dialog: null,
  heldPrompt: null,
  running: 'perch',
  terminalId: 'tty',
  resumable: true,
  archived: false,
  hidden: false,
  createdAt: 1,
  updatedAt: 1,
};

function emptyState() {
  const state = new DatabaseSync(':memory:');
  for (const step of MIGRATIONS) state.exec(step);
  return state;
}

/** A link with one lane, whose far end is the test. */
function playHost() {
  const sent: Message[] = [];
  const ssh = {
    name: 'box',
    version: '1.2.3',
    received: new Signal<Message>(),
    ended: new Signal(),
    pace: { countEvent() {} },
    send: (message) => message.type === 'bytes' && sent.push(unpack(message.data)),
  };
  const say = (message) => ssh.received.emit({ type: 'bytes', stream: 1, data: pack(message) });
  const reply = (name: string, output: unknown) => {
    const { id } = sent.findLast((message) => message.type === 'call' && message.name === name);
    say({ type: 'result', id, output });
  };
  return { link: new Link(ssh), ssh, sent, say, reply };
}

async function followed(mirror: Mirror, sessions: object[]) {
  const host = playHost();
  const following = mirror.follow(host.link.openLane('owner'));
  host.reply('sessions.list', { sessions, complete: true });
  await vi.waitFor(() => host.reply('alerts.unread', []));
  host.reply('terminals.list', []);
  await following;
  return host;
}

test('any id goes to its host and back unchanged, wherever the contract has put it', async () => {
  const schema = z.object({
    host: hostName,
    plain: z.string(),
    items: z.array(z.union([z.object({ id: z.nullable(routedId) }), z.number()])),
  });
  const ids = fc.array(fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('box:a', 'other:a')));

  const property = fc.property(ids, (all) => {
    const value = { plain: 'box:a', items: [7, { id: null }, ...all.map((id) => ({ id }))] };
    const marked = fromHost('box', schema, value);
    expect(marked).toMatchObject({ host: 'box', plain: 'box:a' });
    expect(marked.items.slice(2).map(({ id }) => hostPart(id))).toEqual(all.map(() => 'box'));
    expect(toHost('box', schema, marked)).toEqual(value);
  });
  await fc.assert(property, { seed: 1 });
});

test("a call is routed by the contract's marks, and not by the names of its fields", () => {
  expect(namedBy(calls['alerts.read'].input, { sessionId: 'box:a' })).toEqual({ id: 'box:a' });
  expect(namedBy(calls['sessions.new'].input, { host: 'box' })).toEqual({ host: 'box' });
  expect(namedBy(calls['desktop.show'].input, { sessionId: 'box:a' })).toEqual({});
});

test('a host can make no call, send no event unasked, and claim nothing of another machine', async () => {
  const mirror = new Mirror();
  const claims = { ...SESSION, host: 'other', extra: true };
  const { ssh, sent, say } = await followed(mirror, [claims]);
  expect([...mirror.sessions.values()]).toEqual([
    expect.objectContaining({ id: 'box:one', terminalId: 'box:tty', host: 'box' }),
  ]);
  expect(mirror.sessions.get('box:one')).not.toHaveProperty('extra');

  const before = sent.length;
  const call = { type: 'call', id: 1, name: 'core.status', input: {} } as const;
  ssh.received.emit(call);
  say(call);
  say({ type: 'listen', name: 'sessions.changed' });
  say({ type: 'event', name: 'desktop.requested', payload: null });
  expect(sent).toHaveLength(before);

  const changes = [];
  mirror.sessionsChanged.listen((change) => changes.push(change));
  const moved = [{ from: 'local', to: 'one' }];
  const payload = { changed: [], removed: ['local'], moved, complete: true };
  say({ type: 'event', name: 'sessions.changed', payload });
  expect(changes).toEqual([
    { changed: [], removed: ['box:local'], moved: [{ from: 'box:local', to: 'box:one' }] },
  ]);
});

test('what breaks the contract, or outgrows its limit, is refused', async () => {
  const { link, say, reply } = playHost();
  const lane = link.openLane('owner');
  const got = lane.call('sessions.get', { id: 'box:one' });
  reply('sessions.get', { ...SESSION, title: 7 });
  await expect(got).rejects.toThrow(/Perch 1\.2\.3 on box is not compatible .* sessions\.get/);

  // That code would make a command connect again and repeat itself.
  const stopped = lane.call('sessions.stop', { id: 'box:one' });
  say({ type: 'error', id: 2, code: 'disconnected', message: 'x'.repeat(1e5) });
  await expect(stopped).rejects.toMatchObject({
    code: 'internal',
    message: `On box: ${'x'.repeat(1e4)}`,
  });

  const host = await followed(new Mirror(), []);
  const grow = (id: string) => {
    const changed = [{ ...SESSION, id, title: 'x'.repeat(24 * 2 ** 20) }];
    const payload = { changed, removed: [], moved: [], complete: true };
    host.say({ type: 'event', name: 'sessions.changed', payload });
  };
  for (const id of ['a', 'b']) grow(id);
  expect(() => grow('c')).toThrow('over 64 MiB');
});

test('a host draws only in its own views, and only as fast as they are drawn', async () => {
  const { link, say, reply } = playHost();
  const caller = {
    role: 'owner',
    signal: new AbortController().signal,
    streams: new Map(),
    emit: vi.fn(),
    sendBytes: vi.fn(),
  };
  const visit = new Visit({ link, changed: new Signal() }, caller);
  const attached = visit.attach({ id: 'box:tty', stream: 5, size: null });
  reply('terminals.attach', undefined);
  await attached;

  const draw = (stream: number, bytes: number) => {
    const payload = { stream, size: { cols: 80, rows: 24 }, reset: true };
    say({ type: 'event', name: 'terminals.frame', payload });
    say({ type: 'bytes', stream, data: Buffer.alloc(bytes) });
  };
  draw(4, 1);
  draw(5, 1);
  expect(caller.sendBytes.mock.calls.map(([stream]) => stream)).toEqual([5]);
  expect(caller.emit.mock.calls.map(([, { stream }]) => stream)).toEqual([5]);

  draw(5, 64 * 2 ** 20);
  expect(() => draw(5, 1)).toThrow('does not wait to be drawn');
});

test('a terminal that changed hands while the link was down takes its view along', async () => {
  const mirror = new Mirror();
  await followed(mirror, [SESSION]);
  const changes = [];
  mirror.sessionsChanged.listen((change) => changes.push(change));

  await followed(mirror, [{ ...SESSION, id: 'two' }]);
  expect(changes).toMatchObject([
    { removed: ['box:one'], moved: [{ from: 'box:one', to: 'box:two' }] },
  ]);
});

test("a host's alert is announced once, even across a restart, under an id that no local one has", () => {
  const state = emptyState();
  const alert = (id: number) => ({ id, host: 'box', sessionId: `box:${id}`, raisedAt: id });
  const mirror = { alerts: [alert(1)] };
  const start = () =>
    new HostAlerts(new HostRecords(state), new Map([['box', { name: 'box', mirror }]]));

  const alerts = start();
  expect(alerts.takeUnannounced()).toEqual([{ ...alert(1), id: -1 }]);
  mirror.alerts = [alert(2), alert(1)];
  expect(alerts.unread().map(({ id }) => id)).toEqual([-2, -1]);
  expect(start().takeUnannounced()).toMatchObject([{ sessionId: 'box:2' }]);
  expect(alerts.takeUnannounced()).toEqual([]);
});
