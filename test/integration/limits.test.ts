// The rows of docs/limits.md that are cheap to reach: at the limit, and one past it.
import { truncateSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { CoreClient } from '../../preload/contract';
import { Bridges, configure, type StdioClient } from '../support/gateway';
import { notes } from '../support/notes';
import { Perch } from '../support/perch';

const KIB = 1024;

const perch = new Perch();
const bridges = new Bridges(perch);
let core: CoreClient;
let client: StdioClient;
let shell: { id: string; terminalId: string };

const letters = (count: number) => 'x'.repeat(count);
const nested = (depth: number) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;

const startShell = (...args: string[]) =>
  core.call('sessions.new', { provider: 'shell', cwd: perch.project, options: { args } });

async function run(args: string[], input?: string): Promise<void> {
  const { code, stderr } = await perch.run(args, { input });
  if (code !== 0) throw new Error(stderr);
}

async function callTool(name: string, args: object): Promise<void> {
  const { isError, content } = await client.call(`notes__${name}`, args);
  if (isError) throw new Error(content[0].text);
}

beforeAll(async () => {
  configure(perch, { servers: { notes: notes() } });
  core = await perch.connect();
  client = await bridges.open();
  shell = await startShell();
});

afterAll(async () => {
  await bridges.dispose();
  await perch.dispose();
});

test.each([
  {
    what: "a session's name",
    limit: 500,
    use: (size) => core.call('sessions.rename', { id: shell.id, name: letters(size) }),
    refusal: 'The name can have 500 characters at most.',
  },
  {
    what: "a terminal's name",
    limit: 100,
    use: (size) => core.call('terminals.rename', { id: shell.terminalId, name: letters(size) }),
    refusal: '100 characters',
  },
  {
    what: "an agent's arguments",
    limit: 128 * KIB - 1,
    use: (size) => startShell('-c', '#'.repeat(size - '-c '.length)),
    refusal: 'under 128 KiB',
  },
  {
    what: 'a query',
    limit: 1000,
    use: (size) => core.call('history.search', { query: letters(size) }),
    refusal: '1,000 characters',
  },
  {
    what: "a server's name",
    limit: 32,
    use: (size) => core.call('servers.add', { name: letters(size), command: 'true' }),
    refusal: 'up to 32',
  },
  {
    what: 'a tag',
    limit: 100,
    use: (size) => run(['tags', 'add', 'notes', letters(size)]),
    refusal: '100 characters',
  },
  {
    what: 'the depth of a tag filter',
    limit: 32,
    use: (size) => run(['tags', 'test', `${'('.repeat(size)}a${')'.repeat(size)}`]),
    refusal: 'more than 32 deep',
  },
  {
    what: 'a project set',
    limit: 64 * KIB,
    use(size) {
      const set = JSON.stringify({ projects: [{ label: 'a', path: 'project' }] }).padEnd(size);
      return run(['inspect', 'notes', '--project-set', perch.write('set.json', set)]);
    },
    refusal: 'larger than 64 KiB',
  },
  {
    what: "the depth of a tool's arguments",
    limit: 1000,
    use: (size) => callTool('read_notes', JSON.parse(nested(size))),
    refusal: 'The request is nested too deeply, past 1000 levels.',
  },
  {
    what: "the depth of a tool's result",
    limit: 1000,
    // It gives its arguments back, two levels down.
    use: (size) => callTool('where', JSON.parse(nested(size - 2))),
    refusal: 'The answer of notes is nested too deeply',
  },
  {
    what: "the depth of a client's file",
    limit: 1000,
    use(size) {
      perch.write('.cursor/mcp.json', nested(size));
      return run(['configure-client', 'cursor', '--no-warmup']);
    },
    refusal: 'mcp.json: it is nested too deeply',
  },
])('$what may reach $limit, and is refused past it', async ({ limit, use, refusal }) => {
  await use(limit);
  await expect(use(limit + 1)).rejects.toThrow(refusal);
});

test('arguments that are too deep for the stack are refused by name', async () => {
  await expect(run(['run', 'notes/read_notes'], nested(100_000))).rejects.toThrow(
    'nested too deeply',
  );
});

test('a secret that is too long is refused, and so is a pipe that holds too much', async () => {
  const add = (input: string) =>
    run(['servers', 'add', 'long', '--env', 'KEY', '--', 'true'], input);
  await expect(add(letters(64_001))).rejects.toThrow('64,000 characters');
  await expect(add(letters(KIB * KIB + 1))).rejects.toThrow('1,048,576 bytes');
});

test('settings that could not be held in memory are refused unread', async () => {
  const file = perch.write('huge.toml', '');
  truncateSync(file, 600 * KIB * KIB);
  await expect(run(['config', 'resolve', '--config-file', file])).rejects.toThrow('than 1 MiB');
});

test.runIf(process.platform === 'linux')(
  'a server whose arguments the system refuses says so',
  async () => {
    await core.call('servers.add', { name: 'wordy', command: 'true', args: ['é'.repeat(70_000)] });
    const listing = core.call('servers.tools', { server: 'wordy' });
    await expect(listing).rejects.toThrow('too long for the system');
  },
);
