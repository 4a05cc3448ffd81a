import { dirname, join, relative } from 'node:path';
import { PerchError } from '../../preload/contract/errors';
import { type StateDatabase, selectRows } from '../core/state';
import type { Origin } from './checkout';

export interface WorktreeRecord extends Origin {
  /** Its branch too. */
  name: string;
  path: string;
  /** The main checkout. */
  repository: string;
  /** The record stays, so that its sessions are still listed under their repository. */
  isRemoved: boolean;
}

/** The worktrees that Perch has made, from state.db. All are kept in memory and written through. */
export class WorktreeStore {
  private readonly byPath = new Map<string, WorktreeRecord>();

  constructor(private readonly state: StateDatabase) {
    const rows = selectRows<[string, string]>(state, 'SELECT path, record FROM worktrees');
    for (const [path, record] of rows) {
      this.byPath.set(path, JSON.parse(record));
    }
  }

  present(): WorktreeRecord[] {
    return [...this.byPath.values()].filter(({ isRemoved }) => !isRemoved);
  }

  /** The one that a directory is in. */
  of(directory: string): WorktreeRecord | undefined {
    if (this.byPath.size === 0) return undefined;
    const parent = dirname(directory);
    return this.byPath.get(directory) ?? (parent === directory ? undefined : this.of(parent));
  }

  requirePresent(directory: string): void {
    const worktree = this.of(directory);
    if (!worktree?.isRemoved) return;
    throw new PerchError(
      'worktree_removed',
      `The worktree ${worktree.name} has been removed. Start a new one of that name to go on in it.`,
    );
  }

  /** The same place in the main checkout, whose project settings are the ones that count. */
  counterpartOf(directory: string): string {
    const worktree = this.of(directory);
    return worktree ? join(worktree.repository, relative(worktree.path, directory)) : directory;
  }

  save(record: WorktreeRecord): void {
    this.state
      .prepare('INSERT OR REPLACE INTO worktrees VALUES (?, ?)')
      .run(record.path, JSON.stringify(record));
    this.byPath.set(record.path, record);
  }
}
