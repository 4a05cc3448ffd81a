import { type Fields, parseObject } from '../../providers/transcript-values';
import { type Bytes, openBytes } from './bytes';

/** Far past a pasted image or a tool's output. A longer line is passed over. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024;

const HEAD_BYTES = 320;
/** Reads start small, for a glance at one end, and double while they go on. */
const FIRST_READ_BYTES = 32 * 1024;
const WINDOW_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** `end` lies just past the line break. */
export interface Line {
  start: number;
  end: number;
}

const spareWindows: Buffer[] = [];

/** Opens a transcript for the length of one synchronous job. */
export function withLines<Result>(path: string, use: (lines: Lines) => Result): Result {
  const bytes = openBytes(path);
  const window = spareWindows.pop() ?? Buffer.allocUnsafeSlow(WINDOW_BYTES);
  try {
    return use(new Lines(bytes, window));
  } finally {
    spareWindows.push(window);
    bytes.close();
  }
}

/** The lines of a file of any size, in either direction, through one small window on its bytes. */
export class Lines {
  private view: Buffer;
  private viewStart = 0;

  constructor(
    private readonly bytes: Bytes,
    private readonly window: Buffer,
  ) {
    this.view = window.subarray(0, 0);
  }

  get size(): number {
    return this.bytes.size;
  }

  /** Where the last whole record ends. What follows it is still being written. */
  wholeEnd(): number {
    const last = { start: this.lastIndexOf(NEWLINE, 0, this.size) + 1, end: this.size };
    return last.start < last.end && this.record(last) ? last.end : last.start;
  }

  *forward(from: number, to: number): Generator<Line> {
    for (let start = from; start < to;) {
      const end = this.endOfLine(start, to);
      yield { start, end };
      start = end;
    }
  }

  *backward(from: number, to: number): Generator<Line> {
    for (let end = to; end > from;) {
      const start = Math.max(from, this.lastIndexOf(NEWLINE, from, end - 1) + 1);
      yield { start, end };
      end = start;
    }
  }

  /** The lines that hold `marker`, last first. Much quicker than looking at each line. */
  *backwardWith(marker: string, from: number, to: number): Generator<Line> {
    for (let found = this.lastIndexOf(marker, from, to); found >= 0;) {
      const start = this.lastIndexOf(NEWLINE, 0, found) + 1;
      yield { start, end: this.endOfLine(found, to) };
      found = this.lastIndexOf(marker, from, start);
    }
  }

  /** The first few hundred bytes of a line: enough to tell its kind without parsing it. */
  head({ start, end }: Line): string {
    return this.text('latin1', start, Math.min(end, start + HEAD_BYTES));
  }

  /** Undefined for a line that is blank, damaged or too long. */
  record({ start, end }: Line): Fields | undefined {
    return end - start > MAX_LINE_BYTES ? undefined : parseObject(this.text('utf8', start, end));
  }

  text(encoding: BufferEncoding, start: number, end: number): string {
    if (this.holds(start) && this.holds(end - 1)) {
      return this.view.toString(encoding, start - this.viewStart, end - this.viewStart);
    }
    const buffer = Buffer.allocUnsafe(end - start);
    return buffer.toString(encoding, 0, this.bytes.read(buffer, start, buffer.length));
  }

  private endOfLine(from: number, to: number): number {
    for (let at = from; at < to; at = this.viewStart + this.view.length) {
      if (!this.holds(at)) this.load(at, Math.min(to, at + this.nextReadBytes(at)));
      // The file has been cut short since it was opened.
      if (!this.holds(at)) break;

      const found = this.view.indexOf(NEWLINE, at - this.viewStart);
      if (found >= 0) return Math.min(to, this.viewStart + found + 1);
    }
    return to;
  }

  private lastIndexOf(needle: string | number, from: number, to: number): number {
    const length = typeof needle === 'string' ? needle.length : 1;
    // Each read overlaps the one before, so that no needle is cut in two.
    for (let end = to; end - length >= from; end = this.viewStart + length - 1) {
      if (!(this.holds(end - length) && this.holds(end - 1))) {
        this.load(Math.max(from, end - this.nextReadBytes(end)), end);
      }
      const found = this.view.lastIndexOf(needle, end - length - this.viewStart);
      if (found >= 0) return this.viewStart + found >= from ? this.viewStart + found : -1;
    }
    return -1;
  }

  private holds(position: number): boolean {
    return position >= this.viewStart && position < this.viewStart + this.view.length;
  }

  private nextReadBytes(position: number): number {
    const goesOn = this.holds(position) || this.holds(position - 1);
    return Math.max(FIRST_READ_BYTES, goesOn ? Math.min(this.view.length * 2, WINDOW_BYTES) : 0);
  }

  private load(start: number, end: number): void {
    this.view = this.window.subarray(0, this.bytes.read(this.window, start, end - start));
    this.viewStart = start;
  }
}
