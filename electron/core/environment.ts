import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { basename, delimiter } from 'node:path';
import { messageOf } from '../../preload/contract/errors';
import { AGENT_MARKS } from './agent-marks';
import { DETACHED_MARK } from './detached';
import type { Notices } from './notices';
import { signalChild } from './processes';

const SHELL_TIMEOUT_MS = 10_000;

/** Variables that describe the process or terminal that started Perch, and would mislead a child. */
const NOT_INHERITED = [
  /^(CLAUDECODE|CLAUDE_PID|AI_AGENT|PI_CODING_AGENT|PI_SESSION_(ID|FILE))$/,
  /^CLAUDE_CODE_(CHILD_.*|ENTRYPOINT|SESSION_.*|SSE_PORT|MESSAGING_.*)$/,
  /^CODEX_(THREAD_ID|SESSION_ID|SANDBOX.*|CI)$/,
  /^(ELECTRON_RUN_AS_NODE|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|APPIMAGE|APPDIR|ARGV0|OWD)$/,
  /^(TMUX|TMUX_PANE|STY|TERM_PROGRAM.*|KITTY_.*|WEZTERM_.*|ITERM_.*|COLUMNS|LINES)$/,
  /^(npm_.*|INIT_CWD|SHLVL|PWD|OLDPWD|_)$/,
  // The choice of the one command that happened to start the core.
  /^PERCH_(PROJECT|PROJECT_SET|PRESET|TAGS|TAG_FILTER|WEB_HOST|WEB_PORT)$/,
  // A password, and to a shell.
  /^PERCH_WEB_AUTH$/,
  new RegExp(`^(${DETACHED_MARK}|PERCH_(TERMINAL|RESOLVING_ENVIRONMENT))$`),
  new RegExp(`^(${AGENT_MARKS.join('|')})$`),
];

export function loginShell(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return 'powershell.exe';
  return env.SHELL || userInfo().shell || '/bin/sh';
}

/**
 * What a terminal of the user's would have. An app started from the desktop inherits little of it,
 * since PATH and the agents' variables are usually set in an interactive rc file.
 */
export async function resolveEnvironment(notices: Notices): Promise<NodeJS.ProcessEnv> {
  const inherited = clean(process.env);
  if (process.platform === 'win32') return inherited;

  const shell = loginShell(inherited);
  try {
    const login = clean(await readShellEnvironment(shell, inherited));
    return { ...login, PATH: mergePaths(inherited.PATH, login.PATH) };
  } catch (error) {
    notices.raise({
      kind: 'shell',
      level: 'warning',
      message: `Your login shell (${shell}) ${messageOf(error)}, so agents get the PATH and variables that Perch started with. Check its start-up files, then restart Perch.`,
    });
    return inherited;
  }
}

function clean(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(
    ([name]) => !NOT_INHERITED.some((rule) => rule.test(name)),
  );
  return Object.fromEntries(kept);
}

/** Some systems' /etc/profile replaces PATH, dropping what the user added before starting Perch. */
function mergePaths(inherited = '', login = ''): string {
  const loginFolders = login.split(delimiter);
  const dropped = inherited.split(delimiter).filter((folder) => !loginFolders.includes(folder));
  return [...dropped, ...loginFolders].filter(Boolean).join(delimiter);
}

function readShellEnvironment(shell: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  // Start-up files print banners, so the variables go between two markers.
  const marker = randomUUID();
  const command = `echo ${marker}; /usr/bin/env -0; echo ${marker}`;
  const flags = /^t?csh$/.test(basename(shell)) ? ['-ic'] : ['-i', '-l', '-c'];
  const child = spawn(shell, [...flags, command], {
    env: { ...env, PERCH_RESOLVING_ENVIRONMENT: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });

  return new Promise((resolve, reject) => {
    const abandon = (): void => {
      if (child.exitCode === null && child.signalCode === null) signalChild(child, 'SIGKILL');
    };
    const timer = setTimeout(() => {
      reject(new Error(`did not finish starting within ${SHELL_TIMEOUT_MS / 1000} s`));
      abandon();
    }, SHELL_TIMEOUT_MS);
    process.once('exit', abandon);

    let output = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      const [, variables = '', rest] = output.split(`${marker}\n`);
      if (rest !== undefined) resolve(parseVariables(variables));
    });
    child.on('error', (error) => reject(new Error(`could not be run (${error.message})`)));
    child.on('close', () => {
      clearTimeout(timer);
      reject(new Error('exited before printing its environment'));
    });
  });
}

function parseVariables(listing: string): NodeJS.ProcessEnv {
  const entries = listing.split('\0').filter((entry) => entry.includes('='));
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}
