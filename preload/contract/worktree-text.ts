// Names and wording that the window and the CLI share.
import type { ChangedFile, Changes } from './changes';
import { describeSize } from './maintenance-text';
import type { Program } from './sessions';
import { counted, withCommas } from './words';
import type { Loss } from './worktrees';

/** The most agents that one prompt may go to. */
export const MAX_AGENTS_PER_PROMPT = 10;

const WORDS_IN_NAME = 4;
const MAX_WORD_LENGTH = 12;

export const STATUS_LETTERS: Record<ChangedFile['status'], string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
};

/** A branch name made of a prompt's first words. */
export function nameFromPrompt(prompt: string): string {
  const words = prompt.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? ['task'];
  return words
    .slice(0, WORDS_IN_NAME)
    .map((word) => [...word].slice(0, MAX_WORD_LENGTH).join(''))
    .join('-');
}

/** Each of several agents gets the name with its own after it: `fix-claude`, `fix-claude-2`. */
export function nameEach(name: string, programs: Program[]): { provider: Program; name: string }[] {
  return programs.map((provider, index) => {
    if (programs.length === 1) return { provider, name };
    const earlier = programs.slice(0, index).filter((other) => other === provider).length;
    return { provider, name: `${name}-${provider}${earlier > 0 ? `-${earlier + 1}` : ''}` };
  });
}

export function totalsOf({ files, omitted }: Changes): {
  count: number;
  added: number;
  removed: number;
} {
  return {
    count: files.length + omitted,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** What stands in place of the lines of a file that has none to show. */
export function describeKind({ kind, bytes }: ChangedFile): string | undefined {
  if (kind === 'text') return undefined;
  if (kind === 'repository') return 'Another repository';
  if (bytes === null) return 'Binary or very large';
  return `${kind === 'huge' ? 'Too large to compare' : 'Binary'}, ${describeSize(bytes)}`;
}

export interface Listing {
  heading: string;
  items: string[];
}

export function listing(heading: string, { count, some }: Loss['uncommitted']): Listing[] {
  if (count === 0) return [];
  const more = count > some.length ? [`and ${withCommas(count - some.length)} more`] : [];
  return [{ heading, items: [...some, ...more] }];
}

/** Whether more than ignored files would be lost. */
export function losesWork({ uncommitted, unmerged, running, hasSubmodules }: Loss): boolean {
  return uncommitted.count + unmerged.count + running.length > 0 || hasSubmodules;
}

export function describeLoss(loss: Loss): Listing[] {
  const { uncommitted, unmerged, ignored, running, base } = loss;
  const submodules = { heading: 'any unpushed commits of its submodules', items: [] };
  return [
    ...listing(counted(uncommitted.count, 'uncommitted file'), uncommitted),
    ...listing(`${counted(unmerged.count, 'commit')} not in ${base}`, unmerged),
    ...listing(`${counted(ignored.count, 'path')} that git ignores`, ignored),
    ...(loss.hasSubmodules ? [submodules] : []),
    ...listing(counted(running.length, 'running session'), {
      count: running.length,
      some: running,
    }),
  ];
}
