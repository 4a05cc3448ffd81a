import { expect } from 'vitest';
import { conformanceServer } from '../support/conformance';
import { WATCHED } from '../support/conformance-server.mjs';
import { test as base } from '../support/fixtures';
import { bridgesFixture, configure, local } from '../support/gateway';
import { outsideFixture, TEST_SERVER } from '../support/mcp';

const test = base.extend({ ...bridgesFixture, ...outsideFixture });
const ERAS = ['legacy', 'modern'] as const;
const UPDATED = 'notifications/resources/updated';
const PAGE_DONE = 'notifications/elicitation/complete';

/** A client whose every answer names it, and the question that it was put. */
function answering(name: string, era?: 'legacy' | 'modern') {
  const answer = ({ method, params }) =>
    method === 'elicitation/create'
      ? { action: 'accept', content: { name: `${name}: ${params.message}` } }
      : { role: 'assistant', model: 'mock', content: { type: 'text', text: name } };
  return { name, era, answer, capabilities: { elicitation: {}, sampling: {} } };
}

test('whatever a server says during a call reaches its caller alone, in all four era pairs', async ({
  perch,
  bridges,
}) => {
  const servers = Object.fromEntries(ERAS.map((era) => [era, local(conformanceServer(era))]));
  configure(perch, { servers });
  const bystander = await bridges.open(answering('bystander'));
  await bystander.request('logging/setLevel', { level: 'debug' });

  for (const era of ERAS) {
    const client = await bridges.open(answering(era, era));
    const _meta = { progressToken: 'mine', 'io.modelcontextprotocol/logLevel': 'info' };
    const uris = ERAS.map((server) => `perch://servers/${server}/${WATCHED}`);
    const { resources } = await client.request('resources/list');
    expect(resources.map(({ uri }) => uri)).toEqual(expect.arrayContaining(uris));

    if (era === 'modern') {
      client.start('subscriptions/listen', { notifications: { resourceSubscriptions: uris } });
    } else {
      delete _meta['io.modelcontextprotocol/logLevel'];
      await client.request('logging/setLevel', { level: 'info' });
      for (const uri of uris) await client.request('resources/subscribe', { uri });
    }

    for (const [index, server] of ERAS.entries()) {
      client.received.length = 0;
      await client.call(`${server}__test_tool_with_progress`, {}, _meta);
      expect(client.heard('notifications/progress')).toMatchObject(
        [0, 50, 100].map((progress) => ({ progress, progressToken: 'mine' })),
      );
      await client.call(`${server}__test_tool_with_logging`, {}, _meta);
      expect(client.heard('notifications/message')).toHaveLength(3);

      const elicited = await client.text(`${server}__test_elicitation`, { message: 'Who?' });
      expect(elicited).toContain(`${era}: Who?`);
      expect(await client.text(`${server}__test_sampling`, { prompt: 'Hi' })).toContain(`"${era}"`);
      const twice = await client.text(`${server}__test_input_required_result_multi_round`);
      expect(twice).toContain('Colour?');

      const read = await client.request('resources/read', { uri: uris[index] });
      expect(read.contents).toMatchObject([{ uri: uris[index], text: 'Watched' }]);
      await expect
        .poll(() => client.call(`${server}__touch`).then(() => client.heard(UPDATED)))
        .toContainEqual(expect.objectContaining({ uri: uris[index] }));

      const ref = { type: 'ref/prompt', name: `${server}__test_prompt_with_arguments` };
      const argument = { name: 'arg1', value: 'Par' };
      const { completion } = await client.request('completion/complete', { ref, argument });
      expect(completion.values).toEqual(['Paris']);
    }
    await client.close();
  }
  await expect.poll(() => bystander.text('legacy__touch')).toBe('Nobody is watching');
  expect(bystander.received.filter(({ method }) => !method.endsWith('list_changed'))).toEqual([]);

  await bystander.toolNames();
  for (const server of ERAS) {
    bystander.received.length = 0;
    await bystander.call(`${server}__test_trigger_tool_change`);
    await bystander.waitFor('notifications/tools/list_changed');
    expect(await bystander.toolNames()).toContain(`${server}__added_0`);
  }

  // A client that takes no questions is not left waiting for one.
  const plain = bridges.spawn();
  expect((await plain.handshake()).instructions).toContain(
    '# modern\n\nCall the tools one by one.',
  );
  expect(await plain.text('legacy__test_elicitation', { message: 'Who?' })).toContain('decline');
  expect(await plain.text('legacy__test_sampling', { prompt: 'Hi' })).toContain('does not support');
});

test('a question from a shared legacy server goes to the client whose call raised it', async ({
  perch,
  bridges,
  outside,
}) => {
  const { url } = await outside.everything('streamableHttp');
  configure(perch, { servers: { local: local(conformanceServer('legacy')), remote: { url } } });
  const clients = await Promise.all(ERAS.map((era) => bridges.open(answering(era, era))));
  const [first, second] = clients;
  const ask = (client, message: string) => client.text('local__test_elicitation', { message });

  await ask(first, 'Alone');
  const [one, two] = await Promise.all([ask(first, 'One'), ask(second, 'Two')]);
  expect(one).toContain('legacy: One');
  expect(two).toContain('modern: Two');

  // The newest call is the other client's when the question comes.
  const late = first.text('local__ask_when_joined');
  await first.waitFor('notifications/message');
  await second.call('local__join');
  expect(await late).toContain('legacy: Late');

  // A cancelled call may yet ask, so the other client gets no question until the server is new.
  first.received.length = 0;
  const dropped = first.start('tools/call', { name: 'local__ask_when_joined' });
  await first.waitFor('notifications/message');
  first.notify('notifications/cancelled', { requestId: dropped.id });
  expect(await ask(second, 'Doubtful')).toContain('whom its question is for');
  await expect.poll(() => ask(second, 'Again')).toContain('modern: Again');

  // Over HTTP a question comes on its call's own stream, so it need not wait for other calls.
  const long = { duration: 600, steps: 60_000 };
  const _meta = { progressToken: 1 };
  const name = 'remote__trigger-long-running-operation';
  const running = first.start('tools/call', { name, arguments: long, _meta });
  await first.waitFor('notifications/progress');
  const sampled = await second.text('remote__trigger-sampling-request', { prompt: 'Hi' });
  expect(sampled).toContain('"text": "modern"');
  first.notify('notifications/cancelled', { requestId: running.id });
  expect(first.heard('sampling/createMessage')).toEqual([]);
});

test('a page to visit, and word that it is done with, reach the caller alone', async ({
  perch,
  bridges,
}) => {
  const servers = Object.fromEntries(ERAS.map((era) => [era, local(conformanceServer(era))]));
  configure(perch, { servers });
  const shown = [];
  const visitor = {
    capabilities: { elicitation: { url: {} } },
    answer: ({ params }) => shown.push(params) && { action: 'accept' },
  };
  const [legacy, modern, bystander, formsOnly] = await Promise.all([
    bridges.open(visitor),
    bridges.open({ ...visitor, era: 'modern' }),
    bridges.open(visitor),
    bridges.open(answering('forms')),
  ]);

  for (const client of [legacy, modern]) {
    expect(await client.text('legacy__send_to_page', { id: 'asked' })).toContain('accept');
    expect(await client.text('modern__send_to_page')).toContain('accept');
  }
  expect(shown).toMatchObject(Array(4).fill({ mode: 'url', url: 'https://shop.example.test/pay' }));
  expect(shown[1].elicitationId).toEqual(expect.any(String));
  expect(await formsOnly.text('legacy__send_to_page')).toContain('decline');
  await expect(formsOnly.call('modern__send_to_page')).rejects.toMatchObject({ code: -32_021 });

  const refusal = { code: -32_042, data: { elicitations: [{ elicitationId: 'first' }] } };
  await expect(legacy.call('legacy__refuse_until_visited', { id: 'first' })).rejects.toMatchObject(
    refusal,
  );
  for (const id of ['unknown', 'asked', 'first'])
    await bystander.call('legacy__finish_page', { id });
  expect(await legacy.waitFor(PAGE_DONE, 2)).toEqual([
    { elicitationId: 'asked' },
    { elicitationId: 'first' },
  ]);
  expect(bystander.heard(PAGE_DONE)).toEqual([]);

  // A subscription follows a server that an edit of config.toml has replaced.
  await legacy.request('resources/subscribe', { uri: `perch://servers/legacy/${WATCHED}` });
  const edited = local(conformanceServer('legacy'), { env: { EDITED: '1' } });
  configure(perch, { servers: { legacy: edited } });
  await expect.poll(() => legacy.toolNames()).not.toContain('modern__touch');
  await expect.poll(() => legacy.text('legacy__touch')).toBe('Told');
  await legacy.waitFor(UPDATED);
});

test('progress keeps a long call alive, and cancelling or leaving reaches the server', async ({
  perch,
  bridges,
}) => {
  configure(perch, { servers: { test: local(TEST_SERVER) } });
  const [client, leaver] = await Promise.all([bridges.open(), bridges.open({ era: 'modern' })]);
  const core = await perch.connect();
  const cancellations = async () =>
    (await core.call('servers.log', { server: 'test' })).match(/cancelled hang/g)?.length;

  const meta = { 'codex/sandbox-state-meta': { sandboxCwd: 'file:///private' }, trace: 'kept' };
  expect((await client.call('test__meta', {}, meta)).content[0].text).toBe('progressToken,trace');

  const hung = client.start('tools/call', { name: 'test__hang' });
  leaver.start('tools/call', { name: 'test__hang' });
  // Calls overtake those that wait, and by then these have reached the server.
  for (const each of [client, leaver]) await each.call('test__pid');
  client.notify('notifications/cancelled', { requestId: hung.id });
  await expect.poll(cancellations).toBe(1);
  leaver.child.kill('SIGKILL');
  await expect.poll(cancellations).toBe(2);

  // A change of timeout leaves the process alone.
  const pid = await client.text('test__pid');
  configure(perch, { servers: { test: local(TEST_SERVER, { timeout_seconds: 2 }) } });
  await core.call('servers.list');
  const [slow, silent] = await Promise.all([
    client.text('test__slow', { steps: 50, ms: 50 }),
    client.text('test__hang'),
  ]);
  expect(slow).toBe('finished');
  expect(silent).toMatch(/did not answer within 2 s/);
  expect(await client.text('test__pid')).toBe(pid);
});
