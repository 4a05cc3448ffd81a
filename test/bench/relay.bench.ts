// A call in which the server talks back, for each era of client and server, beside a direct one.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { StdioClient } from '../support/gateway';
import { type Bench, elapsedMs } from './harness';
import { type Note, type Tours, timeTours, type Way } from './tours';
import type { Workload } from './workload';

const ROUNDS = 15;
const ERAS = ['legacy', 'modern'] as const;
const DIRECT = 'direct stdio';
const META = { progressToken: 1, 'io.modelcontextprotocol/logLevel': 'info' };

const ANSWERS = {
  'elicitation/create': { action: 'accept', content: {} },
  'sampling/createMessage': { role: 'assistant', model: 'm', content: { type: 'text', text: 'A' } },
  'roots/list': { roots: [{ uri: 'file:///project' }] },
};

interface Route {
  name: string;
  serverEra: (typeof ERAS)[number];
  client: StdioClient;
  /** What the server's tool names begin with. */
  prefix: string;
  /** The questions that the client has answered. */
  asked: string[];
}

interface Caller {
  routes: Route[];
  note: Note;
}

/** A tour that calls one tool, and checks that what the server said reached the client. */
const calling =
  (tool: string, method: string) =>
  async ({ routes, note }: Caller) => {
    for (const { name, serverEra, client, prefix, asked } of routes) {
      // The gateway gives a legacy server no roots.
      if (tool === 'roots' && serverEra === 'legacy') continue;
      client.received.length = asked.length = 0;
      const ms = await elapsedMs(() => client.call(prefix + tool, {}, META));
      assert.ok(asked.includes(method) || client.heard(method).length > 0, `No ${method}: ${name}`);
      note(`${tool}, ${name}`, ms);
    }
  };

const TOURS: Tours<Caller> = {
  elicitation: calling('elicitation', 'elicitation/create'),
  sampling: calling('sampling', 'sampling/createMessage'),
  roots: calling('roots', 'roots/list'),
  progress: calling('progress', 'notifications/progress'),
  logging: calling('logging', 'notifications/message'),

  async cancellation({ routes, note }) {
    for (const { name, client, prefix } of routes) {
      client.received.length = 0;
      const { id } = client.start('tools/call', { name: `${prefix}hang`, _meta: META });
      await client.waitFor('notifications/progress');
      const ms = await elapsedMs(() => {
        client.notify('notifications/cancelled', { requestId: id });
        return client.call(`${prefix}cancelled`);
      });
      note(`cancellation, ${name}`, ms);
    }
  },
};

async function clients(
  { perch, bridges, prose, size }: Workload,
  note: Note,
): Promise<Way<Caller>> {
  const file = perch.write('said', prose.output(size.textBytes));
  const asked: string[] = [];
  const optionsFor = (era: Route['serverEra']) => ({
    era,
    capabilities: { elicitation: {}, sampling: {}, roots: {} },
    answer: ({ method }) => asked.push(method) && ANSWERS[method],
  });

  const routes: Route[] = [];
  for (const serverEra of ERAS) {
    const args = [join(import.meta.dirname, 'asking-server.mjs'), serverEra, file];
    await perch.cli('servers', 'add', serverEra, '--', process.execPath, ...args);
    const add = (way: string, client: StdioClient, prefix = '') =>
      routes.push({ name: `${serverEra} server: ${way}`, serverEra, client, prefix, asked });

    const direct = new StdioClient(spawn(process.execPath, args), optionsFor(serverEra));
    await direct.handshake();
    add(DIRECT, direct);
    for (const era of ERAS) {
      const client = await bridges.open(optionsFor(era));
      if (era === 'legacy') await client.request('logging/setLevel', { level: 'info' });
      add(`${era} client`, client, `${serverEra}__`);
    }
  }

  return {
    begin: async () => ({ routes, note }),
    close: async () => void (await Promise.all(routes.map(({ client }) => client.close()))),
  };
}

export default async function relay(bench: Bench): Promise<void> {
  const times = await timeTours(TOURS, clients, ROUNDS);
  for (const [step, measured] of times) {
    const [call, way] = step.split(': ');
    if (way === DIRECT) continue;
    for (const size of ['small', 'large']) {
      const floor = { name: DIRECT, value: times.get(`${call}: ${DIRECT}`)[size] };
      bench.report({ name: `${step}, ${size}`, unit: 'ms', measured: measured[size], floor });
    }
  }
}
