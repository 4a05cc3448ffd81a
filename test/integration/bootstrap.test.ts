import { spawn } from 'node:child_process';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { test } from '../support/fixtures';
import { configure } from '../support/gateway';
import { notes, warmUp } from '../support/notes';
import { CLI, type Perch } from '../support/perch';

const SERVER_WORDS = 'Search before you add a note.';
const UNRESOLVED = 'COVERAGE GAP: Project selection is unresolved';

async function contextOf(
  perch: Perch,
  event: string,
  flags: string[] = [],
  { input = '{}', staysOpen = false, env = {} } = {},
): Promise<string> {
  const args = [CLI, 'bootstrap', '--client', 'codex', '--event', event, ...flags];
  const child = spawn(process.execPath, args, { cwd: perch.home, env: { ...perch.env, ...env } });
  child.stdin.on('error', () => {});
  if (staysOpen) child.stdin.write(input);
  else child.stdin.end(input);

  const { hookSpecificOutput } = await json(child.stdout);
  expect(hookSpecificOutput.hookEventName).toBe(event);
  expect(hookSpecificOutput.additionalContext).toContain('perch inspect SERVER/TOOL');
  expect(hookSpecificOutput.additionalContext.length).toBeLessThanOrEqual(9000);
  return hookSpecificOutput.additionalContext;
}

test('a session gets the servers, and a subagent only the checkout that it is given', async ({
  perch,
}) => {
  configure(perch, { servers: { notes: notes() } });
  expect(await contextOf(perch, 'SessionStart')).toContain('COVERAGE GAP: Perch is not running');
  expect((await perch.json('status')).core).toBeNull();
  await perch.cli('inspect', 'notes');

  const parent = { input: JSON.stringify({ cwd: perch.project }), env: { PERCH_PROJECT: '/usr' } };
  const session = await contextOf(perch, 'SessionStart', [], { ...parent, staysOpen: true });
  expect(session).toContain(SERVER_WORDS);
  expect(session).toContain(`Chosen now: "${perch.project}".`);
  expect(session).not.toContain('COVERAGE GAP');

  const unassigned = await contextOf(perch, 'SubagentStart', [], parent);
  expect(unassigned).toContain(UNRESOLVED);
  expect(unassigned).not.toContain(perch.project);

  const projects = ['project', '.'].map((path, index) => ({ label: `p${index}`, path }));
  const set = ['--project-set', perch.write('set.json', JSON.stringify({ projects }))];
  expect(await contextOf(perch, 'SubagentStart', set)).toContain(UNRESOLVED);

  const flags = [...set, '--project', 'p1', '--project', 'p0'];
  const assigned = await contextOf(perch, 'SubagentStart', flags, { input: '', staysOpen: true });
  expect(assigned).toContain(`Chosen now: "p1" at "${perch.home}", "p0" at "${perch.project}".`);
  expect(assigned).toContain(JSON.stringify(flags));
  expect(assigned).not.toContain('COVERAGE GAP');

  const misassigned = await contextOf(perch, 'SubagentStart', [...set, '--project', 'p9']);
  expect(misassigned).toMatch(/GAP: .*no project labelled "p9"/);
  expect(misassigned).toContain(UNRESOLVED);
  expect(misassigned).not.toContain('Your assignment');
});

test('past any limit, the playbook comes with the reason', async ({ perch }) => {
  const wordy = (length: number) => ({ INSTRUCTIONS: 'x'.repeat(length) });
  configure(perch, {
    servers: {
      long: notes({ tags: ['long'], env: wordy(8000) }),
      huge: notes({ tags: ['huge'], env: wordy(33_000) }),
      quick: notes({ tags: ['silent'] }),
      silent: notes({ tags: ['silent'], env: { SILENT: '1' } }),
    },
  });
  await warmUp(perch, 'long', 'huge', 'quick');
  const session = (options) => contextOf(perch, 'SessionStart', [], options);
  const subagent = (path: string) => contextOf(perch, 'SubagentStart', ['--project', path]);
  const longPath = `${perch.project}${'/.'.repeat(4500)}`;

  const [partial, unfinished] = await Promise.all([
    session({ env: { PERCH_TAGS: 'silent' } }),
    session({ input: '{"cwd":', staysOpen: true }),
  ]);
  expect(partial).toContain(SERVER_WORDS);
  expect(partial).toContain('GAP: Still starting: silent.');
  expect(unfinished).toMatch(/GAP: .*within a second/);

  expect(await session({ env: { PERCH_TAGS: 'long' } })).toMatch(/GAP: .*9,000 characters/);
  expect(await session({ env: { PERCH_TAGS: 'huge' } })).toMatch(/GAP: .*32 KiB/);
  expect(await session({ input: ' '.repeat(65_537) })).toMatch(/GAP: .*65,536 bytes/);
  expect(await session({ input: 'nonsense' })).toMatch(/GAP: .*not a JSON object/);
  expect(await subagent('relative')).toMatch(/GAP: .*absolute path/);

  const omitted = await subagent(longPath);
  expect(omitted).toContain('Recover the original --project');
  expect(omitted).toContain(UNRESOLVED);
  expect(omitted).not.toContain('Your assignment, as arguments');

  const { pid } = (await perch.json('status')).core;
  process.kill(pid, 'SIGSTOP');
  const stalled = await session({}).finally(() => process.kill(pid, 'SIGCONT'));
  expect(stalled).toMatch(/GAP: .*within 5 s/);
});
