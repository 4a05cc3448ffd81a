import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { test as base, expect } from 'vitest';
import { planCliRemoval, planCliSetup } from '../../electron/clients/cli-setup/plan';
import { withoutReference, withReference } from '../../electron/clients/cli-setup/reference';
import { applyPlan } from '../../electron/clients/editor/apply';
import { planEdits } from '../../electron/clients/editor/plan';
import { perchPaths } from '../../electron/core/paths';

class Home {
  readonly root = fs.mkdtempSync(join(tmpdir(), 'perch setup-'));
  readonly paths = perchPaths({ PERCH_HOME: join(this.root, '.perch') });
  readonly env = {
    CODEX_HOME: join(this.root, '.codex'),
    CLAUDE_CONFIG_DIR: join(this.root, '.claude'),
  };

  write(path: string, content: string | object) {
    const file = join(this.root, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }

  read = (path: string) => fs.readFileSync(join(this.root, path), 'utf8');
  has = (path: string) => fs.existsSync(join(this.root, path));
  hooks = (path: string) => JSON.parse(this.read(path)).hooks;

  command = (client: string, event: string) =>
    `'${this.paths.launcher}' bootstrap --client ${client} --event ${event}`;

  setUp(client, directory?: string) {
    const { edits, ...advice } = planCliSetup(this, { client, directory });
    const plan = planEdits(edits);
    applyPlan(this.paths, plan);
    return { ...plan, ...advice };
  }

  remove(client, recorded?, directory?: string) {
    applyPlan(this.paths, planEdits(planCliRemoval(this, { client, directory }, recorded).edits));
  }
}

const test = base.extend<{ home: Home }>({
  async home({}, use) {
    const home = new Home();
    await use(home);
    fs.rmSync(home.root, { recursive: true });
  },
});

const handler = (command: string) => ({ type: 'command', command });
const group = (...commands: string[]) => ({ hooks: commands.map(handler) });

test.for([
  ['codex', false, ['.codex/PERCH.md', '.codex/AGENTS.md', '.codex/hooks.json']],
  ['codex', true, ['r/.codex/PERCH.md', 'r/AGENTS.md', 'r/.codex/hooks.json']],
  ['claude', false, ['.claude/PERCH.md', '.claude/CLAUDE.md', '.claude/settings.json']],
  ['claude', true, ['r/.claude/PERCH.md', 'r/CLAUDE.md', 'r/.claude/settings.json']],
] as const)(
  '%s (in a repository: %s) gets three files, once, and loses them again',
  ([client, inRepository, files], { home }) => {
    home.write('r/README', '');
    const directory = inRepository ? join(home.root, 'r') : undefined;
    const { changes } = home.setUp(client, directory);

    expect(changes.map(({ file }) => file)).toEqual(files.map((file) => join(home.root, file)));
    expect(home.read(files[0])).toContain('perch inspect SERVER/TOOL');
    expect(home.read(files[1])).toContain('PERCH.md');
    for (const event of ['SessionStart', 'SubagentStart']) {
      expect(home.hooks(files[2])[event]).toMatchObject([group(home.command(client, event))]);
    }
    expect(home.setUp(client, directory).changes).toEqual([]);

    home.remove(client, [], directory);
    expect(files.filter(home.has)).toEqual([]);
  },
);

test.for([
  '{}',
  '{"hooks":{}}',
  '{ "hooks": { "SessionStart": [ ] } }\n',
  '\uFEFF{\r\n\t"model": "ópus"\r\n}',
  JSON.stringify({ hooks: { SessionStart: [group('a', 'b')], Stop: [group('c')] } }, null, 4),
])('removal gives back the bytes of %j', (before, { home }) => {
  home.write('.claude/settings.json', before);
  const { removal } = home.setUp('claude');
  expect(home.read('.claude/settings.json')).toContain('--event SubagentStart');

  home.remove('claude', removal);
  expect(home.read('.claude/settings.json')).toBe(before);
});

test('the reference comes and goes without touching the text around it', async () => {
  const piece = fc.constantFrom(
    '# Título',
    'text',
    ' ',
    '\n',
    '\r\n',
    '\r',
    '\n\n',
    '$&',
    '\uFEFF',
  );
  const document = fc.array(piece).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(document, (before) => {
      const once = withReference(before, 'claude', '@PERCH.md');
      expect(once).toMatch(/^@PERCH\.md /m);
      expect(withReference(once, 'claude', '@PERCH.md')).toBe(once);
      expect(withReference(withReference(before, 'claude', '@old'), 'claude', '@PERCH.md')).toBe(
        once,
      );
      expect(withoutReference(once, 'codex')).toBe(once);
      expect(withoutReference(once, 'claude')).toBe(before);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a CLAUDE.md that links to AGENTS.md serves both agents', ({ home }) => {
  home.write('r/AGENTS.md', '# Rules\n');
  const repository = join(home.root, 'r');
  fs.symlinkSync('AGENTS.md', join(repository, 'CLAUDE.md'));

  for (const client of ['codex', 'claude']) home.setUp(client, repository);
  expect(home.read('r/AGENTS.md')).toMatch(/`\.codex\/PERCH\.md`.*\n\n@\.claude\/PERCH\.md/);
  for (const client of ['codex', 'claude']) home.remove(client, [], repository);
  expect(home.read('r/CLAUDE.md')).toBe('# Rules\n');
});

test('plain `perch instructions` hooks are taken over, and the user’s stay in order', ({
  home,
}) => {
  const users = ['perch instructions --preset web', 'cd x && perch instructions', 'echo "'];
  home.write('.codex/hooks.json', {
    hooks: {
      SessionStart: [
        { matcher: 'startup', ...group('first', 'perch instructions') },
        group(...users),
      ],
      SubagentStart: [
        { matcher: 'worker', ...group('/old/bin/perch instructions') },
        group('last'),
      ],
    },
  });
  home.setUp('codex');

  expect(home.hooks('.codex/hooks.json')).toEqual({
    SessionStart: [
      { matcher: 'startup', ...group('first') },
      group(...users),
      { hooks: [{ ...handler(home.command('codex', 'SessionStart')), timeout: 15 }] },
    ],
    SubagentStart: [group(home.command('codex', 'SubagentStart')), group('last')],
  });
  expect(home.setUp('codex').changes).toEqual([]);
});

test('commands mixed into Perch’s entry, or added after it, keep their place', ({ home }) => {
  const { removal } = home.setUp('codex');
  const hooks = home.hooks('.codex/hooks.json');
  hooks.SessionStart[0].hooks.unshift(handler('mixed in'));
  hooks.SubagentStart.push(group('added later'));
  home.write('.codex/hooks.json', { hooks });
  expect(home.setUp('codex').changes).toEqual([]);

  // Codex would stop trusting a hook that moved up.
  home.remove('codex', removal);
  expect(home.hooks('.codex/hooks.json')).toEqual({
    SessionStart: [group('mixed in')],
    SubagentStart: [group(), group('added later')],
  });

  home.setUp('codex');
  expect(home.hooks('.codex/hooks.json').SubagentStart).toEqual(hooks.SubagentStart);
});

test('what would keep the hooks from running is reported, and left as it is', ({ home }) => {
  const commented = '{ // mine\n "disableAllHooks": false }';
  home.write('.claude/settings.json', commented);
  expect(home.setUp('claude').warnings).toEqual([expect.stringMatching(/untouched.*comments/)]);
  expect(home.read('.claude/settings.json')).toBe(commented);
  expect(home.has('.claude/PERCH.md')).toBe(true);

  home.write('.claude/settings.json', { disableAllHooks: true, sandbox: { enabled: true } });
  const claude = home.setUp('claude');
  expect(claude.warnings).toEqual([expect.stringContaining('disableAllHooks')]);
  expect(claude.nextSteps.join()).toContain('allowAllUnixSockets');
  expect(claude.nextSteps.join().match(/(?<="perch ).*?(?=")/g)).toEqual([
    'instructions *',
    'inspect *',
    'run *',
    'bootstrap *',
  ]);

  const config = 'features.hooks = false\n';
  home.write('.codex/config.toml', config);
  home.write('r/.codex/hooks.json', { version: 1 });
  home.write('r/AGENTS.override.md', '');
  const codex = home.setUp('codex', join(home.root, 'r'));
  expect(codex.warnings.join('\n')).toMatch(
    /features\.hooks.*\n.*"version".*\n.*until you trust.*\n.*AGENTS\.override\.md/,
  );
  expect(codex.nextSteps.join()).toContain('[sandbox_workspace_write]\nnetwork_access = true');
  expect(home.read('.codex/config.toml')).toBe(config);
});

test.for([
  ['.claude/settings.json', '{"hooks": ', /settings\.json: line 1/],
  ['.claude/settings.json', '{"hooks": {"SessionStart": 3}}', /settings\.json.*a list is expected/],
  ['.claude/PERCH.md', 'My own notes', /PERCH\.md: Perch did not write it/],
] as const)('%s holding %j stops everything', ([file, content, error], { home }) => {
  home.write(file, content);
  expect(() => home.setUp('claude')).toThrow(error);
  expect(home.read(file)).toBe(content);
  expect(fs.readdirSync(join(home.root, '.claude'))).toHaveLength(1);
});
