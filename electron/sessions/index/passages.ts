import { plainLine } from '../history/query';
import { type IndexDatabase, parseStored } from './database';
import { addTo } from './groups';

/**
 * Neighbouring messages are indexed together, about this many characters at a time. Longer passages
 * are quicker to index, and shorter ones are less often read only to find no match.
 */
const PASSAGE_LENGTH = 2048;
/** This much of a long query already leaves next to no wrong candidates. */
const MAX_TRIGRAMS = 48;
const MAX_PATTERNS = 6;
/** A pair of characters that occurs more often than this is soon found by reading the newest passages. */
const MAX_PAIR_OCCURRENCES = 2000;
/** Beyond ASCII, SQLite and JavaScript disagree on the lower case of some letters. */
const PLAIN_PAIR = /^[\p{ASCII}\P{Cased}]{2}$/u;

export interface Message {
  /** Where its record starts in the file. */
  offset: number;
  speaker: 'user' | 'agent';
  text: string;
}

type Place = [offset: number, speaker: Message['speaker']];

interface Passage {
  /** Set if it is stored already. */
  id?: number;
  /** A line for each message. */
  text: string;
  places: Place[];
}

/** Adds messages to the end of a file's passages. */
export function savePassages(database: IndexDatabase, file: number, messages: Message[]): void {
  if (messages.length === 0) return;

  // A live session's messages come one at a time, and would otherwise make a passage each.
  // A backlog's do not top one up, since an update makes FTS5 write out all that it has gathered.
  const isTrickle = messages.reduce((sum, { text }) => sum + text.length, 0) < PASSAGE_LENGTH;
  let passage = (isTrickle && unfilledPassage(database, file)) || { text: '', places: [] };
  for (const { offset, speaker, text } of messages) {
    if (passage.text.length >= PASSAGE_LENGTH) {
      save(database, file, passage);
      passage = { text: '', places: [] };
    }
    passage.text += `${plainLine(text)}\n`;
    passage.places.push([offset, speaker]);
  }
  save(database, file, passage);
}

function unfilledPassage(database: IndexDatabase, file: number): Passage | undefined {
  const sql = 'SELECT id, text, places FROM passages WHERE file = ? ORDER BY id DESC LIMIT 1';
  const last = database.row<[number, string, string]>(sql, file);
  if (!last) return undefined;

  const [id, text, places] = last;
  return text.length < PASSAGE_LENGTH ? { id, text, places: parseStored(places) } : undefined;
}

function save(database: IndexDatabase, file: number, { id, text, places }: Passage): void {
  const json = JSON.stringify(places);
  if (id === undefined) {
    const newId = database.write('INSERT INTO passages VALUES (NULL, ?, ?, ?)', file, json, text);
    database.write('INSERT INTO trigrams (rowid, text) VALUES (?, ?)', newId, text);
  } else {
    database.write('UPDATE passages SET places = ?, text = ? WHERE id = ?', json, text, id);
    database.write('UPDATE trigrams SET text = ? WHERE rowid = ?', text, id);
  }
}

/** The messages of a passage whose text passes a test, in order. */
export function messagesIn(
  database: IndexDatabase,
  file: number,
  passage: number,
  test: (text: string) => boolean,
): Message[] {
  // If the file has been forgotten meanwhile, another's passage may have taken the id.
  const sql = 'SELECT text, places FROM passages WHERE id = ? AND file = ?';
  const [text = '', places = '[]'] = database.row<[string, string]>(sql, passage, file) ?? [];
  const lines = text.split('\n');
  if (!lines.some(test)) return [];

  return parseStored<Place[]>(places)
    .map(([offset, speaker], at) => ({ offset, speaker, text: lines[at] ?? '' }))
    .filter((message) => test(message.text));
}

/** By file, the passages that may hold all of the terms. No passage is read for this. */
export function findCandidates(database: IndexDatabase, terms: string[]): Map<number, number[]> {
  const [condition, value] = narrowest(database, terms);
  // One row of JSON comes out of SQLite many times faster than thousands of rows.
  const sql = `SELECT json_group_array(json_array(file, id)) FROM passages INDEXED BY passages_by_file
    WHERE ${condition}`;
  const [json = '[]'] = database.row<[string]>(sql, value) ?? [];

  const candidates = new Map<number, number[]>();
  for (const [file, id] of parseStored<[number, number][]>(json)) addTo(candidates, file, id);
  return candidates;
}

function narrowest(database: IndexDatabase, terms: string[]): [condition: string, value: string] {
  const trigrams = [...new Set(terms.flatMap(trigramsOf))].slice(0, MAX_TRIGRAMS);
  const pair = trigrams.length === 0 && terms.find((term) => PLAIN_PAIR.test(term));
  const ids = pair && passagesWithRarePair(database, pair.toLowerCase());
  if (ids) return ['id IN (SELECT value FROM json_each(?))', ids];

  // Inside quotes nothing is syntax to FTS5.
  const match = trigrams.map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' ');
  return ["?1 = '' OR id IN (SELECT rowid FROM trigrams(?1))", match];
}

/** Their ids, as JSON. A passage ends in a line break, so each pair in it begins a trigram. */
function passagesWithRarePair(database: IndexDatabase, pair: string): string | undefined {
  const sql = `SELECT count(*), json_group_array(doc) FROM (
    SELECT doc FROM occurrences WHERE term >= ?1 AND term <= ?1 || char(0x10ffff) LIMIT ?2)`;
  const [count = 0, ids] = database.row<[number, string]>(sql, pair, MAX_PAIR_OCCURRENCES) ?? [];
  return count < MAX_PAIR_OCCURRENCES ? ids : undefined;
}

/** Drops the candidates that hold a term's trigrams only apart, which SQLite sees far sooner than we. */
export function sift(database: IndexDatabase, candidates: number[], terms: string[]): Set<number> {
  const patterns = terms
    .filter((term) => trigramsOf(term).length !== 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_PATTERNS)
    .map(likePattern);
  if (patterns.length === 0) return new Set(candidates);

  const sql = `SELECT json_group_array(id) FROM passages
    WHERE id IN (SELECT value FROM json_each(?))${' AND text LIKE ?'.repeat(patterns.length)}`;
  const [json = '[]'] = database.row<[string]>(sql, JSON.stringify(candidates), ...patterns) ?? [];
  return new Set(parseStored<number[]>(json));
}

function trigramsOf(term: string): string[] {
  const characters = [...term];
  return characters.slice(2).map((_, at) => characters.slice(at, at + 3).join(''));
}

/** LIKE knows the other case of ASCII letters only, so any character may stand for the rest. */
function likePattern(term: string): string {
  return `%${term.replace(/(?![a-zA-Z])\p{Cased}/gu, '_')}%`;
}
