import { existsSync } from 'node:fs';
import { quote } from 'shlex';
import { batchFile, batchLiteral } from './batch-file';
import { writeOwnFile } from './files';
import { install } from './install';
import { type Target, targetFile, workingTarget } from './launcher-target';
import type { Paths } from './paths';

const INSTALL_IS_GONE =
  'perch: Perch has been moved or removed. Start it once from its new place, and this command works again.';

/**
 * Writes bin/perch, the one path that hooks and client configs name, so that they survive a move or
 * an upgrade.
 */
export function refreshLauncher(paths: Paths): void {
  const present = workingTarget(paths);
  const target = present && !supersedes(present) ? present : ownTarget();

  writeOwnFile(paths.launcher, launcherScript(paths.home, target), 0o700);
  writeOwnFile(targetFile(paths), JSON.stringify(target));
}

/** Takes over a launcher whose install has gone. It makes none where there was none. */
export function mendLauncher(paths: Paths): void {
  if (![paths.launcher, targetFile(paths)].every(existsSync) || workingTarget(paths)) return;
  try {
    refreshLauncher(paths);
  } catch {
    // On a full or read-only disk `perch doctor` must still run, and it reports the launcher.
  }
}

/** Only the app can open a window, and `npx` may run an old version for one client. */
function supersedes(present: Target): boolean {
  switch (install.kind) {
    case 'app':
      return true;
    case 'npm':
      return present.kind === 'npm' ? install.builtAt >= present.builtAt : present.kind !== 'app';
    case 'checkout':
      return false;
  }
}

function ownTarget(): Target {
  // Plain Node starts three times as fast as Electron does as Node, and a checkout has one.
  const node = install.kind === 'checkout' ? process.env.npm_node_execpath : undefined;
  return {
    runtime: node ?? process.execPath,
    script: install.script('cli'),
    root: install.landmark,
    kind: install.kind,
    builtAt: install.builtAt,
  };
}

function launcherScript(home: string, target: Target): string {
  return process.platform === 'win32' ? batchScript(home, target) : shellScript(home, target);
}

function shellScript(home: string, { runtime, script, root }: Target): string {
  return [
    '#!/bin/sh',
    `export PERCH_HOME=${quote(home)} ELECTRON_RUN_AS_NODE=1`,
    `[ -e ${quote(root)} ] || { echo ${quote(INSTALL_IS_GONE)} >&2; exit 1; }`,
    // Homebrew and version managers delete the old Node when they upgrade it.
    `[ -x ${quote(runtime)} ] || exec node ${quote(script)} "$@"`,
    `exec ${quote(runtime)} ${quote(script)} "$@"`,
    '',
  ].join('\n');
}

function batchScript(home: string, { runtime, script, root }: Target): string {
  return batchFile([
    'setlocal',
    `set "PERCH_HOME=${batchLiteral(home)}"`,
    'set ELECTRON_RUN_AS_NODE=1',
    `if not exist "${batchLiteral(root)}" (echo ${INSTALL_IS_GONE} 1>&2 & exit /b 1)`,
    `"${batchLiteral(runtime)}" "${batchLiteral(script)}" %*`,
  ]);
}
