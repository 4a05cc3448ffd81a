import type { Hit } from '../../../preload/contract/history';
import { PROVIDER_NAMES } from '../../../preload/contract/providers';
import type { Session } from '../../../preload/contract/sessions';
import { plainLine, Query } from './query';

/** Any shorter piece of an id is in most ids. */
const MIN_ID_LENGTH = 6;

/** What is known of a session besides its row. */
export interface Extras {
  labels: string[] | undefined;
  summary: string | undefined;
}

type Fact = [source: Hit['source'], text: string];

interface Word {
  text: string;
  pattern: RegExp;
}

const NAME_WORDS = new Map(
  Object.entries(PROVIDER_NAMES).map(([provider, name]) => [
    provider,
    name.toLowerCase().split(' '),
  ]),
);

/** The most telling come first. */
const SOURCES = ['title', 'label', 'prompt', 'summary', 'branch', 'cwd', 'id', 'state'];

/** Matches sessions by what is known about them. Each word may be found in a different fact. */
export class FactSearch {
  private readonly query: Query;
  private readonly words: Word[];

  constructor(text: string) {
    this.query = Query.ofWords(text);
    this.words = this.query.patterns.map((pattern, at) => ({
      text: this.query.terms[at]?.toLowerCase() ?? '',
      pattern,
    }));
  }

  match(session: Session, extras: Extras): Hit | undefined {
    let best: Fact | undefined;
    for (const word of this.words) {
      const fact = factWith(word, session, extras);
      if (!fact) return undefined;
      if (!best || SOURCES.indexOf(fact[0]) < SOURCES.indexOf(best[0])) best = fact;
    }

    const [source, text] = best ?? ['title', session.title];
    return { id: session.id, source, position: null, ...this.query.excerpt(plainLine(text)) };
  }
}

/** Runs for every session at each key, so it builds nothing until it has a match. */
function factWith({ text, pattern }: Word, session: Session, extras: Extras): Fact | undefined {
  const { title, firstPrompt, branch, cwd, id } = session;
  const { labels, summary } = extras;
  if (pattern.test(title)) return ['title', title];

  const label = labels?.find((label) => pattern.test(label));
  if (label) return ['label', label];
  if (firstPrompt && pattern.test(firstPrompt)) return ['prompt', firstPrompt];
  if (summary && pattern.test(summary)) return ['summary', summary];
  if (branch && pattern.test(branch)) return ['branch', branch];
  if (pattern.test(cwd)) return ['cwd', cwd];
  if (text.length >= MIN_ID_LENGTH && pattern.test(id)) return ['id', id];
  return isStateOf(session, text) ? ['state', text] : undefined;
}

/** Only a whole word counts, or "act" would find every active session. */
function isStateOf({ provider, status, archived, running }: Session, word: string): boolean {
  return (
    word === status ||
    word === (archived ? 'archived' : 'active') ||
    word === (running ? 'running' : 'stopped') ||
    NAME_WORDS.get(provider)?.includes(word) === true
  );
}
