import { SerializeAddon } from '@xterm/addon-serialize';
import headless from '@xterm/headless';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameReader, writeMessage } from '../../electron/core/socket/frames';
import { Backlog } from '../../electron/pty/daemon/backlog';
import { SequenceJoiner, withoutQueries } from '../../electron/pty/daemon/sequences';
import { applyReport } from '../../electron/pty/daemon/status-reports';
import { scrollsWhole, writeNow } from '../../electron/pty/daemon/xterm-internals';

const QUERIES = [
  '\x1b[c',
  '\x1b[>c',
  '\x1b[6n',
  '\x1b[?6n',
  '\x1b[?2026$p',
  '\x1b[?u',
  '\x1b[>q',
  '\x1b[18t',
  '\x1b]11;?\x07',
  '\x1b]4;1;?\x1b\\',
  '\x1b]7501;?\x1b\\',
  '\x1b]52;c;?\x07',
  '\x1bP$qm\x1b\\',
];
const OUTPUT = [
  'plain ',
  '修',
  '\r\n',
  '\x1b[1;31m',
  '\x1b[?25l',
  '\x1b[>1u',
  '\x1b(B',
  '\x1b7',
  '\x1b]0;why?\x07',
  '\x1b]8;;http://a/?\x1b\\',
];

function cut<Whole extends string | Buffer>(whole: Whole, places: number[]): Whole[] {
  const ends = [...places.map((place) => place % (whole.length + 1)), whole.length].sort(
    (a, b) => a - b,
  );
  return ends.map((end, index) => whole.slice(ends[index - 1] ?? 0, end) as Whole);
}

test('wherever output is cut, viewers get all of it but the queries', async () => {
  const pieces = fc.array(fc.constantFrom(...QUERIES, ...OUTPUT));
  const property = fc.property(pieces, fc.array(fc.nat()), (sent, places) => {
    const joiner = new SequenceJoiner();
    const seen = cut(sent.join(''), places).map((chunk) => withoutQueries(joiner.push(chunk)));
    expect(seen.join('')).toBe(sent.filter((piece) => OUTPUT.includes(piece)).join(''));
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('wherever a socket cuts its bytes, the same messages come out', async () => {
  const message = fc.oneof(
    fc.record({ type: fc.constant('listen' as const), name: fc.string({ unit: 'grapheme' }) }),
    fc.record({
      type: fc.constant('bytes' as const),
      stream: fc.integer({ min: 1 }),
      data: fc.uint8Array().map(Buffer.from),
    }),
  );
  const property = fc.property(fc.array(message), fc.array(fc.nat()), (messages, places) => {
    const written: Buffer[] = [];
    const socket = { writable: true, cork() {}, uncork() {}, write: (data) => written.push(data) };
    for (const each of messages) writeMessage(socket as never, each);

    const reader = new FrameReader(1e6);
    const received: unknown[] = [];
    for (const chunk of cut(Buffer.concat(written), places)) {
      reader.push(chunk);
      for (let frame = reader.next(); frame; frame = reader.next()) received.push(frame);
    }
    expect(received).toEqual(messages);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('status reports are kept by id, and a state keeps the time that it began', () => {
  const bodies = [
    'state=working',
    'state=working:id=a',
    'state=working:msg=aGk=',
    'state=blocked:id=b',
    'state=clear:id=a',
    'nonsense',
  ];
  const reports = bodies.reduce((before, body, time) => applyReport(before, body, time), []);

  expect(reports).toMatchObject([
    { id: null, state: 'working', message: 'hi', since: 0 },
    { id: 'b', state: 'blocked', since: 3 },
  ]);
  expect(applyReport(reports, 'state=clear', 9)).toEqual([]);
});

test('skipping what would scroll away leaves the terminal as parsing it all would', async () => {
  const line = fc.constantFrom(
    'text\r\n',
    'a line that is long enough to wrap\r\n',
    '\r\n',
    '修\t',
    'x\n',
    '\r',
  );
  const style = fc.constantFrom('\x1b[31m', '\x1b[1;44m', '\x1b[22m', '\x1b[0m', '\x1b[m');
  const other = fc.constantFrom(
    '\x1b[H',
    '\x1b[2;3r',
    '\x1b[r',
    '\x1b[9B',
    '\x1b[?1049h',
    '\x1b[?1049l',
  );
  const piece = fc.oneof({ arbitrary: line, weight: 60 }, { arbitrary: style, weight: 8 }, other);
  let skippedLength = 0;

  const property = fc.property(fc.array(piece, { minLength: 50, maxLength: 300 }), (pieces) => {
    const [eager, lazy] = [0, 1].map(
      () =>
        new headless.Terminal({
          cols: 20,
          rows: 4,
          scrollback: 3,
          allowProposedApi: true,
          logLevel: 'off',
        }),
    );
    const write = (output: string) => {
      skippedLength -= output.length;
      writeNow(lazy, output);
    };
    const backlog = new Backlog(
      { write, linesToForget: () => (scrollsWhole(lazy) ? 3 + 2 * 4 : Infinity) },
      600,
    );
    for (const output of pieces) {
      skippedLength += output.length;
      writeNow(eager, output);
      backlog.write(output);
    }
    backlog.flush();

    const [expected, actual] = [eager, lazy].map((terminal) => {
      const serializer = new SerializeAddon();
      terminal.loadAddon(serializer);
      return serializer.serialize();
    });
    expect(actual).toBe(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(skippedLength).toBeGreaterThan(10_000);
});
