import type { ChildProcess } from 'node:child_process';
import type { Command } from 'commander';
import type { CoreClient, Input } from '../../../preload/contract';
import { PerchError } from '../../../preload/contract/errors';
import type { WebFlags } from '../../../preload/contract/web';
import { assertChosenFileExists, assertCoreUsesConfigFile } from '../../core/config/chosen-file';
import { findCore } from '../../core/core-client';
import { spawnDetached } from '../../core/detached';
import { electronFlags, findElectron, hasDisplay } from '../../core/electron-runtime';
import { install } from '../../core/install';
import { logFile } from '../../core/log';
import { perchPaths } from '../../core/paths';
import { poll } from '../../core/poll';
import { connect } from '../../core/socket/connect';
import { type WebOptions, webFlags, withWebVariables } from '../../web/flags';
import { ownRole, withCore } from '../core';
import { type JsonOption, report, table, warn } from '../output';
import { withWebOptions } from './web';

const OPEN_TIMEOUT_MS = 30_000;
const NO_DISPLAY = 'There is no display';
const NO_ELECTRON =
  install.kind === 'npm'
    ? 'The npm package has no window of its own'
    : 'Electron is not installed (`npm start` installs it)';

export function addAppCommands(program: Command): void {
  withWebOptions(program.command('open'))
    .description('open the app; the same as `perch` alone')
    .option('--no-web', 'serve nothing to browsers, whatever config.toml says')
    .action((options: WebOptions) => openApp(webFlags(options)));

  program
    .command('quick')
    .description('open quick launch; bind this to a key where the shortcut does not work')
    .action(async () => (await showApp('quick', ['--quick'])).close());

  program
    .command('status')
    .description('say whether the core and the terminal daemon are running')
    .option('--json', 'print JSON')
    .action(showStatus);
}

async function openApp(flags: WebFlags): Promise<void> {
  const obstacle = hasDisplay() ? await missingElectron() : NO_DISPLAY;
  if (obstacle && flags.enabled === false) throw cannotOpen(obstacle);
  if (obstacle) {
    warn(`${obstacle}, so open Perch in a browser. Ctrl+C stops serving; agents keep running.`);
    return (await import('../web/serve')).serveWeb(flags);
  }
  if (flags.enabled === undefined) return (await showApp('main')).close();

  // The flags follow by a call, which keeps a password out of the app's own command line.
  (await showApp('main', ['--no-web'])).close();
  // In this command's own role: an agent may show the window, but not serve a shell or see the link.
  const status = await withCore((core) => core.call('web.setFlags', withWebVariables(flags)));
  (await import('../web/serve')).printAddress(status, {});
}

function electronPath(): string | undefined {
  return install.isPackaged ? process.execPath : findElectron(install.root);
}

/** An app that is already running, from another install, needs none. */
async function missingElectron(): Promise<string | undefined> {
  if (electronPath()) return undefined;
  const running = await findApp();
  running?.close();
  return running ? undefined : NO_ELECTRON;
}

function cannotOpen(obstacle: string): PerchError {
  return new PerchError(
    'no_app',
    `${obstacle}, so the app cannot open. \`perch web\` and the other commands work without it.`,
  );
}

/** Shows a window of the running app, or else starts the app with these arguments. */
async function showApp(
  window: Input<'desktop.show'>['window'],
  args: string[] = [],
): Promise<CoreClient> {
  const paths = perchPaths();
  assertChosenFileExists(paths);
  const running = await findApp();
  if (running) {
    assertCoreUsesConfigFile(paths);
    await running.call('desktop.show', { window });
    return running;
  }

  const electron = electronPath();
  if (!electron || !hasDisplay()) throw cannotOpen(electron ? NO_DISPLAY : NO_ELECTRON);

  const folder = install.isPackaged ? [] : [install.root];
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const app = spawnDetached(paths, 'app', [electron, ...folder, ...electronFlags(), ...args], env);

  const opened = await poll(async () => (await findApp()) ?? hasFailed(app), OPEN_TIMEOUT_MS, 50);
  if (typeof opened === 'object') return opened;
  throw new PerchError('no_app', `The app did not open. The cause is in ${logFile(paths, 'app')}.`);
}

function hasFailed({ exitCode, signalCode }: ChildProcess): boolean {
  return Boolean(exitCode || signalCode);
}

async function findApp(): Promise<CoreClient | undefined> {
  const core = await findCore(perchPaths(), 'owner');
  const status = await core?.call('core.status').catch(() => undefined);
  if (status?.host === 'app') return core;
  core?.close();
  return undefined;
}

async function showStatus(options: JsonOption): Promise<void> {
  const paths = perchPaths();
  const [core, daemon] = await Promise.all([findCore(paths, ownRole()), connect(paths, 'daemon')]);
  daemon?.channel.close();
  const status = await core?.call('core.status').finally(() => core.close());

  const data = {
    core: status ? { pid: status.pid } : null,
    daemon: daemon ? { pid: daemon.peer.pid } : null,
    indexing: status?.indexing ?? false,
  };
  report(options, data, () =>
    table([
      ['Core', status ? `running (${status.host}, pid ${status.pid})` : 'not running'],
      ['Terminal daemon', daemon ? `running (pid ${daemon.peer.pid})` : 'not running'],
      ...(data.indexing ? [['Index', 'being built']] : []),
    ]),
  );
}
