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
  /** The earliest record that a prompt seen so far follows. */
  let followedFrom = end;

  for (const line of lines.backward(0, end)) {
    if (line.start >= undoneFrom) continue;
    yield line;

    const fork = forkOf(lines, rewinds, line);
    if (!fork) continue;
    // Two agents on one session fork it too. Then a later prompt goes on from the earlier branch.
    if (followedFrom >= line.start) undoneFrom = fork.firstPrompt.start;
    followedFrom = Math.min(followedFrom, fork.parent?.start ?? end);
  }
}

/** For a prompt: the record that it follows, and the earliest prompt to do so, which may be itself. */
function forkOf(
  lines: Lines,
  rewinds: Rewinds,
  prompt: Line,
): { parent?: Line; firstPrompt: Line } | undefined {
  const id = rewinds.parentOfPrompt(lines.head(prompt));
  if (id === undefined) return undefined;

  let firstPrompt = prompt;
  const from = Math.max(0, prompt.start - MAX_REWIND_BYTES);
  for (const line of lines.backwardWith(id, from, prompt.start)) {
    if (rewinds.parentOfPrompt(lines.head(line)) === id) firstPrompt = line;
    else if (rewinds.isRecord(lines.text('latin1', line.start, line.end), id)) {
      return { parent: line, firstPrompt };
    }
  }
  return { firstPrompt };
}
