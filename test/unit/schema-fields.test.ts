import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldsOf, parseField } from '../../preload/contract/schema-fields';

const fieldFor = (property: object, more = {}) =>
  fieldsOf({ properties: { x: property }, ...more })[0];

test.each([
  [{ type: 'string' }, ' 12 ', ' 12 '],
  [{ type: 'integer' }, ' 12 ', 12],
  [{ type: ['number', 'null'] }, '1.5', 1.5],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '0', 0],
  [{ type: 'boolean' }, 'false', false],
  [{ enum: ['1', 1] }, '"1"', '1'],
  [{ type: 'array', items: { type: 'string' } }, 'a\r\n\r\nb c', ['a', 'b c']],
  [{ type: 'array', items: { type: 'string' } }, '["a","b"]', ['a', 'b']],
  [{ type: 'object' }, '{"a":1}', { a: 1 }],
  [{ type: 'number' }, '', undefined],
])('%j reads %j', (property, text, value) => {
  expect(parseField(fieldFor(property), text)).toEqual(value);
});

test.each([
  [{ type: 'string' }, '', 'x needs a value.'],
  [{ type: 'integer' }, '9007199254740993', 'x needs a whole number.'],
  [{ type: 'number', title: 'Size' }, '1,5', 'Size needs a number.'],
  [{ type: 'object' }, '{a}', 'x needs valid JSON.'],
])('%j refuses %j', (property, text, message) => {
  expect(() => parseField(fieldFor(property, { required: ['x'] }), text)).toThrow(message);
});

test('local references are followed, even in a circle', () => {
  const $defs = { colour: { enum: ['red'] }, loop: { $ref: '#/$defs/loop' } };
  expect(fieldFor({ $ref: '#/$defs/colour', default: 'red' }, { $defs })).toMatchObject({
    kind: 'choice',
    initial: '"red"',
  });
  expect(fieldFor({ $ref: '#/$defs/loop' }, { $defs }).kind).toBe('json');
});

test('any schema gives a field whose parts are text', async () => {
  const keyword = fc.constantFrom('type', 'title', 'enum', 'anyOf', 'items', 'default', '$ref');
  const property = fc.property(fc.dictionary(keyword, fc.jsonValue()), (schema) => {
    const { label, initial, choices } = fieldFor(schema);
    for (const text of [label, initial, ...choices.map((choice) => choice.label)]) {
      expect(text).toBeTypeOf('string');
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
