import { once } from 'node:events';
import { spawn } from 'cross-spawn';
import type { changeCalls } from '../../preload/contract/changes';
import { Queues } from '../core/queues';
import type { Context, Handlers } from '../core/subject';
import { requireDirectory } from '../sessions/launch/directories';
import type { Launcher } from '../sessions/launch/launcher';
import type { Sessions } from '../sessions/sessions';
import { type Checkout, findCheckout } from './checkout';
import { listChanges, readFilePatches, readPatch } from './diff';
import { editorCommand } from './editor';
import { commitAll, mergeIntoBase } from './landing';
import { readPending } from './pending';
import { openPullRequest } from './pull-request';
import { look } from './stamps';
import { CheckoutWatcher } from './watcher';

/** Looking at, and landing, the work in a session's checkout. */
export function reviewHandlers(
  { config, environment }: Context,
  sessions: Sessions,
  launcher: Launcher,
): Handlers<typeof changeCalls> {
  const watchers = new Map<string, CheckoutWatcher>();
  const landing = new Queues();

  async function checkoutOf(id: string): Promise<Checkout> {
    const { cwd } = sessions.catalog.exactly(id) ?? (await sessions.resolve(id));
    sessions.worktrees.requirePresent(cwd);
    const checkout = await findCheckout(requireDirectory(cwd), await environment);
    const worktree = sessions.worktrees.of(cwd);
    return { ...checkout, origin: worktree?.path === checkout.root ? worktree : undefined };
  }

  /** One at a time in a repository, so that each merge starts from the last. */
  async function land<Result>(
    id: string,
    work: (checkout: Checkout) => Promise<Result>,
  ): Promise<Result> {
    const checkout = await checkoutOf(id);
    return landing.run(checkout.commonDir, () => work({ ...checkout, git: checkout.git.acting() }));
  }

  return {
    'changes.list': async ({ id, base }) => listChanges(await checkoutOf(id), base),
    'changes.patch': async ({ id, base, paths }) => ({
      patch: await readPatch(await checkoutOf(id), base, paths),
    }),
    'changes.filePatches': async ({ id, base, files }) => ({
      patches: await readFilePatches(await checkoutOf(id), base, files),
    }),

    async 'changes.wait'({ id, mark }) {
      const checkout = await checkoutOf(id);
      // A worktree that is removed and made again is another folder, at the same path.
      const key = `${checkout.root} ${look(checkout.root)?.birthtimeMs}`;
      const watcher = watchers.getOrInsertComputed(
        key,
        () => new CheckoutWatcher(checkout, () => watchers.delete(key)),
      );
      return { mark: await watcher.wait(mark) };
    },

    async 'changes.open'({ id, path, line }) {
      const { root } = await checkoutOf(id);
      const env = await environment;
      const command = editorCommand(config.current.editor, env, { root, path, line });
      if (!command.hasWindow) return launcher.runBeside(await sessions.resolve(id), path, command);

      const child = spawn(command.program, command.args, { env, stdio: 'ignore', detached: true });
      child.unref();
      await once(child, 'spawn');
    },

    'changes.pending': async ({ id }) => readPending(await checkoutOf(id)),
    'changes.commit': async ({ id, message }) => ({
      commit: await land(id, (checkout) => commitAll(checkout, message)),
    }),
    'changes.merge': ({ id }) => land(id, mergeIntoBase),
    'changes.pullRequest': (input) =>
      land(input.id, (checkout) => openPullRequest(checkout, input)),
  };
}
