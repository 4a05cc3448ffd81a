import type { Hit } from '../../../preload/contract/history';

const SNIPPET_LENGTH = 160;
/** Short enough that the match shows in a narrow list. */
const LEAD_IN_LENGTH = 24;

/** Text as it is searched and shown in snippets: one line, with one spelling for each accent. */
export function plainLine(text: string): string {
  return text
    .replace(/[\s\x00-\x1f]{2,}|[^\S ]|[\x00-\x1f]/g, ' ')
    .trim()
    .normalize();
}

/** Pieces of plain text to be found, anywhere in a word and in either case. */
export class Query {
  readonly patterns: RegExp[];
  private readonly anyTerm: RegExp;

  constructor(readonly terms: string[]) {
    const longestFirst = terms.toSorted((a, b) => b.length - a.length);
    this.patterns = terms.map((term) => new RegExp(RegExp.escape(term), 'iu'));
    this.anyTerm = new RegExp(longestFirst.map(RegExp.escape).join('|'), 'giu');
  }

  static ofWords(text: string): Query {
    return new Query([...new Set(plainLine(text).split(' '))].filter(Boolean));
  }

  isAllIn(text: string): boolean {
    return this.patterns.every((pattern) => pattern.test(text));
  }

  isAnyIn(text: string): boolean {
    return this.patterns.some((pattern) => pattern.test(text));
  }

  /** The part of a line around its first match. */
  excerpt(line: string): Pick<Hit, 'snippet' | 'marks'> {
    const first = Math.max(0, line.search(this.anyTerm));
    const start = first > LEAD_IN_LENGTH ? startOfWord(line, first - LEAD_IN_LENGTH, first) : 0;
    const longest = Math.max(...this.terms.map((term) => term.length));
    const end = Math.max(start + SNIPPET_LENGTH, first + longest);

    // A cut may fall inside a character.
    const middle = line.slice(start, end).replace(/\p{Surrogate}/gu, '');
    const snippet = `${start > 0 ? '…' : ''}${middle}${end < line.length ? '…' : ''}`;
    const matches = [...snippet.matchAll(this.anyTerm)];
    return { snippet, marks: matches.map((match) => [match.index, match.index + match[0].length]) };
  }
}

function startOfWord(line: string, from: number, to: number): number {
  return from + line.slice(from, to).indexOf(' ') + 1;
}
