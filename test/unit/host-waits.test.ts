// Who waits for a host, and for how long. Time is faked, and so is the ssh process.
import { EventEmitter } from 'node:events';
import { DatabaseSync } from 'node:sqlite';
import { PassThrough } from 'node:stream';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MIGRATIONS } from '../../electron/core/migrations';
import { writeMessage } from '../../electron/core/socket/frames';
import { Host } from '../../electron/hosts/host';
import { Hosts } from '../../electron/hosts/hosts';
import { Link } from '../../electron/hosts/link';
import { GREETING_WORD, LINK_PROTOCOL, pack } from '../../electron/hosts/protocol';
import { searchWhole } from '../../electron/hosts/search';
import { Ssh } from '../../electron/hosts/ssh';

class FakeSsh extends EventEmitter {
  stdin = new PassThrough();
  stdout = new PassThrough();
  stderr = new PassThrough();
  stdio = [];
  exitCode = 255;
  kill() {}
}

const ENTRY = { destination: 'box' };
let ssh: FakeSsh;

vi.mock('node:child_process', () => ({
  spawn() {
    ssh = new FakeSsh();
    return ssh;
  },
}));
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value)),
}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** How long it takes to settle, to the next tenth of a second. */
async function waitMs(work: Promise<unknown>): Promise<number> {
  let isSettled = false;
  void Promise.allSettled([work]).then(() => {
    isSettled = true;
  });
  const start = Date.now();
  await vi.advanceTimersByTimeAsync(0);
  while (!isSettled) await vi.advanceTimersByTimeAsync(100);
  return Date.now() - start;
}

/** Each call starts a core on the same state, and gives how long its first list would wait. */
function coresOfOneMachine() {
  const state = new DatabaseSync(':memory:');
  for (const step of MIGRATIONS) state.exec(step);
  const context = { state, config: { current: { hosts: { box: ENTRY } } }, environment: {} };

  return async ({ refusedAfterMs = 60_000 } = {}) => {
    const hosts = new Hosts(context, () => {});
    hosts.followSettings();
    const refusal = setTimeout(() => ssh.emit('close'), refusedAfterMs);
    const waited = await waitMs(hosts.want({ signal: new AbortController().signal }));
    clearTimeout(refusal);
    hosts.close();
    return waited;
  };
}

test('a new core waits a moment for a silent host, and the one after it does not', async () => {
  const firstList = coresOfOneMachine();
  expect([await firstList(), await firstList()]).toEqual([2000, 0]);
});

test('a new core does not wait for a host that was down', async () => {
  const firstList = coresOfOneMachine();
  expect([await firstList({ refusedAfterMs: 1500 }), await firstList()]).toEqual([1500, 0]);
});

test('a call tries a host that refused, but does not wait for one that timed out', async () => {
  const host = new Host('box', ENTRY, Promise.resolve({}), () => {});
  function callFailingAfter(ms: number): Promise<number> {
    setTimeout(() => ssh.emit('close'), ms);
    return waitMs(host.reach());
  }
  expect(await callFailingAfter(100)).toBe(100);
  expect(await callFailingAfter(10_000)).toBe(10_000);
  expect(await callFailingAfter(10_000)).toBe(0);
  await expect(host.reach()).rejects.toThrow('box cannot be reached');
});

test('only the first search waits for a host that has fallen silent', async () => {
  const host = { name: 'box', lane: { call: () => new Promise(() => {}) } };
  const search = () => waitMs(searchWhole(host, { query: 'walrus' }));
  expect([await search(), await search()]).toEqual([1500, 0]);
});

test('a flood of events is slowed down, and none of it is lost', async () => {
  const lane = new Link(new Ssh('box', ENTRY, {})).openLane('owner');
  const heard = vi.fn();
  lane.on('summaries.changed', heard);

  ssh.stdout.write(`${GREETING_WORD} {"protocol":${LINK_PROTOCOL},"version":"1"}\n`);
  const data = pack({ type: 'event', name: 'summaries.changed', payload: { id: 'one' } });
  for (let sent = 0; sent < 1500; sent++) {
    writeMessage(ssh.stdout, { type: 'bytes', stream: 1, data });
  }

  await vi.advanceTimersByTimeAsync(1000);
  expect(heard.mock.calls.length).toBeCloseTo(1000, -1);
  expect(ssh.stdout.readableLength).toBeGreaterThan(0);
  await vi.advanceTimersByTimeAsync(1000);
  expect(heard).toHaveBeenCalledTimes(1500);
});
