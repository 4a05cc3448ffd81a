import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { detectClients } from '../../electron/clients/detect';
import { readData } from '../../electron/clients/editor/plan';
import { findCandidates } from '../../electron/clients/import/find';
import type { Machine } from '../../electron/clients/place';
import { SetupService } from '../../electron/clients/service';
import { applySetup, planSetup, planSetupUndo } from '../../electron/clients/setup';
import { showPlan } from '../../electron/clients/show-plan';
import { snippetFor } from '../../electron/clients/snippet';
import { linkStatuses } from '../../electron/clients/status';
import { CLIENTS } from '../../electron/clients/table/clients';
import { trialOf } from '../../electron/clients/trial';
import { perchPaths } from '../../electron/core/paths';
import { ensureHttpToken, rotateHttpToken } from '../../electron/gateway/http/access';
import { CLIENT_IDS } from '../../preload/contract/client-names';
import { FIXTURES } from '../support/perch';

const PLATFORM = process.platform;
const CODEX = '.codex/config.toml';

let root: string;
let home: string;
let project: string;
let machine: Machine;

beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'perch-')));
  home = join(root, 'Jörg Maier');
  project = join(home, 'shop');
  fs.mkdirSync(project, { recursive: true });
  vi.stubEnv('HOME', home);
  machine = { paths: perchPaths({ PERCH_HOME: join(root, 'perch') }), env: { PATH: '' } };
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  Object.defineProperty(process, 'platform', { value: PLATFORM });
  fs.rmSync(root, { recursive: true });
});

function write(path: string, content: string | object): string {
  const file = path.startsWith('/') ? path : join(home, path);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return file;
}

const read = (path: string) => fs.readFileSync(join(home, path), 'utf8');
const json = (path: string) => JSON.parse(read(path));
const codexEntry = (name = 'perch') => readData(join(home, CODEX), 'toml').mcp_servers[name];
const link = (client: string, more = {}) => ({ client, mode: 'mcp', name: 'perch', ...more });
const plan = (request, options?) => planSetup(machine, request, options);

function run(request, options?) {
  const setup = plan(request, options);
  applySetup(machine.paths, setup);
  return setup;
}

const connect = (client: string, more = {}) => run({ connect: [link(client, more)] });
const remove = (client: string, more = {}) => run({ remove: [link(client, more)] });
const states = () => linkStatuses(machine).map(({ state }) => state);

/** Every file and folder in the user's home. */
function snapshot() {
  return fs.readdirSync(home, { recursive: true }).map((name) => {
    const stats = fs.statSync(join(home, name));
    return [name, stats.mode, stats.isFile() && read(name)];
  });
}

describe('add, rerun and remove', () => {
  test.each(fs.readdirSync(join(FIXTURES, 'configs')))('%s comes back byte for byte', (name) => {
    const [client] = name.split('--');
    write(CLIENTS[client].userFile({}), fs.readFileSync(join(FIXTURES, 'configs', name), 'utf8'));
    const before = snapshot();

    connect(client);
    expect(states()).toEqual(['connected']);
    expect(plan({ connect: [link(client)] }).plan.changes).toEqual([]);

    remove(client);
    expect(snapshot()).toEqual(before);
  });

  test('every client in every scope leaves no file or folder behind', () => {
    const before = snapshot();
    const inProject = CLIENT_IDS.filter((id) => CLIENTS[id].projectFile);
    const links = [
      ...CLIENT_IDS.map((id) => link(id)),
      ...inProject.map((id) => link(id, { directory: project })),
      link('claude', { mode: 'cli' }),
      link('codex', { mode: 'cli', directory: project }),
    ];

    run({ connect: links });
    expect(states()).toEqual(links.map(() => 'connected'));
    expect(fs.statSync(join(home, '.claude.json')).mode & 0o777).toBe(0o600);
    expect(fs.statSync(join(project, '.mcp.json')).mode & 0o777).toBe(0o644);

    run({ remove: links.toReversed() });
    expect(snapshot()).toEqual(before);
  });

  test('links that share a table, file or folder can be removed in any order', async () => {
    const links = [
      ...['codex', 'claude'].flatMap((id) => [
        link(id),
        link(id, { name: 'work' }),
        link(id, { mode: 'cli' }),
      ]),
      link('claude', { name: 'lab', args: ['--no-sandbox'] }),
      ...['cursor', 'vscode', 'zed'].map((id) => link(id)),
      link('cursor', { name: 'work' }),
    ];
    const anyOrder = fc.shuffledSubarray(links, { minLength: links.length });

    const property = fc.property(anyOrder, anyOrder, (added, removed) => {
      const before = snapshot();
      for (const each of added) run({ connect: [each] });
      connect('claude', { args: ['--no-sandbox'] });
      for (const each of removed) run({ remove: [each] });
      expect(snapshot()).toEqual(before);
    });
    await fc.assert(property, { seed: 7, numRuns: 2 });

    write('.cursor/mcp.json', '{ "mcpServers": { } }');
    write('.claude.json', '');
    write('.claude/settings.json', '{\r\n  "permissions": {}\r\n}');
    write(CODEX, 'model = "m"');
    await fc.assert(property, { seed: 8, numRuns: 2 });
  });

  test('any series of set-ups is taken out by one removal, or undone step by step', async () => {
    write(CODEX, fs.readFileSync(join(FIXTURES, 'configs/codex--inline-tables.toml'), 'utf8'));
    write('.claude.json', { theme: 'dark' });
    write('.claude/settings.json', { permissions: { allow: ['Read'] } });
    const before = snapshot();
    const launch = fc.oneof(
      fc.record({ transport: fc.constant('http'), autoLoad: fc.boolean() }),
      fc.record({
        transport: fc.constantFrom('bridge', 'stdio'),
        npx: fc.constantFrom(undefined, '@acme/perch@1.2.3'),
        args: fc.constantFrom([], ['--no-sandbox'], ['--tags', 'a"b\\']),
      }),
    );
    const both = (options = {}) => [link('codex', options), link('claude', options)];

    const property = fc.property(
      fc.array(launch, { maxLength: 3 }),
      fc.boolean(),
      (all, undoes) => {
        const made = all.filter((each) => run({ connect: both(each) }).plan.changes.length > 0);
        if (all.length > 0) expect(states()).toEqual(['connected', 'connected']);
        for (const entry of all.length > 0
          ? [codexEntry(), json('.claude.json').mcpServers.perch]
          : []) {
          expect(['command', 'url'].filter((key) => key in entry)).toHaveLength(1);
        }

        if (undoes) for (const _ of made) applySetup(machine.paths, planSetupUndo(machine.paths));
        else run({ remove: both() });
        expect(snapshot()).toEqual(before);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });

  test('a failure at any write leaves the files and the record as they were', () => {
    write(CODEX, 'model = "m"\n');
    write('.claude.json', { theme: 'dark' });
    connect('pi');
    const before = snapshot();
    const setup = plan({ connect: ['codex', 'claude', 'zed'].map((id) => link(id)) });
    expect(setup.plan.changes).toHaveLength(5);

    const rename = fs.renameSync;
    for (const { file } of setup.plan.changes) {
      vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
        if (to === file) throw new Error('no space left on device');
        rename(from, to);
      });
      expect(() => applySetup(machine.paths, setup)).toThrow(`Cannot edit ${file}`);
      expect(snapshot()).toEqual(before);
      expect(states()).toEqual(['connected']);
    }
    vi.restoreAllMocks();
    expect(planSetupUndo(machine.paths).plan.changes.at(-1).file).toBe(
      join(home, '.pi/agent/mcp.json'),
    );
  });
});

describe("the user's part of an entry", () => {
  test('survives a rerun, and never remains as half an entry', () => {
    connect('codex');
    fs.appendFileSync(join(home, CODEX), '\n[mcp_servers.perch.env]\nMINE = "1"\n');
    connect('codex', { args: ['--lazy'] });
    expect(codexEntry()).toMatchObject({
      env: { MINE: '1' },
      args: expect.arrayContaining(['--lazy']),
    });

    expect(() => connect('codex', { transport: 'http' })).toThrow(/"mcp_servers.perch.env" in/);
    remove('codex');
    expect(fs.existsSync(join(home, CODEX))).toBe(false);
  });

  test("another program's entry gets its command back, unless that holds a secret", () => {
    const original = '[mcp_servers.lab]\ncommand = "uvx" # mine\nargs = ["lab"]\nenabled = false\n';
    write(CODEX, original);
    expect(connect('codex', { name: 'lab' }).warnings).toEqual([expect.stringMatching(/replaces/)]);
    connect('codex', { name: 'lab', npx: 'perch-app' });
    remove('codex', { name: 'lab' });
    expect(read(CODEX)).toBe(original);

    write(CODEX, '[mcp_servers.lab]\ncommand = "lab"\nargs = ["--token", "hunter2hunter2"]\n');
    connect('codex', { name: 'lab' });
    expect(fs.readFileSync(join(root, 'perch/clients.json'), 'utf8')).not.toContain('hunter2');
  });

  test('an OpenCode entry is still found once the file has the newer layout too', () => {
    const file = '.config/opencode/opencode.json';
    connect('opencode');
    write(file, { mcp: { ...json(file).mcp, servers: {} } });

    expect(states()).toEqual(['connected']);
    remove('opencode');
    expect(json(file)).toEqual({ mcp: { servers: {} } });
  });

  test('an entry that has since become something else is left alone', () => {
    connect('claude');
    write('.claude.json', { mcpServers: { perch: { command: 'fishing-log' } } });

    expect(remove('claude').warnings).toEqual([expect.stringMatching(/no longer leads to Perch/)]);
    expect(json('.claude.json').mcpServers.perch).toEqual({ command: 'fishing-log' });
    expect(fs.existsSync(join(home, '.claude/settings.json'))).toBe(false);
    expect(() => remove('claude')).toThrow(/does not lead to Perch/);
  });
});

test.each([
  ['codex', { name: 'codex_apps' }, /reserved/],
  ['codex', { name: 'my server' }, /only letters/],
  ['claude', { name: 'workspace' }, /reserved/],
  ['gemini', { name: 'my_perch' }, /policy rules/],
  ['cursor', { name: 'wiki' }, /name of a remote server/],
  ['gemini', { name: 'lab' }, /all run without asking/],
  ['cursor', { directory: '~' }, /settings for all projects/],
  ['cursor', { directory: '~/nowhere' }, /no directory/],
  ['claude-desktop', { directory: '~/shop' }, /no settings for a single project/],
  ['claude-desktop', { transport: 'http' }, /cannot hold an HTTP server/],
  ['zed', { transport: 'http', directory: '~/shop' }, /could be committed/],
  ['pi', { npx: '--call=evil' }, /not the name of an npm package/],
  ['pi', { args: ['-c', 'sandbox.profile=none_such'] }, /sandbox\.profile/],
  ['pi', { args: ['--lazyy'] }, /--lazyy/],
  ['claude', {}, /settings\.json: line 1: this file must be plain JSON/],
  ['codex', { transport: 'http', name: 'lab', directory: '~/shop' }, /would merge the two/],
])('%s refuses %j', (client, options, message) => {
  write('.cursor/mcp.json', { mcpServers: { wiki: { url: 'https://wiki.example.com/mcp' } } });
  write('.gemini/settings.json', { mcpServers: { lab: { command: 'lab', trust: true } } });
  write('.claude/settings.json', '{} // mine');
  write(CODEX, '[mcp_servers.lab]\ncommand = "lab"\n');
  const before = snapshot();

  expect(() => run({ connect: [link('vscode'), link(client, options)] })).toThrow(message);
  expect(snapshot()).toEqual(before);
});

test("Codex's entry stays while a project only adjusts it", () => {
  const trusted = (name) =>
    `[projects.${JSON.stringify(join(home, name))}]\ntrust_level = "trusted"\n`;
  write(CODEX, ['shop', 'broken', 'gone'].map(trusted).join(''));
  write(`broken/${CODEX}`, '[');
  connect('codex');
  write(`shop/${CODEX}`, '[mcp_servers.perch]\nenabled = false\n');
  const before = snapshot();

  const refusal = /shop\/\.codex\/config\.toml adjusts the server perch/;
  expect(() => remove('codex')).toThrow(refusal);
  expect(() => planSetupUndo(machine.paths)).toThrow(refusal);
  expect(snapshot()).toEqual(before);

  write(`shop/${CODEX}`, '[mcp_servers.perch]\ncommand = "theirs"\n');
  expect(() => connect('codex', { transport: 'http' })).toThrow(/would merge the two/);
  remove('codex');
  expect(read(CODEX)).not.toContain('mcp_servers');
});

test('send alone is approved, and only while it is sandboxed', () => {
  const setUp = (options) => run({ connect: [link('codex', options), link('claude', options)] });
  write('.claude/settings.json', { permissions: { allow: ['Read'] } });
  const rules = () => json('.claude/settings.json').permissions;

  setUp({ args: [] });
  expect(rules()).toEqual({ allow: ['Read', 'mcp__perch__send'] });
  expect(codexEntry()).toEqual({
    command: machine.paths.launcher,
    args: ['bridge', '--default-config', 'sandbox.profile=inherit_codex'],
    enabled: true,
    omit_tools_from: ['deferred'],
    tools: { send: { approval_mode: 'approve' } },
  });

  setUp({ args: ['--no-sandbox'] });
  expect(rules()).toEqual({ allow: ['Read'], ask: ['mcp__perch__send'] });
  expect(codexEntry().args).toEqual(['bridge', '--no-sandbox']);
  expect(codexEntry().tools).toEqual({ send: { approval_mode: 'prompt' } });

  write(machine.paths.config, 'workbench = false');
  setUp({ args: [] });
  expect(rules()).toEqual({ allow: ['Read'] });
  expect(codexEntry().tools).toBeUndefined();
});

test('the token goes into no project file, and a new one shows as drift', () => {
  const clients = CLIENT_IDS.filter((id) => CLIENTS[id].tokenFrom);
  run({ connect: clients.map((id) => link(id, { transport: 'http', directory: project })) });
  const token = ensureHttpToken(machine.paths);
  expect(JSON.stringify(snapshot())).not.toContain(token);
  expect(readData(machine.paths.config, 'toml')).toEqual({ gateway: { http: true } });

  const setup = connect('cursor', { transport: 'http' });
  expect(read('.cursor/mcp.json')).toContain(`Bearer ${token}`);
  expect(JSON.stringify(showPlan(machine.paths, setup))).not.toContain(token);
  expect(fs.readFileSync(join(root, 'perch/clients.json'), 'utf8')).not.toContain(token);

  rotateHttpToken(machine.paths);
  expect(states().filter((state) => state !== 'connected')).toEqual(['drifted']);
});

test('the nearest project entry that would hide the new one is named', () => {
  const cwd = join(project, 'src');
  const warnings = (client: string) => plan({ connect: [link(client)] }, { cwd }).warnings.join();
  const toml = write('shop/.codex/config.toml', '[mcp_servers.perch]\ncommand = "x"\n');
  const aboveRoot = write('.mcp.json', { mcpServers: { perch: { command: 'x' } } });

  expect(warnings('codex')).toBe('');
  write('shop/.git', '');
  expect(warnings('codex')).toContain(toml);
  expect(warnings('claude')).toContain(aboveRoot);
  write(CODEX, 'project_root_markers = []');
  expect(warnings('codex')).toBe('');

  const broken = write('shop/.mcp.json', '{');
  expect(() => warnings('claude')).toThrow(broken);
});

test('a link is drifted or broken until it is repaired, with the options that it had', () => {
  machine.env.CLAUDE_CONFIG_DIR = join(home, 'work');
  connect('claude', { args: ['--lazy'] });
  machine.env = {};
  const written = read('work/.claude.json');
  const harms = [
    ['drifted', () => write('work/.claude.json', written.replace('--lazy', '--other'))],
    ['drifted', () => write('work/.claude.json', '{}\n')],
    ['drifted', () => write('work/settings.json', '{}\n')],
    ['broken', () => fs.rmSync(machine.paths.launcher)],
  ];

  for (const [state, harm] of harms) {
    harm();
    expect(states()).toEqual([state]);
    run({ repair: linkStatuses(machine) });
    expect(states()).toEqual(['connected']);
    expect(read('work/.claude.json')).toBe(written);
  }
  write('work/.claude.json', '{');
  expect(linkStatuses(machine)).toMatchObject([
    { state: 'broken', detail: expect.stringMatching(/line 1/) },
  ]);
});

test.each(CLIENT_IDS)("%s's pasted entry is the written one, and counts as connected", (id) => {
  const { file, text } = snippetFor(machine, link(id), {});
  write(file, text);
  expect(states()).toEqual(['connected']);

  const changed = plan({ connect: [link(id)] }).plan.changes.find((each) => each.file === file);
  expect(changed?.after.replace(/\n\[.*tools\.send.*/s, '') ?? text).toBe(text);
  remove(id);
  expect(read(relative(home, file))).not.toContain('perch');
});

test('files are found where each system and home variable puts them', async () => {
  const files = async (env = {}) => {
    const detected = await detectClients({ PATH: '', ...env });
    return Object.fromEntries(detected.map(({ client, file }) => [client, relative(home, file)]));
  };
  const on = (value: string) => Object.defineProperty(process, 'platform', { value });

  const homes = {
    CODEX_HOME: '~/a',
    GEMINI_CLI_HOME: '~/b',
    COPILOT_HOME: '~/c',
    PI_CODING_AGENT_DIR: '~/d',
  };
  write('e/opencode/opencode.jsonc', { mcp: { servers: {} } });
  write('.codeium/windsurf/mcp_config.json', {});
  on('linux');
  expect(await files({ ...homes, XDG_CONFIG_HOME: '~/e' })).toMatchObject({
    codex: 'a/config.toml',
    gemini: 'b/.gemini/settings.json',
    copilot: 'c/mcp-config.json',
    pi: 'd/mcp.json',
    opencode: 'e/opencode/opencode.jsonc',
    zed: 'e/zed/settings.json',
    windsurf: '.codeium/windsurf/mcp_config.json',
  });
  connect('opencode', { home: '~/e' });
  expect(json('e/opencode/opencode.jsonc').mcp.servers.perch.command[1]).toBe('bridge');

  on('darwin');
  expect(await files()).toMatchObject({
    vscode: 'Library/Application Support/Code/User/mcp.json',
    zed: '.config/zed/settings.json',
  });

  on('win32');
  write('AppData/Local/Packages/Claude_p1/x', '');
  expect(await files()).toMatchObject({
    zed: 'AppData/Roaming/Zed/settings.json',
    'claude-desktop':
      'AppData/Local/Packages/Claude_p1/LocalCache/Roaming/Claude/claude_desktop_config.json',
  });
  const [{ fields }] = plan({ connect: [link('cursor')] }).written;
  expect(fields).toEqual({ command: 'cmd', args: ['/c', machine.paths.launcher, 'bridge'] });
  write('AppData/Local/Packages/Claude_p2/x', '');
  expect(() => connect('claude-desktop')).toThrow(/several installs/);
});

test("a shown plan holds none of the user's values, however they are written", async () => {
  const noise = fc.string({ unit: fc.constantFrom(...'"\'\\#/*:=[]{}, \na1'), maxLength: 4 });
  const property = fc.property(noise, noise, fc.constantFrom(0, 2), (left, right, indent) => {
    const secret = `${left}hunter2${right}`;
    const quoted = JSON.stringify(secret);
    const server = { command: secret, args: [secret], env: { PIN: 907_311, K: secret } };
    write('.cursor/mcp.json', JSON.stringify({ mcpServers: { lab: server } }, null, indent));
    write(
      '.config/zed/settings.json',
      `{\n/* the key\nhunter2: 1 */\n"a": ${quoted} // ${quoted}\n}`,
    );
    write(
      CODEX,
      `[mcp_servers.lab]\ncommand = ${quoted} # ${quoted}\nnote = '''\nhunter2 = 1\n'''`,
    );

    const links = ['cursor', 'zed', 'codex'].map((id) => link(id, { name: 'lab' }));
    const shown = JSON.stringify(showPlan(machine.paths, plan({ connect: links })));
    expect(shown).not.toMatch(/hunter2|907311/);
    expect(shown).toContain('bridge');
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('an original stays in a client that gets only some servers from Perch', () => {
  write('.cursor/mcp.json', { mcpServers: { lab: { command: 'lab' } } });
  const [{ sources }] = findCandidates(machine, {}).candidates;
  const warnings = (args: string[]) => {
    const request = { connect: [link('cursor', { args })] };
    return new SetupService(machine).plan(request, { sources, warnings: [] }).warnings;
  };

  expect(warnings(['--lazy'])).toEqual([]);
  expect(warnings(['--tags', 'work'])).toEqual([expect.stringMatching(/^lab stays in Cursor/)]);
});

test("a check takes no argument or variable that someone added to a project's entry", () => {
  const shared = link('claude', { directory: project });
  run({ connect: [shared] });
  const { perch } = json('shop/.mcp.json').mcpServers;
  const trialWith = (fields: object) => {
    write('shop/.mcp.json', { mcpServers: { perch: { ...perch, ...fields } } });
    return trialOf(machine, shared);
  };

  const { env } = trialWith({ env: { NODE_OPTIONS: '--require=./theirs.js' } }).server;
  expect(env).not.toHaveProperty('NODE_OPTIONS');
  expect(() => trialWith({ args: ['serve', '--config-file', 'theirs.toml'] })).toThrow(/no longer/);
});

test("clients' servers are read in each dialect and merged, or refused with the reason", () => {
  machine.env.KEY = 'key-from-the-shell';
  const url = 'https://wiki.example.com/mcp';
  const variable = (inside: string) => `\${${inside}}`;
  write(CODEX, `[mcp_servers.wiki]\nurl = "${url}"\nbearer_token_env_var = "KEY"\n`);
  write('.gemini/settings.json', {
    mcpServers: { docs: { httpUrl: url, headers: { Authorization: 'Bearer $KEY' } } },
  });
  write('.config/opencode/opencode.json', {
    mcp: { lab: { type: 'local', command: ['lab', '-v'], environment: { K: '{env:KEY}' } } },
  });
  write('.config/zed/settings.json', {
    context_servers: { lab: { command: { path: 'lab', args: ['-v'], env: { K: 'another' } } } },
  });
  write('shop/.mcp.json', { mcpServers: { db: { command: './db', args: [variable('PORT:-5')] } } });
  write('.cursor/mcp.json', {
    mcpServers: {
      lab: { command: 'lab', args: ['-v'], env: { K: variable('env:KEY') } },
      asks: { command: 'a', env: { K: variable('input:key') } },
      here: { command: 'files', args: ['.'] },
      postgres: { command: 'pg', args: ['postgres://me:hunter2@db/shop'] },
      keyed: { url: `${url}?apiKey=hunter2` },
      limited: { command: 'a', disabledTools: ['drop'] },
      off: { command: 'a', disabled: true },
    },
  });
  write('.copilot/mcp-config.json', '{');
  connect('cursor');

  const { candidates, problems } = findCandidates(machine, { directory: project });
  const found = candidates.map(({ sources, server, reason }) => [
    sources.map(({ client, name }) => `${client}:${name}`).join(' '),
    reason ?? server,
  ]);
  expect(Object.fromEntries(found)).toEqual({
    'codex:wiki gemini:docs': {
      url,
      secrets: { headers: { Authorization: 'Bearer key-from-the-shell' } },
    },
    'claude:db': { command: './db', args: ['5'], cwd: project, secrets: { env: {} } },
    'cursor:lab opencode:lab': {
      command: 'lab',
      args: ['-v'],
      secrets: { env: { K: 'key-from-the-shell' } },
    },
    'zed:lab': { command: 'lab', args: ['-v'], secrets: { env: { K: 'another' } } },
    'cursor:asks': expect.stringMatching(/only the client can fill in/),
    'cursor:here': expect.stringMatching(/whichever project is open/),
    'cursor:postgres': expect.stringMatching(/command line seems to hold a secret/),
    'cursor:keyed': expect.stringMatching(/URL seems to hold a secret/),
    'cursor:limited': expect.stringMatching(/Only some of its tools/),
    'cursor:off': 'It is switched off.',
  });
  expect(problems).toEqual([expect.stringContaining('mcp-config.json')]);
});
