// The user's files, read and written so that only their content ever changes.
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from '../../../preload/contract/errors';

/** A .claude.json can grow to tens of megabytes. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;

export interface Ownership {
  mode: number;
  uid?: number;
  gid?: number;
}

/** Where a path leads through its links, even to a file that does not exist yet. */
export function realTarget(file: string): string {
  try {
    return fs.realpathSync(file);
  } catch (error) {
    if (!hasCode(error, 'ENOENT') || dirname(file) === file) throw error;
  }
  const place = join(realTarget(dirname(file)), basename(file));
  const isLink = fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realTarget(resolve(dirname(place), fs.readlinkSync(place))) : place;
}

/** The outermost folder that would have to be made for a file, if any. */
export function missingFolder(file: string): string | undefined {
  const folder = dirname(file);
  if (folder === file || fs.existsSync(folder)) return undefined;
  return missingFolder(folder) ?? folder;
}

/** Null if there is no such file. */
export function readText(file: string): string | null {
  const bytes = readBytes(file);
  // A byte that was decoded by guessing would be written back as another.
  if (bytes && !isUtf8(bytes)) throw new Error('it is not UTF-8 text. Save it as UTF-8');
  return bytes?.toString() ?? null;
}

/** Whether a file has exactly this content, or for null, is missing. */
export function holds(file: string, content: string | null): boolean {
  if (content === null) return readBytes(file) === null;

  const expected = Buffer.from(content);
  return readBytes(file)?.equals(expected) ?? false;
}

function readBytes(file: string): Buffer | null {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw new Error('it is larger than 256 MiB');
  return fs.readFileSync(file);
}

/** Renaming over a read-only file would succeed, as would any write by root, so this asks first. */
export function assertWritable(file: string): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return;
  if ((stats.mode & 0o222) === 0) throw new Error('it is read-only');
  fs.accessSync(file, fs.constants.W_OK);
}

/**
 * Replaces, creates or (for null) deletes a file, which must not be a link. `confirm` is called at the
 * last moment before the file is touched, and can stop that by throwing.
 */
export function writeText(
  file: string,
  content: string | null,
  ownership: Ownership,
  confirm: () => void = () => {},
): void {
  const links = fs.statSync(file, { throwIfNoEntry: false })?.nlink ?? 0;
  // A new file would part this one from its other hard links.
  if (content !== null && links <= 1) {
    try {
      replaceAtomically(file, content, ownership, confirm);
      return;
    } catch (error) {
      // Someone else's file, a closed folder or a mounted file can only be written in place.
      if (links === 0 || !hasCode(error, 'EPERM', 'EACCES', 'EBUSY')) throw error;
    }
  }

  confirm();
  if (content === null) fs.rmSync(file, { force: true });
  else fs.writeFileSync(file, content, { flush: true });
}

function replaceAtomically(
  file: string,
  content: string,
  { mode, uid, gid }: Ownership,
  confirm: () => void,
): void {
  const draft = join(dirname(file), `.perch-${randomUUID()}`);
  try {
    fs.writeFileSync(draft, content, { mode: 0o600, flag: 'wx', flush: true });
    if (uid !== undefined && gid !== undefined) fs.chownSync(draft, uid, gid);
    fs.chmodSync(draft, mode & 0o7777);
    confirm();
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}
