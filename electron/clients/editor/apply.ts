import fs from 'node:fs';
import { dirname, sep } from 'node:path';
import { messageOf, PerchError } from '../../../preload/contract/errors';
import type { Paths } from '../../core/paths';
import { backUp, expireBackups, forgetUndo } from './backups';
import { assertWritable, holds, type Ownership, realTarget, writeText } from './disk';
import { cannotEdit, type FileChange, type Plan } from './plan';

interface Write extends FileChange {
  target: string;
  ownership: Ownership;
}

/**
 * Changes every file of a plan or none, and returns the folder of the backups. It is synchronous, so
 * that two edits by one process cannot interleave.
 */
export function applyPlan(
  paths: Pick<Paths, 'backups'>,
  { changes }: Plan,
  { isUndoable = false } = {},
): string | undefined {
  if (changes.length === 0) return undefined;

  const writes = changes.map(prepare);
  const backup = takeBackup(paths.backups, writes, isUndoable);

  const begun = new Set<Write>();
  for (const write of writes) {
    try {
      fs.mkdirSync(dirname(write.target), { recursive: true });
      // Claude Code rewrites its file all day, so the check comes as late as it can.
      writeText(write.target, write.after, write.ownership, () => {
        begun.delete(write);
        assertUnchanged(write);
        begun.add(write);
      });
    } catch (error) {
      if (write.before === null) removeOwnFolders(write);
      const stuck = [...begun].reverse().filter((each) => !rollBack(each, each === write));
      if (backup) forgetUndo(backup);
      if (stuck.length > 0) throw notRestored(write, error, stuck, backup);
      throw error instanceof PerchError ? error : cannotEdit(write.file, error);
    }
  }

  for (const write of writes) if (write.after === null) removeOwnFolders(write);
  return backup;
}

/** Throws what applying the plan would, as far as that can be known without writing. */
export function checkPlan({ changes }: Plan): void {
  for (const change of changes) prepare(change);
}

function prepare(change: FileChange): Write {
  try {
    const target = realTarget(change.file);
    assertWritable(target);
    const stats = fs.statSync(target, { throwIfNoEntry: false });
    const ownership = stats ?? { mode: change.mode ?? 0o600 };
    return { ...change, target, ownership, mode: ownership.mode };
  } catch (error) {
    throw cannotEdit(change.file, error);
  }
}

function takeBackup(
  backups: string,
  changes: FileChange[],
  isUndoable: boolean,
): string | undefined {
  try {
    expireBackups(backups);
    return backUp(backups, changes, isUndoable);
  } catch (error) {
    const message = `Cannot write a backup in ${backups}: ${messageOf(error)}. No file was changed.`;
    throw new PerchError('cannot_edit', message, { cause: error });
  }
}

function assertUnchanged({ file, target, before }: Write): void {
  if (holds(target, before)) return;
  throw new PerchError(
    'file_changed',
    `${file} has changed since Perch read it. No file was changed; try again.`,
  );
}

/** Returns whether the file is as it was. */
function rollBack(write: Write, hasFailed: boolean): boolean {
  const { target, before, after, ownership } = write;
  try {
    if (!holds(target, before)) {
      // Another program has written since we did, and its change is not ours to drop.
      if (!hasFailed && !holds(target, after)) return false;
      writeText(target, before, ownership);
    }
    if (before === null) removeOwnFolders(write);
    return true;
  } catch {
    return false;
  }
}

/** Removes the folders that were made for a file, as far as they are empty. */
function removeOwnFolders({ target, ownFolder }: Write): void {
  if (!ownFolder) return;
  try {
    for (let path = target; path.startsWith(ownFolder + sep); path = dirname(path)) {
      fs.rmdirSync(dirname(path));
    }
  } catch {
    // Something else has been put there, or the folder was never made.
  }
}

function notRestored(failed: Write, cause: unknown, stuck: Write[], backup?: string): PerchError {
  const files = stuck.map((write) => write.file).join(', ');
  const next = backup ? `The originals are in ${backup}.` : 'They did not exist before.';
  return new PerchError(
    'not_restored',
    `Cannot edit ${failed.file} (${messageOf(cause)}), and cannot put back ${files}. ${next}`,
    { cause },
  );
}
