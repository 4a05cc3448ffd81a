import type { Screen } from '../../pty/protocol';
import type { ScreenDialog, ScreenReading } from '../agent';
import { readNumberedMenu } from '../menus';
import {
  composerState,
  contentOf,
  dedent,
  footerStart,
  isRule,
  oneLine,
  paragraphStart,
} from '../screen-text';

const CURSOR = '›';
const SIGN_IN_CURSOR = '>';
const FOOTER = /^ {0,2}(Press enter|enter(\/esc)? |tab to add notes|esc to interrupt$)/i;
const QUESTION = /^(Would you like to|Do you want to) /;
const COUNTER = /^(Question|Field) \d+\/\d+/;
const CUT_MARK = /^ *\[… \d+ lines?\]/m;
const OPEN_ELSEWHERE = 'This conversation is open in another app';

/** The most lines that Codex draws under its composer. */
const MAX_STATUS_LINES = 6;

/** Codex's usual title, and then the thread on show, which nothing else reveals. It cuts the id short. */
export const TITLE_SETTING = 'tui.terminal_title=["spinner","thread","project","session-id"]';
const THREAD_IN_TITLE = /\| ([\da-f]{8}-[\da-f-]{20,})(?:\.\.\.)?$/;

export function readCodexScreen(screen: Screen): ScreenReading {
  return { ...readContent(screen), idPrefix: THREAD_IN_TITLE.exec(screen.title)?.[1] };
}

function readContent(screen: Screen): ScreenReading {
  const lines = contentOf(screen);
  const dialog = readMenuDialog(lines, screen.cols) ?? readOpenElsewhere(lines);
  const busy = /^[⠀-⣿]/.test(screen.title);
  if (dialog) return { dialog, composer: null, busy };

  // The same sign marks past prompts, so the composer is the one with only status lines under it.
  const first = lines.findLastIndex((line) => line.startsWith(CURSOR));
  const rule = lines.findLastIndex(isRule);
  const end = rule > first ? rule : paragraphStart(lines, lines.length);
  const isComposer =
    first >= screen.top &&
    end > first &&
    lines.length - end <= MAX_STATUS_LINES &&
    !lines.slice(first + 1, end).some((line) => /^\S/.test(line)) &&
    !lines.slice(end).some((line) => FOOTER.test(line));
  if (!isComposer) return { dialog: null, composer: null, busy };

  const justAbove = lines.slice(Math.max(first - MAX_STATUS_LINES, 0), first);
  return {
    dialog: null,
    composer: composerState(screen, first, end),
    busy: busy || justAbove.some((line) => /^[•◦] .*esc to interrupt\)/.test(line)),
  };
}

function readMenuDialog(lines: string[], cols: number): ScreenDialog | null {
  const footer = footerStart(lines, FOOTER);
  if (footer === undefined) return null;

  const menu = [CURSOR, SIGN_IN_CURSOR]
    .map((cursor) => readNumberedMenu(lines.slice(0, footer), cursor, cols))
    .find((each) => each && each.selected !== null);
  if (!menu) return null;

  const [title, body] = splitTitle(dedent(lines.slice(dialogStart(lines, menu.start), menu.start)));
  const command = /^\$ (.*)/ms.exec(body)?.[1];
  return {
    title,
    body,
    gist: command ? `Run ${oneLine(command)}` : title,
    options: menu.options,
    selected: menu.selected,
    isCut: CUT_MARK.test(body),
  };
}

/** Codex draws no border. History starts in the first column and dialogs in the third. */
function dialogStart(lines: string[], menuStart: number): number {
  const before = lines.slice(0, menuStart);
  const afterHistory = before.findLastIndex((line) => /^\S|>_ OpenAI Codex/.test(line)) + 1;
  const heading = before.findIndex(
    (line, row) =>
      row >= afterHistory && [QUESTION, COUNTER].some((rule) => rule.test(line.slice(2))),
  );
  if (heading >= 0) return heading;
  return afterHistory === 0 ? 0 : paragraphStart(lines, menuStart);
}

/** A heading is one line. A question is a paragraph, which may stand under a counter. */
function splitTitle(text: string): [string, string] {
  const separator = QUESTION.test(text) || COUNTER.test(text) ? '\n\n' : '\n';
  const uncounted = COUNTER.test(text) ? text.replace(/.*\n*/, '') : text;
  const [title = '', ...rest] = uncounted.split(separator);
  return [oneLine(title), rest.join(separator).trim()];
}

function readOpenElsewhere(lines: string[]): ScreenDialog | null {
  const footer = paragraphStart(lines, lines.length);
  const notice = oneLine(lines.slice(paragraphStart(lines, footer), footer).join(' '));
  if (!/^ *r retry/.test(lines[footer] ?? '') || !notice.includes('This conversation is open'))
    return null;
  return {
    title: OPEN_ELSEWHERE,
    body: 'Close it there, then retry.',
    gist: OPEN_ELSEWHERE,
    options: [
      { label: 'Retry', key: 'r' },
      { label: 'Fork', key: 'f' },
      { label: 'Exit', key: 'q' },
    ],
    selected: null,
    isCut: false,
  };
}
