import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { ChangedFile, Changes } from '../../preload/contract/changes';
import { Queues } from '../core/queues';
import type { Checkout } from './checkout';
import { type Comparison, MAX_TEXT_BYTES, withComparison } from './comparison';
import { type Counts, type DiffEntry, parseCounts, parseEntries } from './diff-output';
import { shareOut } from './shares';
import { look, stampOf } from './stamps';
import { findEditedSubmodules } from './status';

const PATCH_FORMAT = ['--patch', '--unified=3', '--src-prefix=a/', '--dst-prefix=b/'];

const MAX_LISTED_FILES = 20_000;

/** Looking at files one by one is several times faster than through the thread pool. */
const FILES_PER_TICK = 250;

/** Git tries each named path on each file, so past this it is quicker to name none. */
const MAX_NAMED_FILES = 100;

/** Git compares on one core, so files are shared among this many runs at most. */
const MAX_GITS = 4;

/** Attributes decide which other files are binary, and a name that is not UTF-8 cannot be given. */
const NEEDS_ALL = /\.gitattributes$|\uFFFD/;

const MAX_REMEMBERED_CHECKOUTS = 10;

/** Each checkout's last counts, by file and stamp. Counting lines is most of a listing's time. */
const remembered = new Map<string, Map<string, Counts | undefined>>();

/** Every file that differs from the base, whether committed, staged, edited or new. */
export function listChanges(checkout: Checkout, asked?: string): Promise<Changes> {
  const { root, branch } = checkout;
  return withComparison(checkout, { base: asked }, async (comparison) => {
    const { base, commit, clones, diff } = comparison;
    const [differing, edited] = await Promise.all([
      diff(['--raw', '-z']).then(parseEntries),
      findEditedSubmodules(checkout),
    ]);
    const unlisted = edited.filter((name) => !differing.some(({ path }) => path === name));
    const entries = [
      ...differing,
      ...unlisted.map((path) => repositoryEntry(path, 'modified')),
      ...clones.map((path) => repositoryEntry(path, 'added')),
    ];

    const found: ChangedFile[] = [];
    for (const entry of entries.slice(0, MAX_LISTED_FILES)) {
      if (found.push(describe(root, entry)) % FILES_PER_TICK === 0) await setImmediate();
    }
    const files = await countLines(root, found, comparison);
    return { root, branch, base, commit, files, omitted: entries.length - files.length };
  });
}

export function readPatch(checkout: Checkout, base?: string, scope?: string[]): Promise<string> {
  return withComparison(checkout, { base, scope }, ({ diff }) => diff(PATCH_FORMAT));
}

/** Setting up a comparison runs git six times, so the files on a screen share one. */
export function readFilePatches(
  checkout: Checkout,
  base: string | undefined,
  files: string[][],
): Promise<string[]> {
  return withComparison(checkout, { base, scope: files.flat() }, ({ diff }) => {
    const lanes = new Queues();
    return Promise.all(
      files.map((paths, at) => lanes.run(`${at % MAX_GITS}`, () => diff(PATCH_FORMAT, paths))),
    );
  });
}

function repositoryEntry(path: string, status: DiffEntry['status']): DiffEntry {
  return { path, from: null, status, kind: 'repository', was: '' };
}

function describe(root: string, { path, from, status, kind, was }: DiffEntry): ChangedFile {
  const found = status === 'deleted' ? undefined : look(join(root, path));
  const isHuge = found !== undefined && found.size > MAX_TEXT_BYTES;
  return {
    path,
    from,
    status,
    kind: isHuge ? 'huge' : kind,
    added: 0,
    removed: 0,
    bytes: found?.size ?? null,
    stamp: `${was} ${stampOf(found)}`,
  };
}

/** The files were stamped before they are read here, so a write in between is counted next time. */
async function countLines(
  root: string,
  files: ChangedFile[],
  { diff }: Comparison,
): Promise<ChangedFile[]> {
  const keyOf = ({ stamp, path }: ChangedFile): string => `${stamp} ${path}`;
  const before = remembered.get(root);
  const texts = files.filter(({ kind }) => kind === 'text');
  const stale = texts.filter((file) => !before?.get(keyOf(file)));

  // With fewer files to choose from, git could find a rename that the list does not have.
  const hasRenames = files.some(({ from }) => from);
  const format = ['--numstat', '-z', hasRenames ? '--find-renames' : '--no-renames'];
  const outputs = await Promise.all(scopesOf(stale, hasRenames).map((each) => diff(format, each)));
  const fresh = parseCounts(outputs.join(''));
  const counts = new Map(
    texts.map((file) => [keyOf(file), fresh.get(file.path) ?? before?.get(keyOf(file))]),
  );

  if (!before && remembered.size >= MAX_REMEMBERED_CHECKOUTS) remembered.clear();
  remembered.set(root, counts);
  return files.map((file) => ({ ...file, ...counts.get(keyOf(file)) }));
}

/** The paths for each run of git that it takes to count these. No paths stand for all. */
function scopesOf(files: ChangedFile[], hasRenames: boolean): string[][] {
  if (files.length === 0) return [];
  if (files.some(({ path }) => NEEDS_ALL.test(path))) return [[]];

  const paths = files.flatMap(({ from, path }) => (from ? [from, path] : path));
  if (files.length <= MAX_NAMED_FILES) return [paths];

  // Both names of a renamed file must reach the same git.
  if (hasRenames) return [[]];
  const shares = shareOut(paths, Math.min(availableParallelism(), MAX_GITS));
  return shares.some(({ length }) => length > MAX_NAMED_FILES) ? [[]] : shares;
}
