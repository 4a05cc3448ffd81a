import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { mainCheckout, repositoryRoot } from '../../gateway/projects/checkout';
import { MAX_PROJECT_FILE_BYTES, readIfPresent, readProjectFile, writeOwnFile } from '../files';
import type { Paths } from '../paths';
import { isWithin } from '../paths';

export interface ProjectFile {
  file: string;
  content: string;
  /** Why it is ignored, if it cannot be read. */
  fault?: string;
}

/** A linked worktree uses the main checkout's file, and its approval, unless it has a different one. */
export function findProjectFile(paths: Paths, directory: string): ProjectFile | undefined {
  const nearest = nearestFile(paths, directory);
  const root = repositoryRoot(resolve(directory));
  const main = root && mainCheckout(root);
  const borrowed = main && nearestFile(paths, join(main, relative(root, directory)));
  if (!borrowed) return nearest;

  const own = nearest && isWithin(nearest.file, root) ? nearest : undefined;
  if (!own) return borrowed;
  return own.content === borrowed.content && !isTrusted(paths, own) ? borrowed : own;
}

/** The nearest .perch/config.toml at or above a directory, other than the user's global one. */
function nearestFile(paths: Paths, directory: string): ProjectFile | undefined {
  const folder = resolve(directory);
  const file = join(folder, '.perch', 'config.toml');
  const isGlobal = file === paths.config || dirname(file) === paths.home || folder === homedir();
  if (!isGlobal && existsSync(file)) return read(file);
  return dirname(folder) === folder ? undefined : nearestFile(paths, dirname(folder));
}

function read(file: string): ProjectFile {
  const content = readProjectFile(file);
  if (content !== undefined) return { file, content };

  const isTooLarge = statSync(file).size > MAX_PROJECT_FILE_BYTES;
  const cause = isTooLarge ? 'it is larger than 1 MiB' : 'it is not a file that you can read';
  return { file, content: '', fault: `${file} is ignored, because ${cause}.` };
}

/** Trust is given to a content at a place, so any edit needs approving again. */
export function isTrusted(paths: Paths, project: ProjectFile): boolean {
  return readIfPresent(trustRecord(paths, project)) === digest(project.content);
}

export function trust(paths: Paths, project: ProjectFile): void {
  writeOwnFile(trustRecord(paths, project), digest(project.content));
}

/** By the project's folder, since its `.perch` could be a link to that of a trusted one. */
function trustRecord(paths: Paths, { file }: ProjectFile): string {
  return join(paths.trusted, digest(realpathSync(dirname(dirname(file)))));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
