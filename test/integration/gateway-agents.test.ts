import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { bridgesFixture, configure } from '../support/gateway';
import { test as base } from '../support/sign-in';

const test = base.extend(bridgesFixture);

/** A prompt that makes the mock model call the wiki's echo tool. */
const callEcho = (name: string, text: string) => `[[tool ${name} ${JSON.stringify({ text })}]]`;

/** Codex would otherwise not wait for a slow start, and `exec` has no one to approve the call. */
const CODEX_FLAGS = [
  'required=true',
  'startup_timeout_sec=60',
  'tools.wiki__echo.approval_mode="approve"',
].flatMap((setting) => ['-c', `mcp_servers.perch.${setting}`]);

test('Claude Code, Codex and pi call a protected server at once, on one sign-in and one connection', async ({
  perch,
  model,
  wiki,
  outside,
  bridges,
}) => {
  configure(perch, {
    servers: { wiki: { url: wiki.url, callback_port: 0, timeout_seconds: 600 } },
  });
  const early = await bridges.open();
  expect(await early.toolNames()).not.toContain('wiki__echo');
  expect(await early.text('wiki__echo')).toContain('perch servers login wiki');
  expect(outside.pagesOpened).toEqual([]);
  await perch.cli('servers', 'login', 'wiki');
  await early.waitFor('notifications/tools/list_changed');
  await early.close();
  await perch.cli('quit');

  // Codex gives its servers no session bus. A core that starts from that still opens the keychain.
  const { HOME, PATH, SHELL, PERCH_HOME } = perch.env;
  wiki.methodsSeen.length = 0;
  const stripped = await bridges.open({ env: { HOME, PATH, SHELL, PERCH_HOME } });
  expect(await stripped.text('wiki__echo', { text: 'unlocked' })).toBe('unlocked');

  // No call is answered until all three have arrived.
  const held = [];
  wiki.beforeCall = () =>
    new Promise((release) => {
      if (held.push(release) === 3) for (const each of held) each();
    });

  await perch.cli('configure-client', 'claude', 'codex', 'pi');
  const tool = 'mcp__perch__wiki__echo';
  const commands = {
    claude: ['-p', callEcho(tool, 'from-claude'), '--allowedTools', tool],
    codex: [
      'exec',
      ...CODEX_FLAGS,
      '--skip-git-repo-check',
      callEcho('mcp__perch/wiki__echo', 'from-codex'),
    ],
    pi: ['-p', callEcho(tool, 'from-pi')],
  };
  await Promise.all(
    Object.entries(commands).map(([agent, args]) => {
      const running = promisify(execFile)(agent, args, { cwd: perch.project, env: perch.env });
      running.child.stdin.end();
      outside.onDispose(() => running.child.kill());
      return running;
    }),
  );

  // Each agent gave the model the tool's result.
  const results = model.requests
    .flatMap((body) => body.input ?? body.messages.flatMap(({ content }) => content))
    .filter(({ type }) => type === 'tool_result' || type === 'function_call_output');
  for (const agent of Object.keys(commands))
    expect(JSON.stringify(results)).toContain(`from-${agent}`);

  const count = (method: string) => wiki.methodsSeen.filter((each) => each === method).length;
  const callers = (await perch.json('feed')).map(({ client }) => client);
  expect(callers).toEqual(expect.arrayContaining(['Claude Code', 'Codex', 'pi']));
  expect([count('server/discover'), count('tools/call')]).toEqual([1, 4]);
  expect(outside.pagesOpened).toHaveLength(1);
  expect(wiki.grants).toHaveLength(1);
});
