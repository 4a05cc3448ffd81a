import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { hasCode } from '../../preload/contract/errors';
import { makePrivateFolder, type Paths } from './paths';

export interface Lock {
  release(): void;
}

/**
 * Takes the lock that makes this process the core, or gives undefined if another has it. Node has
 * no file locks, but SQLite's are the operating system's own, so a crash cannot leave one behind.
 */
export function tryLock(paths: Paths): Lock | undefined {
  makePrivateFolder(paths.run);
  const file = join(paths.run, 'core.lock');
  const database = new DatabaseSync(file);
  try {
    // With no journal, it can be taken on a full disk.
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (hasCode(error, 'SQLITE_BUSY')) return undefined;
    if (!hasCode(error, 'SQLITE_NOTADB')) throw error;
  }
  // It is damaged, and nothing is ever stored in it.
  truncateSync(file);
  return tryLock(paths);
}
