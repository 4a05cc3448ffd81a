// Each command of the CLI, from the start of its process to its exit, with the core running.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Bench, elapsedMs } from './harness';
import { type Note, type Tours, timeTours, type Way } from './tours';
import type { Workload } from './workload';

const EMPTY = 'empty start';

/** Runs `perch WORDS ARGS`, in a row named by the words, and gives what it printed. */
type Run = (words: string, ...args: string[]) => Promise<string>;

/** A tour of commands that need nothing of each other's output. */
const each =
  (...commands: string[]) =>
  async (perch: Run) => {
    for (const words of commands) await perch(words);
  };

const TOURS: Tours<Run> = {
  basics: each('--help', 'status', 'doctor', 'completion bash', 'web devices'),

  async history(perch, { corpus, prose }) {
    const [{ id, word }] = corpus.sessions;
    await each('sessions list', 'sessions list --all --json', 'sessions alerts')(perch);
    assert.match(await perch('sessions search', word), new RegExp(word));
    await each('sessions search the', 'usage', 'usage --days 7 --by project')(perch);
    await perch('sessions rename', id.slice(0, 8), prose.word());
    for (const verb of ['explain', 'archive', 'restore']) await perch(`sessions ${verb}`, id);
  },

  async cleaning(perch, work) {
    await work.archive();
    await perch('prune-archived --all --dry-run');
  },

  async agent(perch) {
    const { id } = JSON.parse(await perch('sessions new claude --json'));
    await perch('sessions send', id, 'Try it [[run touch file]]');
    await perch('sessions wait --status waiting', id);
    await perch('sessions screen', id);
    await perch('sessions answer', id, '1');
    await perch('sessions wait --status idle', id);
    for (const verb of ['summarize', 'stop', 'resume', 'stop']) await perch(`sessions ${verb}`, id);
  },

  async worktrees(perch, work) {
    const { id, work: repo } = await work.worktree();
    await perch('sessions diff --stat', id);
    await perch('sessions diff', id);

    const landed = JSON.parse(await perch('sessions new shell --json --worktree landed'));
    const { cwd } = await work.core.call('sessions.get', { id: landed.id });
    repo.at(cwd).write({ 'notes.md': work.prose.sentences(3) });
    await perch('sessions commit -m Notes', landed.id);
    await perch('sessions merge', landed.id);
    await work.core.call('sessions.stop', { id: landed.id });
    await each('worktrees list', 'worktrees remove landed')(perch);
  },

  async servers(perch, { server }) {
    await perch('servers add added --', ...server);
    await each('servers list', 'servers log main', 'servers remove added')(perch);
    await perch('servers import --dry-run');
  },

  async 'sign-in'(perch, work) {
    await work.perch.cli('servers', 'add', 'wiki', await work.protectedUrl());
    await each('servers login wiki', 'connect wiki', 'servers logout wiki', 'forget wiki')(perch);
    await work.perch.cli('servers', 'remove', 'wiki');
  },

  async config(perch, work) {
    await each('config init', 'config trust', 'config resolve')(perch);
    rmSync(join(work.perch.project, '.perch'), { recursive: true });
  },

  explorer: each(
    'tools list main',
    'tools call main item_1 --args {}',
    'resources list main',
    'resources read main main://item_1',
    'prompts list main',
    'prompts get main item_1 --args {}',
  ),

  'cli-mode': each(
    'instructions',
    'inspect',
    'inspect main',
    'inspect main/item_1',
    'inspect --search timeout',
    'run main/item_1',
    'cli-setup --claude --dry-run',
  ),

  selection: each(
    'tags add main live',
    'tags list',
    'tags test work+!live',
    'tags remove main live',
    'preset create safe --filter work',
    'preset edit safe --filter work,live',
    'preset list',
    'preset show safe',
    'preset test safe',
    'preset delete safe',
  ),

  async controls(perch, work) {
    await work.fillFeed();
    await perch('file', work.server.at(-1));
    await each('file --clear', 'mode', 'switch off main/item_1', 'switch on main/item_1')(perch);
    await work.withApproval((id) => perch('approvals allow', id));
    await each('approvals list', 'feed -n 100', 'token show', 'token rotate')(perch);
  },

  clients: each(
    'configure-client cursor --dry-run',
    'configure-client cursor',
    'clients',
    'clients --verify',
    'configure-client cursor --remove',
    'mcp-config --client all --json',
  ),

  workbench: each('warmup -c languages=[sql]', 'sandbox -- true'),

  async hosts(perch, work) {
    await work.host();
    await each('hosts add build', 'hosts list', 'sessions list --all')(perch);
    await each('sessions search timeout', 'hosts remove build')(perch);
  },
};

async function commandLine({ perch }: Workload, note: Note): Promise<Way<Run>> {
  const script = perch.write('empty.cjs', '');

  async function run(words: string, ...args: string[]): Promise<string> {
    const start = performance.now();
    const printed = await perch.cli(...words.split(' '), ...args);
    note(words, performance.now() - start);
    return printed;
  }

  return {
    async begin() {
      note(EMPTY, await elapsedMs(() => perch.run([], { script })));
      return run;
    },
  };
}

export default async function commands(bench: Bench): Promise<void> {
  const times = await timeTours(TOURS, commandLine);
  const empty = { name: EMPTY, value: times.get(EMPTY).small };
  times.delete(EMPTY);

  for (const [words, { small, large }] of times) {
    const floor = { name: 'small', value: small };
    bench.report({ name: `perch ${words}, small`, unit: 'ms', measured: small, floor: empty });
    bench.report({ name: `perch ${words}, large`, unit: 'ms', measured: large, floor });
  }
}
