import { rmSync } from 'node:fs';
import { DatabaseSync, type StatementSync } from 'node:sqlite';

/** Raise it whenever the tables change, or what a transcript is read as. The cache is then rebuilt. */
const VERSION = 6;

/** Writes are gathered into one transaction for this long. A crash loses only work to be redone. */
const COMMIT_AFTER_MS = 1000;

const SETTINGS = `
  PRAGMA page_size = 16384;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA journal_size_limit = 4194304;
  PRAGMA secure_delete = ON;
`;

const TABLES = `
  CREATE TABLE roots (list TEXT NOT NULL);
  CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL, digest TEXT NOT NULL);
  CREATE TABLE scans (file INTEGER PRIMARY KEY, end INTEGER NOT NULL, facts TEXT NOT NULL);
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL, places TEXT NOT NULL, text TEXT NOT NULL
  );
  CREATE INDEX passages_by_file ON passages (file);
  CREATE VIRTUAL TABLE trigrams USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = trigram, detail = none
  );
  INSERT INTO trigrams (trigrams, rank) VALUES ('hashsize', 4194304);
  INSERT INTO trigrams (trigrams, rank) VALUES ('automerge', 8);
  CREATE VIRTUAL TABLE occurrences USING fts5vocab (trigrams, instance);
  CREATE TABLE usage (file INTEGER NOT NULL, responses TEXT NOT NULL);
  CREATE INDEX usage_by_file ON usage (file);
`;

type Value = string | number;

/** The database is damaged, of another version or cannot be written, and should be started afresh. */
export class CacheError extends Error {}

export function deleteDatabase(file: string): void {
  for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true });
}

/** index.db, which holds nothing that cannot be read again from the transcripts. */
export class IndexDatabase {
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();
  private commitTimer: NodeJS.Timeout | undefined;

  constructor(file: string) {
    this.connection = guarded(() => new DatabaseSync(file, { timeout: 2000 }));
    this.execute(SETTINGS);

    const [version] = this.row<[number]>('PRAGMA user_version') ?? [];
    if (version === 0) this.execute(`BEGIN; ${TABLES} PRAGMA user_version = ${VERSION}; COMMIT`);
    else if (version !== VERSION) throw new CacheError(`${file} is of version ${version}.`);
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return guarded(() => this.prepare(sql).all(...values) as unknown as Row[]);
  }

  row<Row extends unknown[]>(sql: string, ...values: Value[]): Row | undefined {
    return guarded(() => this.prepare(sql).get(...values) as Row | undefined);
  }

  /** Returns the id of the row, if it inserted one. */
  write(sql: string, ...values: Value[]): number {
    if (!this.commitTimer) {
      this.execute('BEGIN');
      this.commitTimer = setTimeout(() => this.commit(), COMMIT_AFTER_MS);
    }
    // FTS5's own rows, which may be the last inserted, have ids too large for a number.
    const run = () => this.prepare(sql, { readBigInts: true }).run(...values);
    return Number(guarded(run).lastInsertRowid);
  }

  commit(): void {
    if (!this.commitTimer) return;

    clearTimeout(this.commitTimer);
    this.commitTimer = undefined;
    this.execute('COMMIT');
  }

  private execute(sql: string): void {
    guarded(() => this.connection.exec(sql));
  }

  private prepare(sql: string, options: { readBigInts?: boolean } = {}): StatementSync {
    return this.statements.getOrInsertComputed(sql, () =>
      this.connection.prepare(sql, { returnArrays: true, ...options }),
    );
  }
}

/** Reads a column of JSON. SQLite does not notice damage inside a value. */
export function parseStored<Stored>(json: string): Stored {
  return guarded(() => JSON.parse(json));
}

function guarded<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new CacheError(String(cause), { cause });
  }
}
