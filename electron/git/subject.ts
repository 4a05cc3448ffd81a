import type { changeCalls } from '../../preload/contract/changes';
import { PerchError } from '../../preload/contract/errors';
import type { Session } from '../../preload/contract/sessions';
import type { worktreeCalls } from '../../preload/contract/worktrees';
import { Lazy } from '../core/lazy';
import type { Context, Subject } from '../core/subject';
import type { Launcher } from '../sessions/launch/launcher';
import type { Sessions } from '../sessions/sessions';
import type { Occupants } from './remove';
import type { WorktreeRecord } from './store';

export function changesSubject(
  context: Context,
  sessions: Sessions,
  launcher: Launcher,
): Subject<typeof changeCalls> {
  const review = new Lazy(() =>
    import('./review').then((code) => code.reviewHandlers(context, sessions, launcher)),
  );

  return {
    handlers: {
      'changes.list': async (...call) => (await review.get())['changes.list'](...call),
      'changes.patch': async (...call) => (await review.get())['changes.patch'](...call),
      'changes.filePatches': async (...call) =>
        (await review.get())['changes.filePatches'](...call),
      'changes.wait': async (...call) => (await review.get())['changes.wait'](...call),
      'changes.open': async (...call) => (await review.get())['changes.open'](...call),
      'changes.pending': async (...call) => (await review.get())['changes.pending'](...call),
      'changes.commit': async (...call) => (await review.get())['changes.commit'](...call),
      'changes.merge': async (...call) => (await review.get())['changes.merge'](...call),
      'changes.pullRequest': async (...call) =>
        (await review.get())['changes.pullRequest'](...call),
    },
  };
}

export function worktreesSubject(
  { environment }: Context,
  sessions: Sessions,
  launcher: Launcher,
): Subject<typeof worktreeCalls> {
  const { worktrees } = sessions;

  function sessionsIn({ path }: WorktreeRecord): Session[] {
    return sessions.all().filter(({ cwd }) => worktrees.of(cwd)?.path === path);
  }

  async function find({ id, path = '' }: { id?: string; path?: string }): Promise<WorktreeRecord> {
    await sessions.catchUp();
    const directory = id ? (await sessions.resolve(id)).cwd : path;
    worktrees.requirePresent(directory);
    const record = worktrees.of(directory);
    if (record) return record;
    throw new PerchError('no_worktree', `${directory} is not a worktree that Perch made.`);
  }

  function occupantsOf(record: WorktreeRecord): Occupants {
    const running = sessionsIn(record).filter(({ id }) => sessions.isOpen(id));
    return { running, stop: () => launcher.stopWithShells(running) };
  }

  return {
    handlers: {
      async 'worktrees.list'() {
        await sessions.catchUp();
        return worktrees.present().map((record) => {
          const { name, path, repository, base } = record;
          const sessionIds = sessionsIn(record).map(({ id }) => id);
          return { name, path, repository, base, sessionIds };
        });
      },

      async 'worktrees.inspect'(target) {
        const { inspectWorktree } = await import('./remove');
        const record = await find(target);
        return inspectWorktree(record, await environment, occupantsOf(record));
      },

      async 'worktrees.remove'({ digest, ...target }) {
        const { removeWorktree } = await import('./remove');
        const record = await find(target);
        const tip = await removeWorktree(record, await environment, occupantsOf(record), digest);
        worktrees.save({ ...record, isRemoved: true });
        for (const { id } of sessionsIn(record)) sessions.catalog.touch(id);
        return { tip };
      },
    },
  };
}
