import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { jsonSyntax } from '../../electron/clients/editor/json';
import { parseAssignment } from '../../electron/core/config/assignments';
import { parseExport, parseLayer } from '../../electron/core/config/parse';
import { FrameReader, MAX_FRAME_BYTES, writeJson } from '../../electron/core/socket/frames';
import { calls } from '../../preload/contract';

const MIB = 1024 * 1024;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test('settings are refused past their size and depth', () => {
  expect(parseLayer('config.toml', '#'.repeat(MIB))).toEqual({});
  expect(() => parseLayer('config.toml', '#'.repeat(MIB + 1))).toThrow('larger than 1 MiB');
  expect(() => parseExport('a.json', `{${' '.repeat(MIB)}}`)).toThrow('larger than 1 MiB');
  expect(() => parseLayer('config.toml', `a = ${nested(1001)}`)).toThrow(/line 1: .*nested/);
  expect(() => parseAssignment('-c', `${'a.'.repeat(50_000)}a=1`)).toThrow('at most 1000');
});

test.each([0, 1, 500, 999])('a wrong key in server %i of a long file has its line', (wrong) => {
  const servers = Array.from({ length: 1000 }, (_, index) => {
    const key = index === wrong ? 'arguments' : 'args';
    return `[servers.s${index}]\ncommand = "x"\n${key} = [\n  "a",\n]`;
  });
  expect(() => parseLayer('config.toml', servers.join('\r\n'))).toThrow(
    `config.toml, line ${wrong * 5 + 3}: servers.s${wrong}.arguments: no such setting`,
  );
});

test('JSON that is too deep for the stack is refused by name', () => {
  const deep = nested(100_000);
  const jsonc = jsonSyntax({ allowsComments: true });
  expect(() => jsonc.parse(`// mine\n{"a": ${deep}}`)).toThrow('nested too deeply');
  // V8 prints plain data with no recursion, and goes back to it after anything that has a toJSON.
  const message = [new Date(), JSON.parse(deep)];
  expect(() => writeJson(new PassThrough(), message)).toThrow('nested too deeply');
});

test('a frame that is too large is refused from its header alone', () => {
  const header = Buffer.alloc(8);
  header.writeUInt32BE(MAX_FRAME_BYTES + 1);
  const reader = new FrameReader(MAX_FRAME_BYTES);
  reader.push(header);
  expect(() => reader.next()).toThrow('over the limit');
});

test.each([
  ['sessions.send', 'text', 2_000_000],
  ['sessions.rename', 'name', 500],
])('%s takes a %s of %i characters and no more', (call, field, limit) => {
  const takes = (length) =>
    calls[call].input.safeParse({ id: 'a', [field]: 'x'.repeat(length) }).success;
  expect([takes(limit), takes(limit + 1)]).toEqual([true, false]);
});
