// --no-scale leaves out the run with 50 clients.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Bridges, configure, local, StdioClient } from '../support/gateway';
import { EVERYTHING, Outside } from '../support/mcp';
import { CLI, fromSetUp, Perch } from '../support/perch';
import { type Bench, elapsedMs, median, percentile, type Row, sideBySide } from './harness';

const SCALE = { clients: 50, servers: 10, tools: 1000, calls: 100_000, readings: 10 };
const NODE = process.execPath;

export default async function gateway(bench: Bench): Promise<void> {
  const parts = bench.flags.includes('--no-scale') ? [besidePeers] : [besidePeers, atScale];
  for (const part of parts) {
    const perch = new Perch();
    const outside = new Outside(perch);
    try {
      await part(bench, perch, outside);
    } finally {
      await outside.dispose();
      await perch.dispose();
    }
  }
}

function residentMib(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

async function besidePeers(bench: Bench, perch: Perch, outside: Outside): Promise<void> {
  configure(perch, { servers: { all: local(EVERYTHING) } });
  const [command, ...args] = EVERYTHING;
  const mcpServers = { all: { command, args, lifecycle: 'keep-alive' } };
  const MCPORTER_CONFIG = perch.write('mcporter.json', JSON.stringify({ mcpServers, imports: [] }));
  const options = { env: { ...perch.env, MCPORTER_CONFIG } };

  const run = ([program, ...words]: string[]) => promisify(execFile)(program, words, options);
  async function open([program, ...words]: string[]) {
    const client = new StdioClient(spawn(program, words, options));
    outside.onDispose(() => client.child.kill('SIGKILL'));
    await client.handshake();
    const echo = (await client.toolNames()).find((name) => /(^|__)echo$/.test(name));
    return { client, echo };
  }

  const peers = fromSetUp('PERCH_TEST_PEERS');
  const mcporter = [NODE, join(peers, 'mcporter/dist/cli.js')];
  const { url } = await outside.everything('streamableHttp');
  const bridges = {
    Perch: [NODE, CLI, 'bridge'],
    'mcp-remote': [NODE, join(peers, 'mcp-remote/dist/proxy.js'), url],
    mcporter: [...mcporter, 'serve', '--stdio'],
  };
  outside.onDispose(() => run([...mcporter, 'daemon', 'stop']));
  await run([...mcporter, 'daemon', 'start']);

  const empty = perch.write('empty.cjs', '');
  const idle = perch.write('idle.cjs', 'process.stdout.write("up"); process.stdin.resume();');
  const emptyStart = () => elapsedMs(() => run([NODE, empty]));
  const report = (work: string, who: string, row: Omit<Row, 'name'>) =>
    bench.report({
      ...row,
      name: `${work}: ${who}`,
      target: who === 'Perch' ? row.target : undefined,
    });

  async function toFirstList(words: string[]): Promise<number> {
    const started = performance.now();
    const { client } = await open(words);
    const ms = performance.now() - started;
    client.child.kill('SIGKILL');
    await client.exited;
    return ms;
  }

  const direct = await open(EVERYTHING);
  for (const [who, words] of Object.entries(bridges)) {
    // The first may start a core or a daemon, and the targets are for when that is up.
    await toFirstList(words);
    const start = await sideBySide(who === 'Perch' ? 15 : 5, {
      own: () => toFirstList(words),
      floor: emptyStart,
    });
    const floor = { name: 'empty start', value: start.floor };
    report('Start to first tools/list', who, { unit: 'ms', measured: start.own, floor, target: 2 });

    const { client, echo } = await open(words);
    const script = spawn(NODE, [idle], options);
    await once(script.stdout, 'data');
    const measured = residentMib(client.child.pid) - residentMib(script.pid);
    script.kill();
    report('Memory over an empty script', who, { unit: 'MiB', measured, target: 10 });

    for (const [size, message, rounds] of [
      ['p50', 'hello', who === 'Perch' ? 3000 : 300],
      ['1 MB', 'x'.repeat(1e6), who === 'Perch' ? 15 : 0],
    ] as const) {
      if (rounds === 0) continue;
      const call = await sideBySide(rounds, {
        own: () => elapsedMs(() => client.call(echo, { message })),
        floor: () => elapsedMs(() => direct.client.call('echo', { message })),
      });
      const floor = { name: 'direct stdio', value: call.floor };
      report(`Tool call, ${size}`, who, { unit: 'ms', measured: call.own, floor, target: 8 });
    }
    client.child.kill('SIGKILL');
  }

  const commands = {
    Perch: [NODE, CLI, 'run', 'all/echo', '--args', '{"message":"hello"}'],
    mcporter: [...mcporter, 'call', 'all.echo', 'message=hello'],
  };
  for (const [who, words] of Object.entries(commands)) {
    const times = await sideBySide(who === 'Perch' ? 15 : 5, {
      own: () => elapsedMs(() => run(words)),
      floor: emptyStart,
    });
    const floor = { name: 'empty start', value: times.floor };
    report('One call from a shell', who, { unit: 'ms', measured: times.own, floor, target: 2 });
  }

  const cold = await sideBySide(5, {
    async own() {
      await perch.cli('quit');
      return toFirstList(bridges.Perch);
    },
  });
  report('Start to first tools/list, no core', 'Perch', {
    unit: 'ms',
    measured: cold.own,
    target: 1000,
  });
}

async function atScale(bench: Bench, perch: Perch, outside: Outside): Promise<void> {
  const each = SCALE.tools / SCALE.servers;
  const server = local([NODE, join(import.meta.dirname, 'gateway-scale.mjs'), String(each)]);
  const names = Array.from({ length: SCALE.servers }, (_, index) => `server${index}`);
  configure(perch, { servers: Object.fromEntries(names.map((name) => [name, server])) });

  const bridges = new Bridges(perch);
  outside.onDispose(() => bridges.dispose());
  const clients: StdioClient[] = [];
  const listMs: number[] = [];
  let tools: string[];
  while (clients.length < SCALE.clients) {
    const client = await bridges.open({ name: `client${clients.length}` });
    listMs.push(await elapsedMs(async () => (tools = await client.toolNames())));
    clients.push(client);
  }
  if (tools.length < SCALE.tools) throw new Error(`Only ${tools.length} tools were listed`);
  bench.report({ name: 'List 1,000 tools', unit: 'ms', measured: median(listMs) });

  const offered = tools.filter((name) => name.includes('__'));
  const { core } = await perch.json('status');
  const readings: { core: number; bridge: number }[] = [];
  const callMs: number[] = [];
  let made = 0;
  async function callUntil(client: StdioClient, total: number): Promise<void> {
    while (made < total) {
      const text = String(made++);
      const started = performance.now();
      const answer = await client.text(offered[made % offered.length], { text });
      callMs.push(performance.now() - started);
      if (answer !== text) throw new Error(`Call ${text} was answered with ${answer}`);
    }
  }
  const totalMs = await elapsedMs(async () => {
    for (let part = 1; part <= SCALE.readings; part++) {
      const total = (SCALE.calls * part) / SCALE.readings;
      await Promise.all(clients.map((client) => callUntil(client, total)));
      const bridge = median(clients.map(({ child }) => residentMib(child.pid)));
      readings.push({ core: residentMib(core.pid), bridge });
    }
  });

  const load = '50 clients at once, 100,000 calls';
  bench.report({ name: `${load}: per call`, unit: 'ms', measured: totalMs / SCALE.calls });
  bench.report({ name: `${load}: p95 wait`, unit: 'ms', measured: percentile(callMs, 0.95) });
  for (const part of ['core', 'bridge'] as const) {
    // The heap rises and falls with each collection, so halves are compared and not two moments.
    const series = readings.map((reading) => reading[part]);
    console.error(`  ${part}, MiB: ${series.map(Math.round).join(' ')}`);
    const [early, late] = [series.slice(0, SCALE.readings / 2), series.slice(SCALE.readings / 2)];
    bench.report({
      name: `${load}: ${part}'s peak memory, second half`,
      unit: 'MiB',
      measured: Math.max(...late),
      floor: { name: 'first half', value: Math.max(...early) },
      target: 1.1,
    });
  }
}
