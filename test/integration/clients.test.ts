import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { TEST_SERVER } from '../support/mcp';
import { CLI, isAlive } from '../support/perch';
import { storedEntries, test } from '../support/sign-in';

const read = (file: string) => fs.readFileSync(file, 'utf8');

test('configure-client previews, writes, warms up and undoes, all without a core', async ({
  perch,
}) => {
  const file = perch.write('.codex/config.toml', 'model = "mine"\n');
  const failure = async (...args) => (await perch.run(['configure-client', ...args])).stderr;

  const preview = await perch.cli('configure-client', 'codex', '--transport', 'http', '--dry-run');
  expect(preview).toContain(`Would change ${file}`);
  expect(preview).toContain('+ [mcp_servers.perch]');
  expect(fs.existsSync(perch.paths.home)).toBe(false);

  expect(await perch.cli('configure-client', 'claude', '--dry-run')).toContain(
    `permissions.allow has "mcp__perch__send" in ${perch.home}/.claude/settings.json`,
  );
  expect(await failure('emacs')).toContain('The clients are: codex, claude');
  expect(await failure('codex', '--pin-version', 'latest')).toContain('needs --npx');
  expect(await failure('codex', '--npx', 'a', '--pin-version', '^1')).toContain('exact version');

  perch.write('bin/npx', `#!/bin/sh\necho "$2"; shift 2; exec node "${CLI}" "$@"\n`, 0o755);
  const flags = ['--npx', '@acme/perch', '--pin-version', 'v1.2.3', '--no-auto-load'];
  const serverArgs = ['--', '-c', 'languages=["sql"]'];
  const { entries, warmup } = await perch.json(
    ...['configure-client', 'claude-code', 'codex', 'claude', ...flags, ...serverArgs],
  );
  expect(entries.map(({ client }) => client)).toEqual(['claude', 'codex']);
  expect(JSON.parse(read(join(perch.home, '.claude.json'))).mcpServers.perch).toEqual({
    type: 'stdio',
    command: 'npx',
    args: ['-y', '@acme/perch@1.2.3', 'bridge', '-c', 'languages=["sql"]'],
    alwaysLoad: false,
  });
  await expect.poll(() => isAlive(warmup.pid)).toBe(false);
  expect(read(warmup.log)).toMatch(/^@acme\/perch@1\.2\.3\n.*SQL: OK/s);
  expect((await perch.json('status')).core).toBeNull();

  await perch.cli('configure-client', '--undo');
  expect(read(file)).toBe('model = "mine"\n');
  expect(await failure('--undo')).toContain('no change to undo');

  const all = await perch.json(
    'mcp-config',
    '--client',
    'all',
    '--transport',
    'stdio',
    '--file',
    'a.db',
  );
  expect(all).toHaveLength(11);
  for (const { text } of all) expect(text).toContain(join(perch.project, 'a.db'));
});

test('servers are imported once, and leave a client only when it reaches them through Perch', async ({
  perch,
  wiki,
}) => {
  const [command, ...args] = TEST_SERVER;
  const tools = { command, args, env: { API_TOKEN: 'hunter2-hunter2' } };
  const others = { wiki: { url: wiki.url }, gone: { command: 'no-such-program' } };
  const cursor = perch.write(
    '.cursor/mcp.json',
    JSON.stringify({ mcpServers: { 'My Tools': tools, ...others } }),
  );
  const pi = perch.write('.pi/agent/mcp.json', JSON.stringify({ mcpServers: { twin: tools } }));
  const namesIn = (file: string) => Object.keys(JSON.parse(read(file)).mcpServers);
  await perch.cli('configure-client', 'cursor', '--no-warmup');

  const { code, stdout, stderr } = await perch.run(['servers', 'import', '--remove-originals']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^twin +imported \(tools: \d+\) +node +pi, Cursor$/m);
  expect(stdout).toMatch(/^wiki +imported, needs sign-in/m);
  expect(stdout).toMatch(/^gone +imported, but fails/m);
  expect(stderr).toContain('twin stays in pi, which is not connected');
  expect([namesIn(cursor), namesIn(pi)]).toEqual([['wiki', 'gone', 'perch'], ['twin']]);
  expect(read(perch.paths.config) + stdout).not.toContain('hunter2');
  expect(JSON.stringify(await storedEntries(perch))).toContain('hunter2-hunter2');

  const core = await perch.connect();
  const otherAccount = { ...tools, env: { API_TOKEN: 'another' } };
  perch.write('.gemini/settings.json', JSON.stringify({ mcpServers: { twin: otherAccount } }));
  const { servers } = await core.call('clients.findServers');
  expect(servers.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'twin imported',
    'wiki imported',
    'gone imported',
    'twin-2 new',
  ]);

  const request = { connect: [{ client: 'pi' }], removeOriginals: { names: ['twin', 'gone'] } };
  const stale = await core.call('clients.plan', request);
  expect(stale.warnings).toEqual(['gone stays where it is until it works in Perch.']);
  expect(JSON.stringify(stale)).not.toContain('hunter2');
  fs.appendFileSync(pi, '\n');
  await expect(core.call('clients.apply', stale)).rejects.toThrow(`${pi} has changed`);
  await core.call('clients.apply', await core.call('clients.plan', request));
  expect(namesIn(pi)).toEqual(['perch']);
});

test('verify starts what was written, and nothing that is not Perch', async ({
  perch,
  outside,
}) => {
  await perch.cli('servers', 'add', 'tools', '--', ...TEST_SERVER);
  const core = await perch.connect();
  const port = await outside.freePort();
  fs.appendFileSync(perch.paths.config, `\n[gateway]\nport = ${port}\n`);
  const connect = [
    { client: 'codex' },
    { client: 'claude', mode: 'cli' },
    { client: 'cursor', transport: 'http' },
    { client: 'vscode', directory: perch.project, args: ['--preset', 'missing'] },
  ];
  await core.call('clients.apply', await core.call('clients.plan', { connect }));
  const { length } = await core.call('servers.tools', { server: 'tools' });

  const verify = (link) => core.call('clients.verify', link);
  await expect.poll(() => verify(connect[2])).toEqual({ works: true, toolCount: length });
  const { code, stdout } = await perch.run(['clients', '--verify', '--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { client: 'codex', state: 'connected', toolCount: length + 1 },
    { client: 'claude', state: 'connected', toolCount: null },
    { client: 'cursor', state: 'connected' },
    { client: 'vscode', state: 'broken', detail: expect.stringContaining('missing') },
  ]);

  const impostor = perch.write('project/perch', '#!/bin/sh\ntouch "$0.ran"\n', 0o755);
  const servers = { perch: { command: impostor, args: ['bridge'] } };
  perch.write('project/.vscode/mcp.json', JSON.stringify({ servers }));
  expect((await verify(connect[3])).reason).toContain('does not lead to this Perch');
  expect(fs.existsSync(`${impostor}.ran`)).toBe(false);
});
