import { existsSync, renameSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { hasCode, PerchError } from '../../preload/contract/errors';
import { MIGRATIONS } from './migrations';
import type { Notices } from './notices';

/** A core that has handed over may hold the file for a moment longer. */
const BUSY_TIMEOUT_MS = 2000;

export type StateDatabase = DatabaseSync;

/** Opens state.db, the user's own data, at the present version. A damaged one is kept aside. */
export function openState(file: string, notices: Notices): StateDatabase {
  try {
    return open(file);
  } catch (error) {
    // A full disk has no room for the file that lets other programs read it meanwhile.
    if (hasCode(error, 'SQLITE_IOERR_SHMSIZE')) return open(file, 'EXCLUSIVE');
    if (!hasCode(error, 'SQLITE_CORRUPT', 'SQLITE_NOTADB')) throw error;
  }

  const aside = `${file}.damaged-${new Date().toISOString().replaceAll(':', '-')}`;
  for (const suffix of ['', '-wal', '-shm']) {
    if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  }
  notices.raise({
    kind: 'state',
    level: 'warning',
    message: `${file} was damaged, so session names, the archive and alerts start empty. The damaged file is kept as ${aside}.`,
  });
  return open(file);
}

/** Each row as an array of its columns. */
export function selectRows<Row extends unknown[]>(database: StateDatabase, sql: string): Row[] {
  return database.prepare(sql, { returnArrays: true }).all() as unknown as Row[];
}

/** On a full disk SQLite has rolled back already, and a second try would hide the cause. */
export function inTransaction(database: StateDatabase, work: () => void): void {
  database.exec('BEGIN');
  try {
    work();
    database.exec('COMMIT');
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}

function open(file: string, locking: 'NORMAL' | 'EXCLUSIVE' = 'NORMAL'): StateDatabase {
  const database = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    database.exec(`PRAGMA locking_mode = ${locking}`);
    if (pragma(database, 'quick_check(1)') !== 'ok') {
      throw new PerchError('SQLITE_CORRUPT', `${file} failed its integrity check.`);
    }
    migrate(database, file);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function migrate(database: StateDatabase, file: string): void {
  const version = Number(pragma(database, 'user_version'));
  if (version > MIGRATIONS.length) {
    throw new PerchError(
      'state_too_new',
      `${file} was written by a newer Perch. Use that version, or move the file away to start afresh.`,
    );
  }
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  if (version === MIGRATIONS.length) return;

  const steps = MIGRATIONS.slice(version).join(';');
  database.exec(`BEGIN; ${steps}; PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
}

function pragma(database: StateDatabase, name: string): unknown {
  const [row] = selectRows(database, `PRAGMA ${name}`);
  return row?.[0];
}
