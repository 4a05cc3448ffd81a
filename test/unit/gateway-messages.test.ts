import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { canStandAlone, prefixed } from '../../electron/gateway/names';
import { limitedFetch } from '../../electron/mcp/limited-fetch';
import { envelopeOf, LineReader, MAX_MESSAGE_BYTES, tooLarge } from '../../electron/mcp/lines';
import { SERVER_NAME } from '../../electron/mcp/settings';

const SEEDED = { seed: 2027, numRuns: 300 };

const id = fc.oneof(fc.integer(), fc.string({ unit: 'grapheme', maxLength: 20 }));
/** It has an id and a method of its own at both edges, which must not be taken for the message's. */
const body = fc.tuple(fc.jsonValue({ maxDepth: 2 }), fc.nat(3000)).map(([value, padding]) => ({
  id: 'inner',
  value,
  text: `${'é'.repeat(padding)}","id":7}`,
  method: 'inner',
}));

const message = fc
  .record({ id, method: fc.constant('tools/call') }, { requiredKeys: [] })
  .chain((envelope) =>
    body.chain((params) => {
      const members = Object.entries({ jsonrpc: '2.0', ...envelope, params });
      const inAnyOrder = fc.shuffledSubarray(members, { minLength: members.length });
      return inAnyOrder.map((order) => ({ envelope, value: Object.fromEntries(order) }));
    }),
  );

test("a message's id and method are read from its edges, in whatever order it is written", async () => {
  await fc.assert(
    fc.property(message, fc.boolean(), ({ envelope, value }, isSpaced) => {
      const json = isSpaced ? JSON.stringify(value, null, 1).replaceAll('\n', '') : value;
      const line = isSpaced ? `${json}\r` : JSON.stringify(json);
      expect(envelopeOf(Buffer.from(line))).toEqual({ ...envelope });
    }),
    SEEDED,
  );
});

test('lines are the same however they are cut, and a long one costs only itself', async () => {
  const limit = 2048;
  const sizes = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1 });
  await fc.assert(
    fc.property(fc.array(message, { maxLength: 6 }), sizes, (messages, cuts) => {
      const seen = [];
      const reader = new LineReader(
        (line) => seen.push(line.toString()),
        (envelope) => seen.push(envelope),
        limit,
      );
      const lines = messages.map(({ value }) => JSON.stringify(value));
      const bytes = Buffer.from(lines.join('\n'));
      for (let at = 0, turn = 0; at < bytes.length; turn++) {
        const size = cuts[turn % cuts.length];
        reader.push(bytes.subarray(at, at + size));
        at += size;
      }
      reader.end();

      const fits = (line: string) => Buffer.byteLength(line) <= limit;
      expect(seen).toEqual(lines.map((line, at) => (fits(line) ? line : messages[at].envelope)));
    }),
    SEEDED,
  );
});

test('offered names suit the strictest host, and two tools never share one', async () => {
  const server = fc.stringMatching(/^[ab][ab_-]{0,31}$/).filter((name) => SERVER_NAME.test(name));
  const tool = fc.oneof(
    fc.stringMatching(/^[ab_./ -]{0,4}$/),
    fc.stringMatching(/^a{60,90}[ab]$/),
    fc.string({ unit: 'grapheme' }),
  );
  const pairs = fc.uniqueArray(fc.tuple(server, tool), { maxLength: 40, selector: JSON.stringify });
  await fc.assert(
    fc.property(pairs, (all) => {
      const names = all.map((pair) => prefixed(...pair));
      for (const name of names) expect(name).toMatch(/^[a-zA-Z0-9_-]{1,64}$/);
      expect(names.filter(canStandAlone)).toEqual([]);
      expect(new Set(names).size).toBe(all.length);
    }),
    SEEDED,
  );
  expect(prefixed('github', 'create_issue')).toBe('github__create_issue');
  expect(['echo', 'send'].filter(canStandAlone)).toEqual(['echo']);
  expect(prefixed('files', 'read.text')).toMatch(/^files__read_text_[0-9a-f]{8}$/);
  expect(prefixed('a_', 'b')).not.toBe(prefixed('a', '_b'));
});

test('an oversized event becomes an error for its request, and the stream goes on', async () => {
  const huge = JSON.stringify({ result: { text: 'x'.repeat(MAX_MESSAGE_BYTES) }, id: 7 });
  const body = `event: message\r\ndata: ${huge}\r\n\r\ndata: {"id":8,"result":{}}\n\n`;
  const headers = { 'content-type': 'text/event-stream' };
  const response = await limitedFetch(async () => new Response(body, { headers }))('unused');

  const events = (await response.text()).match(/(?<=^data: ).*/gm).map((it) => JSON.parse(it));
  expect(events).toEqual([tooLarge(7, 'answer'), { id: 8, result: {} }]);
});
