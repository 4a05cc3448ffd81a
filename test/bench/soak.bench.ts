// A day's use, over and over, in one core and one daemon. `--long` makes more rounds of it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { poll } from '../../electron/core/poll';
import { viewTerminal } from '../../preload/contract/terminal-view';
import { Bridges, configure, local } from '../support/gateway';
import { TEST_SERVER } from '../support/mcp';
import { Perch } from '../support/perch';
import { TestTerminal } from '../support/terminal';
import { claude, jsonl } from '../support/transcripts';
import { type Bench, median } from './harness';

/** V8 takes over a hundred to settle on a size for its heap. */
const ROUNDS = 400;
const LONG_ROUNDS = 1000;
const SESSION = '5d0c1f2e-7b3a-4c58-9e61-0a4f8d2b6c37';

export default async function soak(bench: Bench): Promise<void> {
  const rounds = bench.flags.includes('--long') ? LONG_ROUNDS : ROUNDS;
  const perch = new Perch();
  configure(perch, { workbench: true, servers: { test: local(TEST_SERVER) } });
  const transcript = perch.write(claude.path(SESSION), jsonl(claude.prompt('Begin')));

  try {
    await perch.cli('sessions', 'new', 'shell');
    const pids = await perch.json('status');
    const samples: Record<string, Held[]> = { core: [], daemon: [] };
    for (let round = 0; round < rounds; round++) {
      await Promise.all([useSessions(perch, transcript, round), useTools(perch)]);
      for (const name of Object.keys(samples)) samples[name].push(heldBy(pids[name].pid));
    }

    for (const [name, held] of Object.entries(samples)) {
      // The first quarter is for loading code and filling caches.
      const quarter = (which: number) =>
        held.slice((which * rounds) / 4, ((which + 1) * rounds) / 4);
      for (const unit of ['MiB', 'descriptors'] as const) {
        const [early, late] = [1, 3].map((which) => median(quarter(which).map((one) => one[unit])));
        bench.report({
          name: `The ${name}'s ${unit === 'MiB' ? 'memory' : unit}, last quarter of ${rounds} rounds`,
          unit,
          measured: late,
          floor: { name: 'the second quarter', value: early },
          target: 1.1,
        });
      }
    }
  } finally {
    await perch.dispose();
  }
}

/** A window connects, runs a shell, reads and searches a conversation that has grown, and closes. */
async function useSessions(perch: Perch, transcript: string, round: number): Promise<void> {
  const core = await perch.connect();
  core.on('sessions.changed', () => {});

  const shell = await core.call('terminals.openShell', { sessionId: await shellSession(core) });
  const screen = new TestTerminal();
  const view = viewTerminal(core, shell.id, { cols: 100, rows: 30 }, screen);
  await view.attached;
  view.input(Buffer.from('seq 20000\r'));
  assert.ok(await poll(() => screen.lines().includes('20000'), 60_000));
  await core.call('terminals.close', { id: shell.id });

  fs.appendFileSync(transcript, jsonl(claude.prompt(`Step ${round}.`), claude.reply('Done.')));
  const { hits } = await core.call('history.search', { query: `Step ${round}.`, wait: true });
  assert.equal(hits.length, 1);
  await core.call('history.page', { id: SESSION });
  await core.call('sessions.rename', { id: SESSION, name: `Round ${round}` });
  core.close();
}

async function shellSession(core): Promise<string> {
  const { sessions } = await core.call('sessions.list');
  return sessions.find(({ provider }) => provider === 'shell').id;
}

/** An AI client connects, calls a server, runs a cell, and leaves. */
async function useTools(perch: Perch): Promise<void> {
  const client = await new Bridges(perch).open();
  await client.toolNames();
  for (let call = 0; call < 50; call++) await client.text('test__echo', { text: 'x'.repeat(2000) });
  assert.equal(await client.text('send', { python: '6 * 7' }), '42\n');
  await client.close();
}

type Held = ReturnType<typeof heldBy>;

function heldBy(pid: number) {
  const [, kibibytes] = /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));
  return { MiB: Number(kibibytes) / 1024, descriptors: fs.readdirSync(`/proc/${pid}/fd`).length };
}
