import type { Entry, Page, PageRequest } from '../../../preload/contract/history';
import type { Part } from '../../providers/transcript-format';
import { activeLines, horizonOf } from '../index/branch';
import { formatOf, type Segment } from '../index/catalog';
import { readLine } from '../index/facts';
import { type Line, type Lines, MAX_LINE_BYTES, withLines } from '../index/lines';
import { toEntry } from './entries';

const PAGE_ENTRIES = 60;
/** A page of very long entries ends early, at about this many characters. */
const PAGE_LENGTH = 1_000_000;

const OVERSIZED: Part = {
  kind: 'notice',
  text: `A record of more than ${MAX_LINE_BYTES / 1024 ** 2} MiB is not shown.`,
};

const TAKEN_BACK: Part = { kind: 'notice', text: 'The message above was taken back.' };

/** The entries of neighbouring records, gathered outwards from one position. */
class Run {
  readonly records: Entry[][] = [];
  /** Where the run stopped with more to show, if it did. */
  stoppedAt: number | undefined;
  private edge = 0;
  private entries = 0;
  private length = 0;

  constructor(
    private readonly limit: number,
    private readonly shows: (entry: Entry) => boolean = () => true,
  ) {}

  /** Takes a record's entries, whose far side is at `edge`. False if there is no room for them. */
  take(all: Entry[], edge: number): boolean {
    const entries = all.filter(this.shows);
    if (entries.length === 0) return true;
    if (this.entries >= this.limit || this.length >= PAGE_LENGTH) {
      this.stoppedAt = this.edge;
      return false;
    }
    this.records.push(entries);
    this.edge = edge;
    this.entries += entries.length;
    for (const entry of entries) this.length += lengthOf(entry);
    return true;
  }
}

/** Reads one page of a conversation. It reads only that page, however long the conversation is. */
export function readPage(segments: Segment[], request: PageRequest): Page {
  const { before, after, around, limit = PAGE_ENTRIES } = request;
  const size = sizeOf(segments);
  const revision = segments.map(({ file }) => file.id).join('.');
  const replaces =
    (request.revision ?? revision) !== revision ||
    (after !== undefined && !isOnBranch(segments, after));

  const earlier = new Run(around === undefined ? limit : Math.ceil(limit / 2));
  const later = new Run(around === undefined ? limit : Math.ceil(limit / 2));
  const from = replaces ? size : Math.min(size, around ?? after ?? before ?? size);
  const goesBack = replaces || after === undefined;
  const goesOn = !replaces && (around ?? after) !== undefined;
  if (goesBack) readBackward(segments, from, earlier);
  if (goesOn) readForward(segments, from, later, around);

  const start = goesBack ? (earlier.stoppedAt ?? 0) : from;
  const end = goesOn ? (later.stoppedAt ?? size) : from;
  const entries = [...earlier.records.reverse(), ...later.records].flat();
  return { entries, start, end, hasEarlier: start > 0, hasLater: end < size, revision, replaces };
}

/** The last things that the user and the agent said, oldest first. */
export function readRecentMessages(segments: Segment[], count: number): Entry[] {
  const run = new Run(count, ({ kind }) => kind === 'user' || kind === 'agent');
  readBackward(segments, sizeOf(segments), run);
  return run.records.reverse().flat().slice(-count);
}

function readBackward(segments: Segment[], from: number, run: Run): void {
  for (const segment of segments.toReversed()) {
    const end = Math.min(segment.bytes, from - segment.position);
    if (end <= 0 || run.stoppedAt !== undefined) continue;

    const format = formatOf(segment.file);
    withLines(segment.file.path, (lines) => {
      for (const line of activeLines(lines, format, horizonOf(lines, format, end, segment.bytes))) {
        if (line.end > end) continue;
        if (!run.take(entriesOf(lines, line, segment), segment.position + line.start)) return;
      }
    });
  }
}

/** The record at `wanted` is shown even if it is on a branch that the user has left. */
function readForward(segments: Segment[], from: number, run: Run, wanted?: number): void {
  for (const segment of segments) {
    const start = Math.max(0, from - segment.position);
    if (start >= segment.bytes || run.stoppedAt !== undefined) continue;

    withLines(segment.file.path, (lines) => {
      const isActive = activeTest(lines, segment, start);
      for (const line of lines.forward(start, segment.bytes)) {
        const isLeft = !isActive(line.end);
        if (isLeft && segment.position + line.start !== wanted) continue;

        const entries = entriesOf(lines, line, segment, isLeft ? [TAKEN_BACK] : []);
        if (!run.take(entries, segment.position + line.end)) return;
      }
    });
  }
}

/** Whether the record that ends at a position is still part of the conversation. */
function isOnBranch(segments: Segment[], position: number): boolean {
  const segment = segments.findLast((segment) => segment.position < position);
  if (!segment) return true;

  const end = position - segment.position;
  if (end > segment.bytes) return false;
  return withLines(segment.file.path, (lines) => activeTest(lines, segment, end)(end));
}

/** Tells whether the record that ends at a position, from `from` on, is on the active branch. */
function activeTest(
  lines: Lines,
  { file, bytes }: Segment,
  from: number,
): (end: number) => boolean {
  const format = formatOf(file);
  const horizon = horizonOf(lines, format, from, bytes);
  if (horizon === from) return () => true;

  const ends = new Set<number>();
  for (const line of activeLines(lines, format, horizon)) {
    if (line.end < from) break;
    ends.add(line.end);
  }
  return (end) => end > horizon || ends.has(end);
}

function entriesOf(lines: Lines, line: Line, segment: Segment, notes: Part[] = []): Entry[] {
  const format = formatOf(segment.file);
  const position = segment.position + line.start;
  const { at = null, parts = [] } = readLine(lines, line, format);
  const shown = line.end - line.start > MAX_LINE_BYTES ? [OVERSIZED] : parts;
  return [...shown, ...notes].flatMap(
    (part, number) => toEntry(part, { key: `${position}.${number}`, position, at }, format) ?? [],
  );
}

function sizeOf(segments: Segment[]): number {
  return segments.reduce((size, { bytes }) => size + bytes, 0);
}

function lengthOf(entry: Entry): number {
  const changes = entry.kind === 'toolCall' ? entry.changes : [];
  return changes.reduce((length, { patch }) => length + patch.length, entry.text.length);
}
