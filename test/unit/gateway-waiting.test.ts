import { Server } from '@modelcontextprotocol/server';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ANSWER_MS, HeldCalls } from '../../electron/gateway/front/held-calls';
import { HttpSessions } from '../../electron/gateway/http/sessions';
import { Callers } from '../../electron/mcp/callers';

const MINUTE_MS = 60_000;
const QUESTION = { method: 'elicitation/create', params: { message: 'Who?' } };

// What a session offers has no bearing on how long it lives.
vi.mock('../../electron/gateway/front/session', () => ({
  Session: function Session(_, { signal }) {
    this.untilEnd = (cleanUp) => signal.addEventListener('abort', cleanUp);
  },
}));
vi.mock('../../electron/gateway/front/server', () => ({
  createServer: () => new Server({ name: 'test', version: '1' }),
}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('a question that names no call', () => {
  const [ana, ben] = [{}, {}];

  function call(callers: Callers, caller: object, tool: string) {
    const stop = new AbortController();
    const ask = vi.fn(async () => ({ question: `answered in ${tool}` }));
    const request = { caller, tool, ask, signal: stop.signal, capabilities: { elicitation: {} } };
    callers.join(request);
    callers.start(request);
    return {
      ask,
      finish: () => callers.leave(request, true),
      cancel() {
        stop.abort();
        callers.leave(request, false);
      },
    };
  }

  test.for([
    ['both calls run on', () => vi.advanceTimersByTimeAsync(30_000)],
    ['both calls ask', ({ callers }) => callers.ask(QUESTION).catch(() => {})],
    ['one call is cancelled', ({ calls }) => calls[0].cancel()],
  ])('is refused, and shown to neither client, when %s', async ([, happen]) => {
    const callers = new Callers('shop');
    const calls = [call(callers, ana, 'buy'), call(callers, ben, 'sell')];
    const outcome = callers.ask(QUESTION).catch(({ code }) => code);
    await happen({ callers, calls });

    expect(await outcome).toBe('ambiguous_question');
    for (const { ask } of calls) expect(ask).not.toHaveBeenCalled();
  });

  test('is not put to another client, however long ago a call was cancelled', async () => {
    const reconnect = vi.fn();
    const callers = new Callers('shop', reconnect);
    call(callers, ana, 'buy').cancel();
    const again = call(callers, ana, 'buy');
    expect(await callers.ask(QUESTION)).toBe('answered in buy');
    again.finish();
    expect(reconnect).not.toHaveBeenCalled();

    await vi.advanceTimersByTimeAsync(600 * MINUTE_MS);
    call(callers, ben, 'sell');
    await expect(callers.ask(QUESTION)).rejects.toMatchObject({ code: 'ambiguous_question' });
    expect(reconnect).toHaveBeenCalledOnce();
  });

  test('is not held up by a cancelled call of a tool that has since finished unasked', async () => {
    const reconnect = vi.fn();
    const callers = new Callers('shop', reconnect);
    call(callers, ana, 'search').cancel();
    call(callers, ana, 'search').finish();

    call(callers, ben, 'sell');
    expect(await callers.ask(QUESTION)).toBe('answered in sell');
    expect(reconnect).not.toHaveBeenCalled();
  });

  test('outlives another call of the same client', async () => {
    const callers = new Callers('shop');
    call(callers, ana, 'buy');
    const quick = call(callers, ana, 'search');
    quick.ask.mockImplementation(async () => {
      quick.finish();
      throw new Error('The call has ended.');
    });
    expect(await callers.ask(QUESTION)).toBe('answered in buy');
    expect(quick.ask).toHaveBeenCalledOnce();
  });
});

test('a held call is cancelled when nobody answers, or when too many wait', async () => {
  const held = new HeldCalls();
  const request = (state?: string) => ({
    mcpReq: { signal: new AbortController().signal, requestState: () => state, inputResponses: {} },
  });
  async function hold() {
    let signal: AbortSignal;
    const { requestState } = await held.run(request(), 'buy', (call) => {
      signal = call.stop.signal;
      return call.ask({ user: QUESTION }).then(() => 'bought');
    });
    return { signal, answer: () => held.run(request(requestState), 'buy', vi.fn()) };
  }

  const [answered, ignored] = [await hold(), await hold()];
  await vi.advanceTimersByTimeAsync(ANSWER_MS - 1);
  expect(await answered.answer()).toBe('bought');
  await vi.advanceTimersByTimeAsync(1);
  expect([answered.signal.aborted, ignored.signal.aborted]).toEqual([false, true]);
  await expect(ignored.answer()).rejects.toThrow('expired requestState');

  const many = [];
  while (many.length <= 100) many.push(await hold());
  expect(many.filter(({ signal }) => signal.aborted)).toEqual([many[0]]);
});

test('an HTTP session ends after an idle hour, and not while a request of its is open', async () => {
  const sessions = new HttpSessions({});
  function post(message: object, id?: string, ended = AbortSignal.abort()) {
    const accept = 'application/json, text/event-stream';
    const headers = { accept, 'content-type': 'application/json' };
    if (id) headers['mcp-session-id'] = id;
    const request = new Request('http://127.0.0.1/mcp', { method: 'POST', headers });
    return sessions.serveLegacy(request, { jsonrpc: '2.0', ...message }, ended);
  }
  async function open() {
    const clientInfo = { name: 'a', version: '1' };
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
    return (await post({ id: 1, method: 'initialize', params })).headers.get('mcp-session-id');
  }
  const notice = { method: 'notifications/initialized' };
  const statusOf = async (id: string) => (await post(notice, id)).status;

  const [idle, listening] = [await open(), await open()];
  const stream = new AbortController();
  await post(notice, listening, stream.signal);
  await vi.advanceTimersByTimeAsync(61 * MINUTE_MS);
  expect([await statusOf(idle), await statusOf(listening)]).toEqual([404, 202]);

  stream.abort();
  await vi.advanceTimersByTimeAsync(59 * MINUTE_MS);
  expect(await statusOf(listening)).toBe(202);
  await vi.advanceTimersByTimeAsync(61 * MINUTE_MS);
  expect(await statusOf(listening)).toBe(404);
});
