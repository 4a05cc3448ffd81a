import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { poll } from '../../electron/core/poll';
import { fromSetUp, isAlive } from '../support/perch';
import { pair, serve } from '../support/web';
import { GIVE_UP_MS, type Tours } from './tours';

/** Runs `perch WORDS ARGS`, in a row named by the words, and gives what it printed. */
export interface Run {
  (words: string, ...args: string[]): Promise<string>;
  /** With a line on its standard input. */
  fed(words: string, line: string): Promise<void>;
  /** In a terminal, where `line` is typed at the first text that matches `question`. */
  answering(words: string, question: RegExp, line: string): Promise<void>;
  /** For a command that goes on running: until its first line, and then it is interrupted. */
  started(words: string): Promise<void>;
}

/** A tour of commands that need nothing of each other's output. */
const each =
  (...commands: string[]) =>
  async (perch: Run) => {
    for (const words of commands) await perch(words);
  };

export const COMMAND_TOURS: Tours<Run> = {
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
    const count = await work.archive();
    await perch('prune-archived --all --dry-run');
    await perch.answering('prune-archived --all', /to go on/, `DELETE ${count} ARCHIVED SESSIONS`);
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
    const { id, name } = await work.unlanded();
    for (const verb of ['diff --stat', 'diff', 'commit -m Edits', 'pr', 'merge']) {
      await perch(`sessions ${verb}`, id);
    }
    await perch('worktrees list');
    await perch('worktrees remove', name);

    const empty = JSON.parse(await perch('sessions new shell --json --worktree empty'));
    await work.core.call('sessions.stop', { id: empty.id });
    await work.perch.cli('worktrees', 'remove', 'empty');
  },

  async interrupted(perch, work) {
    const id = await work.agent();
    process.kill((await work.perch.json('status')).daemon.pid, 'SIGKILL');
    await poll(async () => !(await work.core.call('sessions.get', { id })).running, GIVE_UP_MS);
    assert.ok((await perch('sessions resume --interrupted --json')).includes(id));
    await work.core.call('sessions.stop', { id });
  },

  async servers(perch, work) {
    await perch('servers add added --', ...work.server);
    await each('servers list', 'servers log main', 'servers remove added')(perch);
    await each('servers import --dry-run', 'servers import notes')(perch);
    await work.perch.cli('servers', 'remove', 'notes');
  },

  async secrets(perch, work) {
    const add = ['servers', 'add', 'keyed', '--env', 'API_KEY', '--', ...work.server];
    await work.perch.run(add, { input: 'first\n' });
    await perch.fed('servers secrets keyed API_KEY', 'second');
    await perch('register --client-id-url', 'https://perch.example.test/client.json');
    await perch.fed('secrets use file', 'a passphrase');
    await work.restartCore();
    await perch.fed('secrets unlock', 'a passphrase');
    await perch('secrets use keychain');
    await work.perch.cli('servers', 'remove', 'keyed');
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
    'cli-setup --claude',
    'cli-setup --claude --remove',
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
    'preset url safe',
    'preset delete safe',
  ),

  async controls(perch, work) {
    await work.fillFeed();
    await perch('file', work.server.at(-1));
    await each('file --clear', 'mode', 'switch off main/item_1', 'switch on main/item_1')(perch);
    await work.withApproval((id) => perch('approvals allow', id));
    await work.withApproval((id) => perch('approvals deny', id));
    await each('approvals list', 'feed -n 100', 'token show', 'token path', 'token rotate')(perch);
    await perch.started('feed --follow');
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
    await each('sessions search timeout', 'hosts retry build', 'hosts remove build')(perch);
  },

  async web(perch, work) {
    await perch.started('web --port 0');
    const web = await serve(work.perch);
    try {
      await pair((await work.core.call('web.invite')).link);
      const [{ id }] = (await work.core.call('web.status')).devices;
      await perch('web revoke', id);
    } finally {
      await web.stop();
    }
  },

  async app(perch, work) {
    work.perch.env.ELECTRON_OVERRIDE_DIST_PATH = dirname(fromSetUp('PERCH_TEST_ELECTRON'));
    await each('open', 'quick')(perch);
    const { core } = await work.perch.json('status');
    await perch('quit');
    await poll(() => !isAlive(core.pid), GIVE_UP_MS);
    work.core = await work.perch.connect();
  },
};
