import { createHash } from 'node:crypto';
import { PerchError } from '../../preload/contract/errors';
import { withCommas } from '../../preload/contract/words';
import { type Checkout, findFork } from './checkout';
import type { Git } from './git';
import { withReadOnlyGit } from './read-only';

/** A larger file is listed, but its lines are not compared. */
export const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** So many are a dependency or build folder that is not ignored, and reading them takes minutes. */
const MAX_NEW_FILES = 100_000;

const SHA1_LENGTH = 40;

/** The user's settings must change neither the format, nor which files count as changed. */
const DIFF = [
  ...[
    `core.bigFileThreshold=${MAX_TEXT_BYTES}`,
    'core.quotePath=false',
    'diff.autoRefreshIndex=true',
    'diff.suppressBlankEmpty=false',
  ].flatMap((setting) => ['-c', setting]),
  '--literal-pathspecs',
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--find-renames',
  '--submodule=short',
  '--ignore-submodules=dirty',
];

/** A checkout's files, new ones included, held against where its work began. */
export interface Comparison {
  base: string;
  commit: string;
  /** Clones inside the checkout that are not submodules, which git does not look into. */
  clones: string[];
  diff(format: string[], paths?: string[]): Promise<string>;
}

/** With `scope`, only those paths are looked at. */
export function withComparison<Result>(
  checkout: Checkout,
  { base: asked, scope = [] }: { base?: string; scope?: string[] },
  work: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  const fork = findFork(checkout, asked);
  // It is found meanwhile, and its failure is reported below.
  fork.catch(() => {});

  return withReadOnlyGit(checkout, async (git) => {
    const { newFiles, clones } = await listUntracked(git, scope);
    const { base, commit } = await fork;
    await addPlaceholders(git, newFiles, commit);

    const diff = async (format: string[], paths = scope): Promise<string> =>
      (await git.run([...DIFF, ...format, commit, '--', ...paths])).toString();
    return work({ base, commit, clones, diff });
  });
}

async function listUntracked(
  git: Git,
  scope: string[],
): Promise<{ newFiles: string[]; clones: string[] }> {
  const list = ['--literal-pathspecs', 'ls-files', '-oz', '--exclude-standard'];
  const listed = await git.run([...list, '--', ...scope]);
  const untracked = listed.toString('latin1').split('\0').slice(0, -1);
  if (untracked.length > MAX_NEW_FILES) {
    throw new PerchError(
      'too_large',
      `${git.cwd} has over ${withCommas(MAX_NEW_FILES)} new files. Add the generated ones to .gitignore.`,
    );
  }
  return {
    newFiles: untracked.filter((name) => !name.endsWith('/')),
    clones: untracked
      .filter((name) => name.endsWith('/'))
      .map((name) => Buffer.from(name.slice(0, -1), 'latin1').toString()),
  };
}

/**
 * Git sees a new file, or a move to one, only if the index names it. Named as if empty, it is read
 * from disk and nothing is stored. Each name is its bytes, as Latin-1. `anyId` shows which hash the
 * repository uses.
 */
async function addPlaceholders(git: Git, names: string[], anyId: string): Promise<void> {
  if (names.length === 0) return;

  const hash = createHash(anyId.length === SHA1_LENGTH ? 'sha1' : 'sha256');
  const emptyBlob = hash.update('blob 0\0').digest('hex');
  const entries = names.map((name) => `100644 ${emptyBlob}\t${name}\0`).join('');
  await git.run(['update-index', '-z', '--index-info'], Buffer.from(entries, 'latin1'));
}
