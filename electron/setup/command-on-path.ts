import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { quote } from 'shlex';
import which from 'which';
import { readText, realTarget } from '../clients/editor/disk';
import { cannotEdit, type WholeFile } from '../clients/editor/plan';
import { batchFile, batchLiteral } from '../core/batch-file';
import { loginShell } from '../core/environment';
import { expandHome, type Paths } from '../core/paths';

const MARK = 'Added by Perch';
const MAX_SCRIPT_BYTES = 8192;
const isWindows = process.platform === 'win32';

interface Machine {
  paths: Paths;
  env: NodeJS.ProcessEnv;
}

export interface CommandPlan {
  edits: WholeFile[];
  warnings: string[];
  nextSteps: string[];
}

/** Where `perch` goes: a folder of the user's own, so that no password is needed. */
function commandFile(env: NodeJS.ProcessEnv): string {
  if (!isWindows) return join(homedir(), '.local', 'bin', 'perch');
  // Windows puts this one on every user's PATH.
  const local = env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  return join(local, 'Microsoft', 'WindowsApps', 'perch.cmd');
}

/** The changes after which typing `perch` in a new terminal runs this Perch. */
export function planCommandOnPath({ paths, env }: Machine): CommandPlan {
  const file = commandFile(env);
  const found = which.sync('perch', { path: env.PATH, nothrow: true });
  const present = found ?? (lstatSync(file, { throwIfNoEntry: false }) && file);
  if (found && realTarget(found) === realTarget(paths.launcher)) {
    return { edits: [], warnings: [], nextSteps: [] };
  }
  if (present && !(resolve(present) === file && isOwnScript(file))) {
    const warning = `There is already a \`perch\` at ${present}, so Perch leaves it alone. Its own command is ${paths.launcher}.`;
    return { edits: [], warnings: [warning], nextSteps: [] };
  }

  const command = { file, content: commandScript(paths.launcher), mode: 0o755 };
  const folders = env.PATH?.split(delimiter).map((folder) => resolve(expandHome(folder)));
  if (isWindows || folders?.includes(resolve(file, '..'))) {
    return { edits: [command], warnings: [], nextSteps: [] };
  }
  return {
    edits: [command, ...extendPath(env)],
    warnings: [],
    nextSteps: ['Open a new terminal to use the `perch` command.'],
  };
}

/** It names the launcher, which follows Perch through moves and upgrades. */
function commandScript(launcher: string): string {
  if (isWindows) return batchFile([`rem ${MARK}`, `"${batchLiteral(launcher)}" %*`]);
  return `#!/bin/sh\n# ${MARK}\nexec ${quote(launcher)} "$@"\n`;
}

function isOwnScript(file: string): boolean {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) return false;
  return found.size <= MAX_SCRIPT_BYTES && readFileSync(file).includes(MARK);
}

function extendPath(env: NodeJS.ProcessEnv): WholeFile[] {
  const { file, line } = startupOf(env);
  const before = read(file);
  if (before.split(/\r?\n/).includes(line)) return [];

  const gap = before === '' ? '' : before.endsWith('\n') ? '\n' : '\n\n';
  return [{ file, content: `${before}${gap}# ${MARK}\n${line}\n`, mode: 0o644 }];
}

/** The file that the user's shell reads in every new terminal, and the line that it needs. */
function startupOf(env: NodeJS.ProcessEnv): { file: string; line: string } {
  const inHome = (name: string): string => join(homedir(), name);
  const firstOf = (usual: string, ...others: string[]): string =>
    [usual, ...others].map(inHome).find(existsSync) ?? inHome(usual);
  const line = 'export PATH="$PATH:$HOME/.local/bin"';

  switch (basename(loginShell(env))) {
    case 'zsh':
      return { file: join(env.ZDOTDIR || homedir(), '.zshrc'), line };
    case 'bash':
      // On macOS every terminal is a login shell, which reads only the first of these.
      return process.platform === 'darwin'
        ? { file: firstOf('.bash_profile', '.bash_login', '.profile'), line }
        : { file: inHome('.bashrc'), line };
    case 'fish':
      return {
        file: join(env.XDG_CONFIG_HOME || inHome('.config'), 'fish', 'conf.d', 'perch.fish'),
        line: 'fish_add_path --path --append ~/.local/bin',
      };
    case 'csh':
    case 'tcsh':
      return { file: firstOf('.tcshrc', '.cshrc'), line: 'set path = ($path ~/.local/bin)' };
    default:
      return { file: inHome('.profile'), line };
  }
}

function read(file: string): string {
  try {
    return readText(file) ?? '';
  } catch (error) {
    throw cannotEdit(file, error);
  }
}
