import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from '../../preload/contract/errors';
import { makePrivateFolder } from './paths';

export const MAX_PROJECT_FILE_BYTES = 1024 * 1024;

export function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** A small file of a project, which may hold a pipe or a link to a device: reading those never ends. */
export function readProjectFile(file: string): string | undefined {
  try {
    const found = statSync(file);
    return found.isFile() && found.size <= MAX_PROJECT_FILE_BYTES
      ? readFileSync(file, 'utf8')
      : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a JSON file that Perch can do without, so that a damaged one counts as missing. */
export function readCache<Cached>(file: string): Cached | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Writes one of Perch's own files, so that no reader sees half of it. Not for the user's files. */
export function writeOwnFile(file: string, content: string, mode = 0o600): void {
  if (readIfPresent(file) === content) return;

  makePrivateFolder(dirname(file));
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
