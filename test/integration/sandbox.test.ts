import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { test as base } from '../support/fixtures';
import { CLI } from '../support/perch';
import { processesWith } from '../support/workbench';

const NOBODY = 65534;
/** Only root can become someone else, so an ordinary user runs the one case that is theirs. */
const USERS =
  process.getuid() === 0
    ? [
        ['root', 0],
        ['an ordinary user', NOBODY],
      ]
    : [['an ordinary user', process.getuid()]];

const WORKSPACE = ['-c', 'sandbox.profile=workspace'];
const PROTECTED = ['.git', '.agents', '.codex', '.aws', '.claude', '.perch'];

/** Tries each named statement, and prints the names of those that worked. */
const PROBE = `
import json, os, socket, sys
def connect(family, address): socket.socket(family).connect(address)
def read(path): assert open(path).read()
def write(path):
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    open(path, "a").close()
def works(statement):
    try: exec(statement); return True
    except (OSError, KeyError, AssertionError): return False
print(json.dumps([name for name, statement in json.load(sys.stdin).items() if works(statement)]))`;

const test = base.extend({
  /** Opens listeners on the host, which close when the test ends. */
  async listen({}, use) {
    const servers = [];
    await use(async (options) => {
      const server = createServer((socket) => socket.on('error', () => {}).end());
      servers.push(server);
      await once(server.listen(options), 'listening');
      return server.address();
    });
    for (const server of servers) server.close();
  },
});

/** Gives the scratch HOME, with a copy of Perch in it, to a user, and runs commands as them. */
function handOver(perch, uid) {
  const isOther = uid !== process.getuid();
  const script = isOther ? join(perch.copyInstall('install'), 'dist/cli.cjs') : CLI;
  const node = isOther ? join(perch.home, 'install/node') : process.execPath;
  if (isOther) {
    fs.copyFileSync(process.execPath, node);
    execFileSync('chown', ['-hR', `${uid}:${uid}`, perch.home]);
  }
  const ids = isOther ? { uid, gid: uid } : {};

  const start = (args, { env = {}, cwd = perch.project } = {}) =>
    spawn(node, [script, 'sandbox', ...args], { cwd, env: { ...perch.env, ...env }, ...ids });

  async function allowed(flags, statements, options) {
    const child = start([...flags, '--', 'python3', '-c', PROBE], options);
    child.stdin.end(JSON.stringify(statements));
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  return { start, allowed };
}

test.for(USERS)(
  'as %s, code reaches no secret, socket or file that is not granted',
  async ([, uid], { perch, listen }) => {
    const secrets = [
      '.ssh/id_ed25519',
      '.aws/credentials',
      '.config/gcloud/credentials.db',
      '.config/gh/hosts.yml',
      '.netrc',
      '.zshrc',
      '.cargo/credentials.toml',
      '.codex/auth.json',
      '.claude/.credentials.json',
      '.claude.json',
      '.claude.json.backup.1767225600',
      '.pi/agent/auth.json',
      'moved-codex/auth.json',
      '.perch/run/owner.token',
      'dotfiles/npmrc',
    ];
    for (const name of [...secrets, 'notes.txt', 'project/data.csv'])
      perch.write(name, 'content', 0o600);
    fs.symlinkSync('dotfiles/npmrc', join(perch.home, '.npmrc'));
    fs.symlinkSync('/dev/null', join(perch.home, '.bash_history'));
    fs.symlinkSync('../.ssh/id_ed25519', join(perch.project, 'link'));

    // Stand-ins for Perch's socket, the session bus and the display, by path and by abstract name.
    const abstract = `perch-test-${randomUUID()}`.padEnd(107, '-');
    await listen({ path: join(perch.home, '.perch/run/stand-in.sock') });
    await listen({ path: join(perch.project, 'bus') });
    await listen({ path: `\0${abstract}` });
    const { port } = await listen({ host: '127.0.0.1', port: 0 });
    const env = {
      CODEX_HOME: join(perch.home, 'moved-codex'),
      DISPLAY: ':4321',
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${perch.project}/bus`,
      OPENAI_API_KEY: 'made-up',
      GITHUB_TOKEN: 'made-up',
      DATABASE_URL: 'postgres://me:made-up@localhost/db',
      COLOUR: 'green',
    };
    const variables = [
      'DISPLAY',
      'DBUS_SESSION_BUS_ADDRESS',
      'OPENAI_API_KEY',
      'GITHUB_TOKEN',
      'DATABASE_URL',
      'PERCH_HOME',
    ];

    const always = {
      notes: 'read("../notes.txt")',
      data: 'read("data.csv")',
      temp: 'import tempfile; tempfile.TemporaryFile().close()',
      nullDevice: 'write("/dev/null")',
      colour: 'os.environ["COLOUR"]',
      asyncio: 'socket.socketpair()',
    };
    const statements = {
      ...always,
      ...Object.fromEntries(secrets.map((name) => [name, `read("../${name}")`])),
      ...Object.fromEntries(variables.map((name) => [name, `os.environ["${name}"]`])),
      link: 'read("link")',
      perchSocket: 'connect(socket.AF_UNIX, "../.perch/run/stand-in.sock")',
      pathSocket: 'connect(socket.AF_UNIX, "bus")',
      abstractSocket: `connect(socket.AF_UNIX, "\\0${abstract}")`,
      datagramPair: 'socket.socketpair(type=socket.SOCK_DGRAM)',
      hostProcess: `read("/proc/${process.pid}/cmdline")`,
      tcp: `connect(socket.AF_INET, ("127.0.0.1", ${port}))`,
      home: 'write("../made")',
      perchHome: 'write("../.perch/made")',
      project: 'write("made")',
      ...Object.fromEntries(PROTECTED.map((name) => [`in ${name}`, `write("${name}/made")`])),
    };
    const { allowed } = handOver(perch, uid);
    const basics = Object.keys(always);
    const before = fs.readdirSync(perch.project);

    expect(await allowed([], statements, { env })).toEqual(basics);
    expect(fs.readdirSync(perch.project)).toEqual(before);
    const widest = [...WORKSPACE, '-c', 'sandbox.network=enabled'];
    expect(await allowed(widest, statements, { env })).toEqual([...basics, 'tcp', 'project']);
    expect(fs.readdirSync(perch.project)).toEqual([...before, 'made'].sort());

    // Each denial above is the sandbox's doing: without it, everything works.
    expect(await allowed(['--no-sandbox'], statements, { env })).toEqual(Object.keys(statements));

    // Now that they exist, the folders can be neither written nor moved aside.
    const changes = PROTECTED.flatMap((name) => [
      `write("${name}/made")`,
      `os.rename("${name}", "${name}.old")`,
    ]);
    expect(await allowed(WORKSPACE, { ...changes })).toEqual([]);
  },
);

test.for(USERS)(
  'as %s, code ends with its command, and what a crash leaves is cleared',
  async ([, uid], { perch }) => {
    execFileSync('git', ['init', '--quiet'], { cwd: perch.project });
    const { start } = handOver(perch, uid);
    const marker = randomUUID();
    const child = start([
      ...WORKSPACE,
      '--',
      'sh',
      '-c',
      `setsid sh -c "echo up; sleep 600; : ${marker}" & wait`,
    ]);
    await once(child.stdout, 'data');

    const status = ['-c', `safe.directory=${perch.project}`, 'status', '--porcelain'];
    expect(execFileSync('git', status, { cwd: perch.project, encoding: 'utf8' })).toBe('');
    child.kill('SIGKILL');
    await once(child, 'exit');
    await expect.poll(() => processesWith(marker)).toEqual([]);

    await once(start(['--', 'true']), 'exit');
    expect(fs.readdirSync(perch.project)).toEqual(['.git']);
  },
);

test('the narrowest exception wins, and none opens what Perch keeps', async ({ perch }) => {
  for (const name of [
    'out put/raw/keep/a',
    'private/a',
    'private/shared/a',
    'project/a/b/.env',
    '.aws/config',
    '.ssh/key',
    '.perch/state',
  ]) {
    perch.write(name, 'content');
  }
  fs.symlinkSync('../.ssh', join(perch.project, 'docs'));
  const { allowed } = handOver(perch, process.getuid());
  const SETTINGS = `
    [sandbox.filesystem]
    read_write = ["~/out put/raw/keep", "~/.perch", "docs"]
    read_only = ["~/out put/raw", "~/private/shared", "~/.aws"]
    deny = ["~/private", "a/b/.env", "absent/secret"]`;
  const flags = [
    '--config-env',
    'SETTINGS',
    '--writable-root',
    '../out put',
    '--writable-root',
    '.',
  ];
  const granted = {
    root: 'write("../out put/a")',
    keep: 'write("../out put/raw/keep/a")',
    shared: 'read("../private/shared/a")',
    aws: 'read("../.aws/config")',
    git: 'write(".git/a")',
  };
  const denied = [
    'write("../out put/raw/a")',
    'read("../private/a")',
    'write("../private/b")',
    'read("a/b/.env")',
    'os.rename("a", "moved")',
    'write("absent/secret")',
    'read("docs/key")',
    'read("../.perch/state")',
    'write(".perch/config.toml")',
    'os.environ["SETTINGS"]',
  ];
  expect(await allowed(flags, { ...granted, ...denied }, { env: { SETTINGS } })).toEqual(
    Object.keys(granted),
  );
  expect(fs.readdirSync(perch.project)).toEqual(['.git', 'a', 'docs']);

  const write = { here: 'write("made")' };
  expect(await allowed(WORKSPACE, write, { cwd: perch.home })).toEqual([]);

  for (const name of ['.claude', '.perch']) {
    fs.symlinkSync('a', join(perch.project, name));
    expect(await allowed(WORKSPACE, write)).toEqual([]);
    fs.rmSync(join(perch.project, name));
  }

  perch.write('project/.perch/config.toml', 'sandbox.profile = "workspace"');
  expect(await allowed([], write)).toEqual([]);
  await perch.cli('config', 'trust');
  expect(await allowed([], write)).toEqual(['here']);
  const fromBelow = { ...write, settings: 'write("../.perch/config.toml")' };
  const below = { cwd: join(perch.project, 'a') };
  expect(await allowed(['--writable-root', '..'], fromBelow, below)).toEqual(['here']);
});

test("code cannot make the settings that the user's clients would obey", async ({ perch }) => {
  for (const name of ['.pi/agent/a', '.config/Code/User/a', 'project/.mcp.json'])
    perch.write(name, '{}');
  const { allowed } = handOver(perch, process.getuid());
  const denied = ['.mcp.json', '.pi/mcp.json', '.vscode/mcp.json'].flatMap((path) => [
    `write("${path}")`,
    `os.rename("${path.split('/')[0]}", "moved")`,
  ]);
  const statements = { unusedClient: 'write(".zed/settings.json")', ...denied };
  expect(await allowed(WORKSPACE, statements)).toEqual(['unusedClient']);
  expect(fs.readdirSync(perch.project)).toEqual(['.mcp.json', '.zed']);
});

test('code cannot change the file that PERCH_CONFIG names in its project', async ({ perch }) => {
  const env = { PERCH_CONFIG: perch.write('project/dotfiles/perch.toml', '') };
  const statements = {
    neighbour: 'write("dotfiles/other")',
    edit: 'write("dotfiles/perch.toml")',
    replace: 'os.rename("dotfiles/other", "dotfiles/perch.toml")',
    moveFolder: 'os.rename("dotfiles", "moved")',
  };
  const { allowed } = handOver(perch, process.getuid());
  expect(await allowed(WORKSPACE, statements, { env })).toEqual(['neighbour']);
});

test("code cannot repoint a submodule, whose settings the user's git would obey", async ({
  perch,
}) => {
  const listing = (...paths) => paths.map((path) => `[submodule "${path}"]\n\tpath = ${path}\n`);
  perch.write('project/.gitmodules', listing('my lib', 'unfetched', '.').join(''));
  perch.write('project/my lib/.gitmodules', listing('inner').join(''));
  for (const name of ['my lib', 'my lib/inner']) perch.write(`project/${name}/.git`, 'gitdir: a');
  fs.mkdirSync(join(perch.project, 'unfetched'));

  const denied = [
    ...['.gitmodules', 'my lib/.git', 'my lib/inner/.git', 'unfetched/.git'].map(
      (path) => `write("${path}")`,
    ),
    'os.rename("my lib", "moved")',
  ];
  const { allowed } = handOver(perch, process.getuid());
  const statements = { source: 'write("my lib/inner/a.py")', ...denied };
  expect(await allowed(WORKSPACE, statements)).toEqual(['source']);
});

test('a command keeps its streams, arguments, signals and exit status', async ({ perch }) => {
  const script = 'cat; echo "$0" >&2; exit 7';
  expect(
    await perch.run(['sandbox', '--', 'sh', '-c', script, '$HOME --no-sandbox'], { input: 'in' }),
  ).toEqual({
    code: 7,
    stdout: 'in',
    stderr: '$HOME --no-sandbox\n',
  });
  expect((await perch.run(['sandbox', '--', 'no-such-program'])).code).toBe(127);
  expect(await perch.run(['sandbox', 'echo', '--no-sandbox'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Put -- before echo'),
  });

  const child = handOver(perch, process.getuid()).start([
    '--',
    'sh',
    '-c',
    'echo up; exec sleep 600',
  ]);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([143, null]);
});

test('where no sandbox works, nothing runs and the refusal names --no-sandbox', async ({
  perch,
}) => {
  const command = ['sandbox', '--', '/usr/bin/touch', 'made'];
  const missing = await perch.run(command, { env: { PATH: join(perch.home, 'bin') } });
  perch.write('bin/bwrap', '#!/bin/sh\necho "bwrap: No permissions" >&2\nexit 1\n', 0o755);
  const broken = await perch.run(command);

  expect(missing).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/bubblewrap.*--no-sandbox/),
  });
  expect(broken).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No permissions.*--no-sandbox/s),
  });
  expect(fs.readdirSync(perch.project)).toEqual([]);
});
