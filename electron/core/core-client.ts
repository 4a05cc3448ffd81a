import { readFileSync } from 'node:fs';
import type { CoreClient } from '../../preload/contract';
import { Client } from '../../preload/contract/client';
import { hasCode, PerchError } from '../../preload/contract/errors';
import { assertChosenFileExists, withLastConfigFile } from './config/chosen-file';
import { savedDesktopVariables } from './desktop-variables';
import { spawnDetached } from './detached';
import { install } from './install';
import { coreCommand } from './launcher-target';
import { logFile } from './log';
import type { Paths } from './paths';
import { poll } from './poll';
import { connect } from './socket/connect';

const START_TIMEOUT_MS = 20_000;
const RETRY_MS = 3;

export type LocalRole = 'owner' | 'tool';

/** Connects to the core if one is running. It starts nothing. */
export async function findCore(paths: Paths, role: LocalRole): Promise<CoreClient | undefined> {
  const link = await connect(paths, role);
  if (link?.peer.protocol === null) {
    link.channel.close();
    throw new PerchError(
      'incompatible',
      `Perch ${link.peer.version} is running (pid ${link.peer.pid}), and ${install.version} cannot talk to it. Quit it, then try again.`,
    );
  }
  return link && new Client(link.channel);
}

/** As `findCore`, for a caller that will start one. A core that an upgrade has left behind quits. */
export async function findCurrentCore(
  paths: Paths,
  role: LocalRole,
): Promise<CoreClient | undefined> {
  const core = await findCore(paths, role);
  const isLeaving = await core?.call('core.leaveIfReplaced').then(
    ({ leaving }) => leaving,
    (error) => hasCode(error, 'disconnected'),
  );
  if (!isLeaving) return core;
  await core?.closed;
  return undefined;
}

/** Connects to the core, starting a headless one if none is running. */
export async function reachCore(paths: Paths, role: LocalRole): Promise<CoreClient> {
  const running = await findCurrentCore(paths, role);
  if (running) return running;

  const env = { ...savedDesktopVariables(paths), ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const corePaths = role === 'tool' ? withLastConfigFile(paths) : paths;
  assertChosenFileExists(corePaths);
  const start = () => spawnDetached(corePaths, 'core', coreCommand(paths), env);
  let child = start();

  const client = await poll(
    async () => {
      const found = await findCore(paths, role);
      if (found || child.exitCode === null) return found;
      if (child.exitCode !== 0) throw didNotStart(lastLogLine(paths));
      // It lost the lock to a core that is starting, or that has since quit.
      child = start();
      return undefined;
    },
    START_TIMEOUT_MS,
    RETRY_MS,
  );
  if (!client) throw didNotStart(`Another process holds ${paths.home} and does not answer.`);
  return client;
}

function lastLogLine(paths: Paths): string {
  const file = logFile(paths, 'core');
  const line = readFileSync(file, 'utf8').trimEnd().split('\n').at(-1);
  return line ? `${line} (more in ${file})` : `It could not write to ${file}. Is the disk full?`;
}

function didNotStart(cause: string): PerchError {
  return new PerchError('no_core', `Perch did not start. ${cause}`);
}
