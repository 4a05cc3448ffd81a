// Each MCP method through the bridge, `perch serve` and HTTP, beside the server's own answer.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { StdioClient } from '../support/gateway';
import { type Bench, elapsedMs } from './harness';
import { type Note, type Tours, timeTours, type Way } from './tours';
import type { Workload } from './workload';

const ROUNDS = 25;
const DIRECT = 'direct stdio';
const MODERN = 'bridge, 2026-07-28';
const LEGACY_ONLY = /^ping|subscribe$/;

type Client = Pick<StdioClient, 'request'>;

interface Caller {
  /** `params` is given what the names of the server `main` begin with. */
  ask(method: string, params?: (prefix: string) => object): Promise<void>;
  /** Calls one of Perch's own tools, which no server has. */
  own(name: string, args: object): Promise<void>;
  /** HTTP clients have no workbench. */
  send(language: string, code: string): Promise<void>;
}

const named = (prefix: string) => ({ name: `${prefix}item_9`, arguments: {} });
const located = () => ({ uri: 'main://item_9' });

const TOURS: Tours<Caller> = {
  async tools({ ask }) {
    await ask('ping');
    await ask('tools/list');
    await ask('tools/call', named);
  },

  async resources({ ask }) {
    await ask('resources/list');
    await ask('resources/templates/list');
    for (const verb of ['read', 'subscribe', 'unsubscribe'])
      await ask(`resources/${verb}`, located);
  },

  async prompts({ ask }) {
    await ask('prompts/list');
    await ask('prompts/get', named);
    await ask('completion/complete', (prefix) => ({
      ref: { type: 'ref/prompt', name: named(prefix).name },
      argument: { name: 'query', value: 'o' },
    }));
  },

  async lazy({ own }, { prose }) {
    const tool = { server: 'main', toolName: 'item_9' };
    await own('tool_list', { pattern: prose.word() });
    await own('tool_schema', tool);
    await own('tool_invoke', tool);
  },

  async send({ send }, { size }) {
    const rows = size.textBytes / 100;
    await send('python', `for row in range(${rows}): print('x' * 99)`);
    await send('r', `writeLines(rep(strrep('x', 99), ${rows}))`);
    await send('sql', `SELECT repeat('x', 99) FROM range(${rows})`);
  },
};

/** A legacy client with no SDK, on one connection. */
async function overHttp(url: string, token: string): Promise<Client> {
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  let lastId = 0;

  async function post(message: object): Promise<string> {
    const sent = http.request(url, { method: 'POST', headers });
    const [response] = await once(
      sent.end(JSON.stringify({ jsonrpc: '2.0', ...message })),
      'response',
    );
    headers['mcp-session-id'] ??= response.headers['mcp-session-id'];
    return text(response);
  }

  async function request(method: string, params = {}) {
    const body = await post({ id: ++lastId, method, params });
    const { result, error } = JSON.parse(body.split(/^data: /m).at(-1));
    if (error) throw new Error(error.message);
    return result;
  }

  const clientInfo = { name: 'bench', version: '1' };
  await request('initialize', { protocolVersion: '2025-11-25', clientInfo, capabilities: {} });
  await post({ method: 'notifications/initialized' });
  return { request };
}

async function clients({ perch, bridges, server }: Workload, note: Note): Promise<Way<Caller>> {
  const { url, token } = await perch.json('token', 'show');
  const direct = new StdioClient(spawn(server[0], server.slice(1)));
  const plain = {
    bridge: await bridges.open(),
    serve: await bridges.open({ args: ['serve'] }),
    HTTP: await overHttp(url, token),
    [MODERN]: await bridges.open({ era: 'modern' }),
  };
  const lazy = {
    bridge: await bridges.open({ args: ['bridge', '--lazy'] }),
    serve: await bridges.open({ args: ['serve', '--lazy'] }),
    HTTP: await overHttp(`${url}?lazy`, token),
  };

  async function time(step: string, client: Client, method: string, params?: object) {
    const ms = await elapsedMs(async () => {
      const { isError, content } = await client.request(method, params);
      assert.ok(!isError, content?.[0].text);
    });
    note(step, ms);
  }

  const caller: Caller = {
    async ask(method, params) {
      await time(`${method}: ${DIRECT}`, direct, method, params?.(''));
      for (const [way, client] of Object.entries(plain)) {
        if (client === plain[MODERN] && LEGACY_ONLY.test(method)) continue;
        await time(`${method}: ${way}`, client, method, params?.('main__'));
      }
    },
    async own(name, args) {
      for (const [way, client] of Object.entries(lazy)) {
        await time(`${name}: ${way}`, client, 'tools/call', { name, arguments: args });
      }
    },
    async send(language, code) {
      const params = { name: 'send', arguments: { [language]: code } };
      for (const way of ['bridge', 'serve']) {
        await time(`send, ${language}: ${way}`, plain[way], 'tools/call', params);
      }
    },
  };
  return { begin: async () => caller, close: async () => void (await direct.close()) };
}

export default async function methods(bench: Bench): Promise<void> {
  const times = await timeTours(TOURS, clients, ROUNDS);
  for (const [step, measured] of times) {
    const [method, way] = step.split(': ');
    if (way === DIRECT) continue;

    const direct = times.get(`${method}: ${DIRECT}`);
    for (const size of ['small', 'large']) {
      const floor = direct
        ? { name: DIRECT, value: direct[size] }
        : { name: 'small', value: measured.small };
      const isItsOwnFloor = !direct && size === 'small';
      if (!isItsOwnFloor) {
        bench.report({ name: `${step}, ${size}`, unit: 'ms', measured: measured[size], floor });
      }
    }
  }
}
