import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { stringify } from 'smol-toml';
import { parseTOML } from 'toml-eslint-parser';
import { describe, expect, test } from 'vitest';
import { isTable, sameData, valueAt } from '../../electron/clients/editor/data';
import { type Edit, editText } from '../../electron/clients/editor/edit';
import { jsonSyntax } from '../../electron/clients/editor/json';
import { tomlSyntax as toml } from '../../electron/clients/editor/toml';
import { FIXTURES } from '../support/perch';

const json = jsonSyntax({ allowsComments: false });
const jsonc = jsonSyntax({ allowsComments: true });

const set = (path: string, value): Edit => ({ kind: 'set', path: path.split('.'), value });
const remove = (path: string): Edit => ({ kind: 'remove', path: path.split('.') });
const append = (path: string, value): Edit => ({ kind: 'append', path: path.split('.'), value });
const drop = (path: string, value): Edit => ({ kind: 'removeItem', path: path.split('.'), value });
const sample = (name: string) =>
  fs.readFileSync(join(FIXTURES, 'configs', name), 'utf8').replace(/^\uFEFF/, '');

describe('TOML', () => {
  test.each([
    ['an empty file', '', set('s.a.x', 1), '[s.a]\nx = 1\n'],
    ['a root key', '[t]\nx = 1\n', set('k', true), 'k = true\n\n[t]\nx = 1\n'],
    ['a schema line', '#:schema s\n\n[t]\n', set('k', 1), '#:schema s\nk = 1\n\n[t]\n'],
    ['a section', '[t]\n  x = 1 # one\n\n[u]', set('t.y', 2), '[t]\n  x = 1 # one\n  y = 2\n\n[u]'],
    ['dotted keys', 's.a.x = 1\n', set('s.b', { x: 2 }), 's.a.x = 1\ns.b.x = 2\n'],
    ['inline tables', '[s]\na = {}\n', set('s.b.x', 2), '[s]\na = {}\nb = { x = 2 }\n'],
    ['an inline table', 'a = { x = 1 }', set('a.y', 'é'), 'a = { x = 1, y = "é" }'],
    ['an implied table', '[a.b]\r\n', set('a.x', 1), '[a.b]\r\n\r\n[a]\r\nx = 1\r\n'],
    [
      'sections, beside its kind',
      '[s.a]\nx = 1\n# x = 2\n\n# other\n[o]\n',
      set('s.b', { env: { 'A.B': 'c' }, x: 1 }),
      '[s.a]\nx = 1\n# x = 2\n\n[s.b]\nenv = { "A.B" = "c" }\nx = 1\n\n# other\n[o]\n',
    ],
    ['an array', 'a = [\n  1 # one\n]', append('a', 2), 'a = [\n  1, # one\n  2\n]'],
    [
      'an array of tables',
      '[[h]]\nx = 1\n',
      append('h', { x: 2 }),
      '[[h]]\nx = 1\n\n[[h]]\nx = 2\n',
    ],
  ])('adding follows the style of %s', (_, before, edit, after) => {
    const { text, removal } = editText(toml, before, [edit]);
    expect(text).toBe(after);
    expect(editText(toml, text, removal).text).toBe(before);
  });

  test('changing a server touches only the values that differ', () => {
    const before = sample('codex--sections-with-comments.toml');
    const server = { ...toml.parse(before).mcp_servers.atlas, command: 'perch' };

    const { text } = editText(toml, before, [set('mcp_servers.atlas', server)]);

    expect(text).toBe(before.replace('"atlas-mcp"', '"perch"'));
  });

  test('removing a server keeps the comment above the next table', () => {
    const before = sample('codex--sections-with-comments.toml');

    const { text } = editText(toml, before, [remove('mcp_servers.atlas')]);

    expect(text).toBe(before.replace(/\[mcp_servers.atlas\][\s\S]*# closest\n\n/, ''));
  });

  test('huge integers, dates and nan survive the comparison', () => {
    const before = 'a = 9223372036854775807\nb = 1979-05-27\nc = nan\n';
    expect(editText(toml, before, [set('d', 1)]).text).toBe(`${before}d = 1\n`);
  });
});

describe('JSON', () => {
  test.each([
    ['empty braces', '{}', set('a.b', 1), '{\n  "a": {\n    "b": 1\n  }\n}'],
    ['tabs', '{\n\t"a": {\n\t}\n}', set('a.b', 1), '{\n\t"a": {\n\t\t"b": 1\n\t}\n}'],
    ['one line', '{"a":{}}', set('a.b', [1, 2]), '{"a":{"b":[1,2]}}'],
    ['a note', '{\r\n "a": 1 // one\r\n}', set('b', 2), '{\r\n "a": 1, // one\r\n "b": 2\r\n}'],
    ['trailing commas', '{\n "a": 1,\n}', set('b', 2), '{\n "a": 1,\n "b": 2,\n}'],
    ['only a comment', '{\n  // none\n}', set('b', 2), '{\n  // none\n  "b": 2\n}'],
    ['an array', '{ "a": [2, 1] }', append('a', 0), '{ "a": [2, 1, 0] }'],
  ])('adding follows the style of %s', (_, before, edit, after) => {
    const { text, removal } = editText(jsonc, before, [edit]);
    expect(text).toBe(after);
    expect(editText(jsonc, text, removal).text).toBe(before);
  });

  test.each([
    ['{ "a": 1, }', remove('a'), '{}'],
    ['{\n "a": 1,\n // b\n "b": 2\n}', remove('a'), '{\n // b\n "b": 2\n}'],
    ['{\n "a": 1, // a\n "b": 2 }', remove('b'), '{\n "a": 1 // a\n }'],
    ['{"a":[3,1,2]}', drop('a', 1), '{"a":[3,2]}'],
  ])('removing from %j leaves the rest', (before, edit, after) => {
    expect(editText(jsonc, before, [edit]).text).toBe(after);
  });

  test('a parent that we added stays once the user has put something in it', () => {
    const added = editText(json, '{"a":1}', [set('servers.perch', {})]);
    const extended = editText(json, added.text, [set('servers.mine', {})]);

    expect(editText(json, extended.text, added.removal).text).toBe('{"a":1,"servers":{"mine":{}}}');
  });
});

test.each([
  [json, '{\n// note\n}', /line 2: this file must be plain JSON/],
  [json, '{"a":1,}', /line 1: .* without a comma before/],
  [jsonc, '{"key": "hunter2"\n"b": 1}', /^line 2: comma expected$/],
  [json, '[]', /does not hold a JSON object/],
  [json, '{"s":{},\n"s":{}}', /"s" is set twice, on lines 1 and 2/],
  [json, '{"s":null}', /"s" is null, where a table/],
  [toml, 's = [1]', /"s" is a list/],
  [toml, 'a = 1\nkey = hunter2', /^line 2: (?!.*hunter2)/s],
])('a file that cannot take the edit is refused with the cause (%#)', (syntax, text, cause) => {
  expect(() => editText(syntax, text, [set('s.perch', 1)])).toThrow(cause);
});

test('a large file is edited as a small one is, and its errors name the true lines', () => {
  const fileOf = (count: number, s = '{}') =>
    JSON.stringify(
      { a: Array(count).fill('$&'), s: 0, z: Array(count).fill('é') },
      null,
      '\t',
    ).replace('"s": 0', `"s": ${s}`);
  const edits = [set('s.perch.args', ['bridge']), set('s.perch.on', true)];
  const [, small] = /"s": (.*\}),/s.exec(editText(json, fileOf(1), edits).text);

  expect(editText(json, fileOf(20_000), edits).text).toBe(fileOf(20_000, small));
  expect(() => editText(json, fileOf(20_000, '{},\n"s": {}'), edits)).toThrow(
    'lines 20004 and 20005',
  );
});

test('text that does not parse to the intended data is refused', () => {
  const faulty = { ...json, replace: (text: string) => text.replace('1', '3') };
  expect(() => editText(faulty, '{"a":1}', [set('a', 2)])).toThrow(/not mean what was intended/);
});

describe('any edit of any file', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'mcp_servers', 'servers', 'x.y', '日本', 'toString');
  const scalar = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('// no', '# no', '"\\', '}],', '\x7f\n'),
  );
  const { table, value } = fc.letrec((tie) => ({
    table: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      tie('table'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }));

  const filler = fc.constantFrom('', '', ' ', '\n', '\r\n  ', '\n\t', ' // n,}\n', '/* "[ */');
  const messyJson = fc
    .tuple(table, fc.iterator(filler, { minLength: Infinity }), fc.boolean())
    .map(([data, fillers, trailing]) => {
      const gap = () => fillers.next().value;
      const list = (parts: string[]) =>
        parts.map((part) => gap() + part + gap()).join(',') +
        (trailing && parts.length > 0 ? ',' : '') +
        gap();
      const write = (each): string => {
        if (Array.isArray(each)) return `[${list(each.map(write))}]`;
        if (!isTable(each)) return JSON.stringify(each);
        return `{${list(Object.keys(each).map((name) => `"${name}":${gap()}${write(each[name])}`))}}`;
      };
      return gap() + write(data) + gap();
    });

  const tomlLineEnd = fc.constantFrom('\n', '\n', '\r\n', ' # n\n', '\n\n', '\n# [n]\n');
  const messyToml = fc
    .tuple(table, fc.iterator(tomlLineEnd, { minLength: Infinity }), fc.boolean())
    .map(([data, ends, trimmed]) => {
      const text = stringify(data).replaceAll('\n', () => ends.next().value);
      return trimmed ? text.trimEnd() : text;
    });

  const samples = fs.readdirSync(join(FIXTURES, 'configs'));
  const samplesOf = (type: RegExp) =>
    fc.constantFrom(...samples.filter((name) => type.test(name)).map(sample));

  function pathsIn(data, path: string[] = []): string[][] {
    if (!isTable(data)) return [path];
    return [path, ...Object.keys(data).flatMap((name) => pathsIn(data[name], [...path, name]))];
  }

  const options = { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };

  describe.each([
    ['JSONC', jsonc, fc.oneof(messyJson, samplesOf(/\.jsonc?$/))],
    ['TOML', toml, fc.oneof(messyToml, samplesOf(/\.toml$/))],
  ])('%s', (_, syntax, files) => {
    const step = fc.record({ at: fc.nat(), keys: fc.array(key, { maxLength: 2 }), value });

    test('additions can be repeated, and removed byte for byte', async () => {
      const property = fc.property(files, fc.array(step, { maxLength: 3 }), (before, steps) => {
        const data = syntax.parse(before);
        const places = pathsIn(data).filter((path) => typeof valueAt(data, path) === 'object');
        const edits = steps.map(({ at, keys, value }, index): Edit => {
          const path = places[at % places.length];
          if (Array.isArray(valueAt(data, path))) return { kind: 'append', path, value: { value } };
          return { kind: at % 3 ? 'set' : 'append', path: [...path, `n${index}`, ...keys], value };
        });

        const { text, removal } = editText(syntax, before, edits);

        if (syntax === toml) parseTOML(text, { tomlVersion: '1.0' });
        expect(editText(syntax, text, edits).text).toBe(text);
        expect(editText(syntax, text, removal).text).toBe(before);
      });
      await fc.assert(property, options);
    });

    test('every key can be replaced or removed, and every item taken out', async () => {
      const property = fc.property(files, step, (before, { at, value }) => {
        const data = syntax.parse(before);
        const paths = pathsIn(data).slice(1);
        fc.pre(paths.length > 0);
        const path = paths[at % paths.length];
        const after = (edit: Edit) =>
          valueAt(syntax.parse(editText(syntax, before, [edit]).text), path);

        expect(sameData(after({ kind: 'set', path, value }), value)).toBe(true);
        expect(after({ kind: 'remove', path })).toBeUndefined();

        const items = valueAt(data, path);
        for (const item of Array.isArray(items) ? items : []) {
          const left = after({ kind: 'removeItem', path, value: item }) ?? [];
          expect(left).toHaveLength(items.length - 1);
        }
      });
      await fc.assert(property, options);
    });
  });
});
