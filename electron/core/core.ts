import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Channel } from '../../preload/contract/channel';
import type { coreCalls } from '../../preload/contract/core';
import type { Role } from '../../preload/contract/define';
import type { desktopCalls } from '../../preload/contract/desktop';
import { expireBackups } from '../clients/editor/backups';
import { hostsSubject } from '../hosts/subject';
import { Config } from './config/config';
import { Dispatcher } from './dispatcher';
import { resolveEnvironment } from './environment';
import { writeOwnFile } from './files';
import { install, watchInstall } from './install';
import { refreshLauncher } from './launcher';
import type { Lock } from './lock';
import { openLog } from './log';
import { Notices } from './notices';
import type { Paths } from './paths';
import { listen } from './socket/listen';
import { ensureToken } from './socket/tokens';
import { openState } from './state';
import type { Context, Handlers } from './subject';
import { createSubjects } from './subjects';

/** How long leaving waits for calls that are still running. */
const FINISH_CALLS_MS = 3000;

/** The process that the core runs in. */
export interface Host {
  /** Given by the app, and by nothing else. */
  desktop?(context: Context): Handlers<typeof desktopCalls>;
  firstPaint?: Promise<void>;
  appFlags?: Context['appFlags'];
  indexWorker?: Context['indexWorker'];
  /** Called once the core has closed. */
  exit(): void;
}

export interface Core {
  attach(channel: Channel, role: Role): void;
  /** True when no one is connected and nothing is running that needs the core. */
  isIdle(): boolean;
  /** Finishes calls, closes and exits. Terminals keep running. */
  quit(): Promise<void>;
}

export async function startCore(paths: Paths, lock: Lock, host: Host): Promise<Core> {
  const isReplaced = watchInstall();
  const log = openLog(paths, 'core');
  const dispatcher = new Dispatcher(log, () => config.current.agents_control_perch);
  const notices = new Notices(dispatcher.emit);
  const environment = resolveEnvironment(notices);
  const config: Config = new Config(paths, notices);
  const state = openState(paths.state, notices);
  const attach = (channel: Channel, role: Role): void => dispatcher.attach(channel, role);
  const context: Context = {
    paths,
    config,
    state,
    notices,
    log,
    environment,
    emit: dispatcher.emit,
    attach,
    firstPaint: host.firstPaint,
    indexWorker: host.indexWorker,
    appFlags: host.appFlags,
  };

  const { subjects, isIndexing } = createSubjects(context);
  subjects.push(hostsSubject(context, dispatcher));
  for (const subject of subjects) dispatcher.register(subject.handlers);
  if (host.desktop) dispatcher.register(host.desktop(context));

  let quitting: Promise<void> | undefined;
  function quit(): Promise<void> {
    quitting ??= close().finally(host.exit);
    return quitting;
  }

  async function close(): Promise<void> {
    server.close();
    await Promise.race([dispatcher.finishCalls(), sleep(FINISH_CALLS_MS)]);
    await Promise.allSettled(subjects.map(async (subject) => subject.close?.()));
    config.close();
    state.close();
    // Callers take a closed connection to mean that another core can start.
    lock.release();
    dispatcher.disconnectAll();
  }

  function leaveIf(leaving: boolean): { leaving: boolean } {
    if (leaving) setImmediate(quit);
    return { leaving };
  }

  const handlers: Handlers<typeof coreCalls> = {
    'core.status': () => ({
      pid: process.pid,
      version: install.version,
      host: host.desktop ? 'app' : 'headless',
      indexing: isIndexing(),
      platform: process.platform,
      homeDirectory: homedir(),
    }),
    'core.notices': () => notices.all(),
    'core.quit': () => {
      setImmediate(quit);
      writeOwnFile(paths.quitMark, '');
    },
    'core.handOver': ({ builtAt }) =>
      leaveIf(!host.desktop || builtAt > install.builtAt || isReplaced()),
    'core.leaveIfReplaced': () => leaveIf(!host.desktop && isReplaced()),
  };
  dispatcher.register(handlers);

  process.on('uncaughtException', (error) => log('Uncaught error', error));
  rmSync(paths.quitMark, { force: true });
  refreshLauncher(paths);
  expireBackups(paths.backups);

  const roles = ['owner', 'tool'] as const;
  const tokens = new Map(roles.map((role) => [role, ensureToken(paths, role)]));
  const server = await listen(paths, paths.coreSocket, tokens, (channel, { role, isSandboxed }) =>
    dispatcher.attach(channel, isSandboxed ? 'tool' : role, { isSandboxed }),
  );

  return {
    attach,
    isIdle: () => !dispatcher.hasCallers && !subjects.some((subject) => subject.isBusy?.()),
    quit,
  };
}
