import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { isTooDeep, TOO_DEEP } from '../../core/nesting';
import { isTable, type Table, type Value } from './data';
import { foldJson } from './json-fold';
import { containerAt, entryOf, JSON_TRIVIA } from './json-ranges';
import { appendEntry, type NewEntry, removeEntry, skip } from './list';
import type { Syntax } from './syntax';
import { indentAt, lineEnding, lineNumber, splice, startsLine } from './text';

export function jsonSyntax({ allowsComments }: { allowsComments: boolean }): Syntax {
  return {
    seed(text) {
      if (skip(text, 0, JSON_TRIVIA) < text.length) return text;
      const ending = lineEnding(text);
      return `${text}${/^$|\n$/.test(text) ? '' : ending}{}${ending}`;
    },

    parse(text) {
      const data = parseValue(text, allowsComments);
      if (!isTable(data)) throw new Error('it does not hold a JSON object');
      if (isTooDeep(data)) throw new Error(`it is ${TOO_DEEP}`);
      return data satisfies Table;
    },

    fold: foldJson,

    insert(text, path, value) {
      const parent = containerAt(text, path.slice(0, -1));
      return appendEntry(text, parent, newEntry(text, value, path.at(-1)), JSON_TRIVIA);
    },

    replace(text, path, value) {
      const entry = entryOf(text, containerAt(text, path.slice(0, -1)), path.at(-1));
      const range = { start: entry.valueStart, end: entry.end };
      const { inline, block } = newEntry(text, value);
      const ownsLine = startsLine(text, entry.start);
      return splice(text, range, ownsLine ? block(indentAt(text, entry.start)) : inline);
    },

    remove(text, path, gap) {
      const parent = containerAt(text, path.slice(0, -1));
      const index = parent.entries.indexOf(entryOf(text, parent, path.at(-1)));
      return removeEntry(text, parent, index, JSON_TRIVIA, gap);
    },

    append: (text, path, value) =>
      appendEntry(text, containerAt(text, path), newEntry(text, value), JSON_TRIVIA),

    removeItem: (text, path, index, gap) =>
      removeEntry(text, containerAt(text, path), index, JSON_TRIVIA, gap),

    remains: () => true,
  };
}

function parseValue(text: string, allowsComments: boolean): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The slower parser knows comments, and its errors do not quote a file that may hold secrets.
    const errors: ParseError[] = [];
    const options = { disallowComments: !allowsComments, allowTrailingComma: allowsComments };
    let data: unknown;
    try {
      data = parse(text, errors, options);
    } catch (error) {
      throw error instanceof RangeError ? new Error(`it is ${TOO_DEEP}`) : error;
    }

    const [first] = errors;
    if (!first) return data;
    throw new Error(`line ${lineNumber(text, first.offset)}: ${describe(first, text)}`);
  }
}

function describe({ error, offset }: ParseError, text: string): string {
  const name = printParseErrorCode(error);
  if (name === 'InvalidCommentToken') return 'this file must be plain JSON, without comments';
  if (/[\]}]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(',')) {
    return 'this file must be plain JSON, without a comma before a closing bracket';
  }
  return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** A value, or with a key a member, written the way that the rest of the file is. */
function newEntry(text: string, value: Value, key?: string): NewEntry {
  const isMinified = /^\{"[^\n]*\n?$/.test(text);
  const space = isMinified ? '' : ' ';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${space}`;
  const lines = JSON.stringify(value, null, unit).split('\n');
  const oneLine = isMinified ? JSON.stringify(value) : lines.map((line) => line.trim()).join(' ');

  return {
    inline: label + oneLine,
    block: (indent) => label + lines.join(lineEnding(text) + indent),
    space,
    first: isMinified ? { pad: '' } : { indent: unit },
  };
}
