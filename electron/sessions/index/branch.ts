import type { Rewinds, TranscriptFormat } from '../../providers/transcript-format';
import type { Line, Lines } from './lines';

/** How much one rewind is taken to undo at most, so that a page costs the same in any file. */
const MAX_REWIND_BYTES = 16 * 1024 * 1024;

/** The lines before `end`, last first, without those on branches that the user has left. */
export function activeLines(lines: Lines, format: TranscriptFormat, end: number): Iterable<Line> {
  if (format.linkOf) return linkedLines(lines, format, end);
  return format.rewinds ? unrewoundLines(lines, format.rewinds, end) : lines.backward(0, end);
}

/** Where a walk back must begin, to tell which of the lines around `position` are active. */
export function horizonOf(
  lines: Lines,
  format: TranscriptFormat,
  position: number,
  end: number,
): number {
  if (format.linkOf) return end;
  if (!format.rewinds) return position;

  const [last] = lines.forward(position + MAX_REWIND_BYTES, end);
  return last?.end ?? end;
}

function* linkedLines(lines: Lines, format: TranscriptFormat, end: number): Generator<Line> {
  let wanted: string | null | undefined;

  for (const line of lines.backward(0, end)) {
    const link = format.linkOf?.(lines.head(line));
    if (link && wanted !== undefined && link.id !== wanted) continue;

    // A line with no link may be the wanted one, damaged, so the walk takes up from the next.
    wanted = link?.parentId;
    yield line;
  }
}

function* unrewoundLines(lines: Lines, rewinds: Rewinds, end: number): Generator<Line> {
  let undoneFrom = end;

  for (const line of lines.backward(0, end)) {
    if (line.start >= undoneFrom) continue;
    yield line;
    undoneFrom = firstOfSiblings(lines, rewinds, line).start;
  }
}

/** The earliest prompt that follows the same record as this line does, or else the line itself. */
function firstOfSiblings(lines: Lines, rewinds: Rewinds, line: Line): Line {
  const parent = rewinds.parentOfPrompt(lines.head(line));
  if (parent === undefined) return line;

  let first = line;
  const from = Math.max(0, line.start - MAX_REWIND_BYTES);
  for (const earlier of lines.backwardWith(parent, from, line.start)) {
    if (rewinds.parentOfPrompt(lines.head(earlier)) === parent) first = earlier;
    else if (rewinds.isRecord(lines.text('latin1', earlier.start, earlier.end), parent)) break;
  }
  return first;
}
