import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { spawn } from 'cross-spawn';
import { messageOf } from '../../../preload/contract/errors';
import type { Written } from '../../clients/connect';
import { serverArgs } from '../../clients/launch';
import { DETACHED_MARK } from '../../core/detached';
import { install } from '../../core/install';
import { logFile } from '../../core/log';
import { type Paths, pathVariables } from '../../core/paths';
import { takeLaunchFlags } from '../../workbench/flags';
import { warn } from '../output';

export interface Warmup {
  pid?: number;
  log: string;
}

/**
 * Prepares the workbench with the package and flags that this client will start it with. It starts no
 * core, as set-up never does. A failure leaves the client connected.
 */
export async function startWarmup(
  paths: Paths,
  { place, options }: Written,
): Promise<Warmup | undefined> {
  const { flags } = takeLaunchFlags(serverArgs(place, options));
  const [program, start] = options.npx
    ? ['npx', ['-y', options.npx]]
    : [process.execPath, [install.script('cli')]];
  try {
    const log = logFile(paths, `warmup-${new Date().toISOString().replaceAll(':', '-')}`);
    const output = openSync(log, 'a', 0o600);
    const child = spawn(program, [...start, 'warmup', '--no-connect', ...flags], {
      cwd: place.link.directory,
      env: {
        ...process.env,
        ELECTRON_RUN_AS_NODE: '1',
        ...pathVariables(paths),
        [DETACHED_MARK]: '1',
      },
      stdio: ['ignore', output, output],
      detached: true,
      windowsHide: true,
    });
    closeSync(output);
    await once(child, 'spawn');
    child.unref();
    return { pid: child.pid, log };
  } catch (error) {
    warn(`Cannot start the warmup: ${messageOf(error)}. Run \`perch warmup\` yourself.`);
    return undefined;
  }
}
