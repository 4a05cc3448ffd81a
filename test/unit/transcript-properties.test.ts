import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import * as z from 'zod/mini';
import { withLines } from '../../electron/sessions/index/lines';
import { historyCalls } from '../../preload/contract/history';
import { test, withHistory } from '../support/library';
import { FIXTURES } from '../support/perch';
import { claude, codex, jsonl, pi, RECORDINGS } from '../support/transcripts';

const A = '11111111-1111-4111-8111-111111111111';
const B = '22222222-2222-4222-8222-222222222222';
const seeded = (numRuns: number) => ({ seed: 20260301, numRuns });

const recordings = Object.entries(RECORDINGS).flatMap(([from, to]) =>
  fs
    .readdirSync(join(FIXTURES, from), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl') && !/session_index|subagents/.test(name))
    .sort()
    .map((name) => ({ path: join(to, name), bytes: fs.readFileSync(join(FIXTURES, from, name)) })),
);

test('lines are the same in both directions, wherever reads fall', async ({ history }) => {
  const nearReads = fc.tuple(
    fc.constantFrom(0, 32_768, 98_304, 262_144),
    fc.integer({ min: 0, max: 12 }),
  );
  const line = fc
    .tuple(nearReads, fc.boolean())
    .map(
      ([[base, extra], marked]) =>
        `${marked ? 'needle' : ''}${'x'.repeat(Math.max(0, base + extra - 8))}\n`,
    );

  await fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), (texts) => {
      withLines(history.write('lines', texts.join('')), (lines) => {
        let end = 0;
        const all = texts.map((text) => {
          end += text.length;
          return { start: end - text.length, end };
        });
        const marked = all.filter((_, at) => texts[at].startsWith('needle'));

        expect([...lines.backwardWith('needle', 0, end)].reverse()).toEqual(marked);
        expect([...lines.backward(0, end)].reverse()).toEqual(all);
        expect([...lines.forward(0, end)]).toEqual(all);
        expect(
          all.every(({ start, end }, at) => lines.text('utf8', start, end) === texts[at]),
        ).toBe(true);
      });
    }),
    seeded(150),
  );
});

test('a recording reads the same whether it arrives whole or cut anywhere', async () => {
  const cuts = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 4 });
  async function read(path: string, pieces: Buffer[]) {
    let result: unknown;
    await withHistory(async (history) => {
      const file = history.write(path, '');
      for (const piece of pieces) {
        fs.appendFileSync(file, piece);
        fs.utimesSync(file, 1000, 1000);
        await history.index();
      }
      const rows = [...history.summaries.values()].map((row) => ({ ...row, file: '' }));
      result = [rows, await history.search('e'), await history.library.usage(undefined, true)];
    });
    return result;
  }

  await fc.assert(
    fc.property(fc.constantFrom(...recordings), cuts, async ({ path, bytes }, shares) => {
      const ends = [...shares.map((share) => Math.floor(share * bytes.length)), bytes.length];
      ends.sort((a, b) => a - b);
      const pieces = ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
      expect(await read(path, pieces)).toEqual(await read(path, [bytes]));
    }),
    seeded(50),
  );
});

test('a field of the wrong type breaks nothing', async ({ history }) => {
  const junk = fc.constantFrom(null, 7, -1, true, '', 'text', [], [null], {}, { toString: 1 });
  await history.start();

  await fc.assert(
    fc.property(
      fc.constantFrom(...recordings),
      fc.iterator(fc.option(fc.tuple(junk), { freq: 2 }), { minLength: Infinity }),
      fc.integer({ min: 2, max: 12 }),
      async ({ path, bytes }, replacements, every) => {
        let fields = 0;
        const spoil = (key: string, value: unknown) =>
          key && ++fields % every === 0 ? (replacements.next().value ?? [value])[0] : value;
        const lines = bytes.toString().trimEnd().split('\n');
        const file = history.write(
          path,
          lines.map((line) => JSON.parse(line, spoil)),
        );
        await history.index();

        for (const { id, cwd, updatedAt } of history.summaries.values()) {
          expect([typeof id, typeof cwd, updatedAt > 0]).toEqual(['string', 'string', true]);
          z.parse(historyCalls['history.page'].output, await history.library.page({ id }));
        }
        z.parse(historyCalls['history.usage'].output, await history.library.usage(undefined, true));
        expect(history.logged).toEqual([]);
        fs.rmSync(file);
      },
    ),
    seeded(120),
  );
});

test('pages in any direction add up to the conversation', async () => {
  const parents = fc.array(fc.nat(3), { minLength: 1, maxLength: 25 });
  await fc.assert(
    fc.property(parents, fc.integer({ min: 1, max: 6 }), fc.nat(), (steps, limit, pick) =>
      withHistory(async (history) => {
        // In pi each message hangs from one of the last few. In Codex a fork leaves some behind.
        const parentOf = (at: number) => at - 1 - steps[at];
        const tree = steps.map((_, at) =>
          pi.prompt(`${at}`, parentOf(at) < 0 ? null : `${parentOf(at)}`, `${at}`),
        );
        const branch = (at: number) => (at < 0 ? [] : [...branch(parentOf(at)), `${at}`]);
        history.write(pi.path('pi'), [pi.header('pi'), ...tree]);

        const texts = steps.map((_, at) => `${at}`);
        const split = pick % texts.length;
        const kept = jsonl(codex.header(A), ...texts.slice(0, split).map(codex.prompt));
        const history_base = { thread_id: A, end_byte_offset: kept.length };
        history.write(codex.path(A), kept + jsonl(codex.prompt('left behind')));
        history.write(codex.path(B), [
          codex.header(B, { history_base }),
          ...texts.slice(split).map(codex.reply),
        ]);
        await history.start();

        for (const [id, expected] of [
          ['pi', branch(steps.length - 1)],
          [B, texts],
        ]) {
          const page = (request: object) => history.library.page({ id, limit, ...request });
          const { entries: all } = await page({ limit: 1000 });
          expect(all.map(({ text }) => text)).toEqual(expected);

          const middle = await page({ around: all[pick % all.length].position });
          const entries = [...middle.entries];
          expect(entries).toContainEqual(all[pick % all.length]);
          for (let at = middle; at.hasEarlier; entries.unshift(...at.entries)) {
            at = await page({ before: at.start });
          }
          for (let at = middle; at.hasLater; entries.push(...at.entries)) {
            at = await page({ after: at.end });
          }
          expect(entries).toEqual(all);
        }
      }),
    ),
    seeded(50),
  );
});

test('search finds just what a plain look through the messages finds', async ({ history }) => {
  const unit = fc.constantFrom(...'aAbé超时😀"\'*^-():%_\\ \n\0', 'É', 'OR', 'NEAR');
  const messages = await fc.sample(fc.string({ unit, minLength: 1, maxLength: 30 }), seeded(60));
  for (const [at, text] of messages.entries())
    history.write(claude.path(`s${at}`), [claude.reply(text)]);
  await history.index();

  const piece = fc
    .tuple(fc.constantFrom(...messages), fc.nat(12), fc.integer({ min: 1, max: 8 }))
    .map(([text, start, length]) => [...text].slice(start, start + length).join(''));
  await fc.assert(
    fc.property(fc.oneof(piece, fc.string({ unit })), async (query) => {
      const words = query
        .toLowerCase()
        .split(/[\s\0]+/)
        .filter(Boolean);
      fc.pre(words.length > 0);
      const expected = messages.flatMap((text, at) =>
        words.every((word) => text.toLowerCase().includes(word)) ? [`s${at}`] : [],
      );

      const { messages: hits } = await history.library.search(query, 100, true);
      expect(hits.map(({ id }) => id).sort()).toEqual(expected.sort());
      for (const { snippet, marks } of hits) {
        expect(
          words.some((word) =>
            snippet
              .slice(...marks[0])
              .toLowerCase()
              .includes(word),
          ),
        ).toBe(true);
      }
    }),
    seeded(400),
  );
});
