// One user's machine with something in every feature, made from the seed. Each part is set up when a
// tour first asks for it.
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { poll } from '../../electron/core/poll';
import type { CoreClient } from '../../preload/contract';
import { installAgents } from '../support/agents';
import { Bridges, configure, local } from '../support/gateway';
import { Repo } from '../support/git';
import { Outside } from '../support/mcp';
import type { MockModel } from '../support/mock-model';
import { Perch } from '../support/perch';
import { Sshd } from '../support/sshd';
import { claude, jsonl } from '../support/transcripts';
import { freePort } from '../support/web';
import { type Corpus, loadCorpus } from './corpus';
import { Prose } from './corpus-prose';

export const SIZES = {
  small: { sessions: 20, servers: 2, items: 10, textBytes: 1000, files: 10, calls: 10 },
  large: { sessions: 2000, servers: 10, items: 1000, textBytes: 1e6, files: 1000, calls: 1000 },
};

type Size = typeof SIZES.small;

const APPROVAL_WAIT_MS = 10_000;
const ITEMS_OF_OTHER_SERVERS = 10;

export class Workload {
  readonly perch = new Perch();
  readonly prose = new Prose();
  readonly bridges = new Bridges(this.perch);
  private readonly outside = new Outside(this.perch);
  /** The command of the server `main`, whose items are `item_0` and so on. */
  readonly server: string[];
  readonly corpus: Corpus;
  core: CoreClient;
  private model: MockModel;
  private worktreeCount = 0;
  private readonly parts = new Map<string, Promise<unknown>>();
  private readonly endings: (() => Promise<void>)[] = [];

  constructor(readonly size: Size) {
    this.corpus = loadCorpus(size.sessions);
    this.server = this.writeServer('main', size.items);
  }

  async start(): Promise<void> {
    const { perch, size, prose } = this;
    this.linkHistory(perch);
    this.model = await installAgents(perch);

    const servers = { main: local(this.server, { tags: ['work'] }) };
    for (let number = 1; number < size.servers; number++) {
      servers[`other${number}`] = local(this.writeServer(`other${number}`, ITEMS_OF_OTHER_SERVERS));
    }
    configure(perch, { workbench: true, servers, gateway: { http: true, port: await freePort() } });

    const mcpServers = { notes: local(this.writeServer('notes', ITEMS_OF_OTHER_SERVERS)) };
    const notes = prose.output(size.textBytes).split('\n');
    perch.write('.cursor/mcp.json', JSON.stringify({ mcpServers, notes }, null, 2));

    await perch.cli('sessions', 'search', 'anything');
    await perch.cli('inspect');
    this.core = await perch.connect();
  }

  async restartCore(): Promise<void> {
    await this.perch.cli('quit');
    this.core = await this.perch.connect();
  }

  /** Starts Claude Code, and gives its id once it has had a turn. */
  async agent(): Promise<string> {
    const start = { provider: 'claude' as const, cwd: this.perch.project, prompt: 'Begin' };
    const { id } = await this.core.call('sessions.new', start);
    await this.perch.cli('sessions', 'wait', id, '--status', 'idle');
    return id;
  }

  /** A shell that has printed much. */
  async shell(): Promise<string> {
    const log = this.perch.write('log', this.prose.output(this.size.textBytes));
    const options = { args: ['-c', `cat ${log}; exec bash --norc`] };
    const start = { provider: 'shell' as const, cwd: this.perch.project, options };
    return (await this.core.call('sessions.new', start)).id;
  }

  /** A new worktree, with every file changed, and a finished session in it. */
  async unlanded(): Promise<{ id: string; name: string }> {
    const { core } = this;
    const { main, files } = await this.repository();
    const name = `edits-${++this.worktreeCount}`;
    const shell = await core.call('sessions.new', {
      provider: 'shell',
      cwd: main.path,
      worktree: { name },
    });
    const work = main.at((await core.call('sessions.get', { id: shell.id })).cwd);
    await core.call('terminals.close', { id: shell.terminalId });
    work.write(Object.fromEntries(files.map((file) => [file, `// ${name}\n${work.read(file)}`])));

    const id = this.writeSession(this.size.sessions + this.worktreeCount, work.path);
    await core.call('sessions.list', { wait: true });
    return { id, name };
  }

  /** Adds a quarter as many sessions again, archived, or puts them back. Gives their number. */
  async archive(): Promise<number> {
    const ids = Array.from({ length: this.size.sessions / 4 }, (_, number) =>
      this.writeSession(number + 1, this.perch.project),
    );
    await this.core.call('sessions.list', { wait: true });
    for (const id of ids) await this.core.call('sessions.archive', { id, archived: true });
    await this.perch.cli('sessions', 'search', 'anything');
    return ids.length;
  }

  fillFeed(): Promise<void> {
    return this.once('feed', async () => {
      const client = await this.bridges.open();
      for (let call = 0; call < this.size.calls; call++) await client.call('other1__item_0');
    });
  }

  /** Makes a tool call that waits for the user, until `answer` has dealt with it. */
  async withApproval(answer: (id: string) => Promise<unknown>): Promise<void> {
    const { core } = this;
    const client = await this.bridges.open();
    await core.call('controls.setMode', { mode: 'ask', from: 'CLI' });
    const first = async () => (await core.call('approvals.list'))[0]?.id;
    try {
      const call = client.call('main__item_1', { query: this.prose.word() });
      await Promise.all([call, poll(first, APPROVAL_WAIT_MS).then(answer)]);
    } finally {
      await core.call('controls.setMode', { mode: 'allow', from: 'CLI' });
    }
  }

  /** The URL of a server that wants a sign-in. */
  protectedUrl(): Promise<string> {
    return this.once('protected', async () => {
      const { ProtectedServer } = await import('../support/oauth');
      return (await ProtectedServer.start(this.outside)).url;
    });
  }

  /** Another machine with as long a history, which `ssh build` reaches. */
  host(): Promise<void> {
    return this.once('host', async () => {
      const there = new Perch();
      this.linkHistory(there);
      const sshd = await new Sshd(there).start();
      this.endings.push(() => sshd.stop().then(() => there.dispose()));
      sshd.introduce(this.perch, 'build');
      await there.cli('sessions', 'search', 'anything');
    });
  }

  async dispose(): Promise<void> {
    await this.bridges.dispose();
    await this.outside.dispose();
    await this.perch.dispose();
    this.model?.stop();
    for (const end of this.endings) await end();
  }

  /** Its remote is a folder, and its `gh` answers at once. */
  private repository(): Promise<{ main: Repo; files: string[] }> {
    return this.once('repository', async () => {
      const { perch, size, prose } = this;
      const files = Array.from({ length: size.files }, (_, at) => `src/${at % 20}/file-${at}.ts`);
      const contents = files.map((file) => [file, prose.output(prose.spread(4000, 0.8))]);
      const main = Repo.create(perch.project, perch.env, Object.fromEntries(contents));
      const remote = join(perch.home, 'remote.git');
      main.git('clone', '--bare', '.', remote);
      main.git('remote', 'add', 'origin', remote);
      perch.write('bin/gh', '#!/bin/sh\necho https://forge.example.test/shop/pull/1\n', 0o755);
      return { main, files };
    });
  }

  private once<Part>(name: string, make: () => Promise<Part>): Promise<Part> {
    if (!this.parts.has(name)) this.parts.set(name, make());
    return this.parts.get(name) as Promise<Part>;
  }

  /** Hard links, so that a tour can add and delete sessions. TMPDIR must be on the cache's disk. */
  private linkHistory({ home }: Perch): void {
    for (const { file } of this.corpus.sessions) {
      const link = join(home, relative(this.corpus.home, file));
      fs.mkdirSync(dirname(link), { recursive: true });
      fs.linkSync(file, link);
    }
  }

  private writeSession(number: number, cwd: string): string {
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
    const fields = { cwd, sessionId: id };
    const records = [claude.prompt(this.prose.prompt(), fields), claude.reply('Done.', fields)];
    this.perch.write(claude.path(id), jsonl(...records));
    return id;
  }

  private writeServer(server: string, count: number): string[] {
    const { prose } = this;
    const items = Array.from({ length: count }, (_, at) => ({
      name: `item_${at}`,
      description: prose.sentences(3),
    }));
    const properties = { query: { type: 'string', description: prose.sentences(1) } };
    const catalogue = {
      tools: items.map((item) => ({ ...item, inputSchema: { type: 'object', properties } })),
      resources: items.map((item) => ({ ...item, uri: `${server}://${item.name}` })),
      prompts: items.map((item) => ({ ...item, arguments: [{ name: 'query' }] })),
      text: prose.output(server === 'main' ? this.size.textBytes : 100),
    };
    const file = this.perch.write(`${server}.json`, JSON.stringify(catalogue));
    return [process.execPath, join(import.meta.dirname, 'catalogue-server.mjs'), file];
  }
}
