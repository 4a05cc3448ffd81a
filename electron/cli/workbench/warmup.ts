import { PerchError } from '../../../preload/contract/errors';
import { counted } from '../../../preload/contract/words';
import type { Check } from '../../../preload/contract/workbench';
import { LANGUAGE_TABLE } from '../../workbench/languages';
import { policyFor } from '../../workbench/sandbox/policy';
import { warmUp } from '../../workbench/warmup';
import { type JsonOption, print, report, warn } from '../output';
import { offeredTools } from './connection';
import { setupHere } from './setup';

const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

/** Returns whether no check failed. */
export async function runWarmup(
  options: JsonOption & { timeout: string; connect: boolean },
  flags: string[],
): Promise<boolean> {
  const seconds = Number(options.timeout);
  if (!(seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS)) {
    throw new PerchError(
      'invalid_input',
      `--timeout takes seconds, above 0 and up to ${MAX_TIMEOUT_SECONDS}.`,
    );
  }
  const setup = setupHere(flags);
  if (setup.launch.isSandboxed) for (const warning of policyFor(setup).warnings) warn(warning);

  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(name, () => stop.abort(new PerchError('cancelled', 'The warmup was stopped.')));
  }

  if (options.connect) {
    const tools = await offeredTools(flags, { signal: stop.signal, timeout: seconds * 1000 });
    if (setup.settings.workbench && !tools.includes('send')) {
      throw new PerchError(
        'forbidden',
        'Perch offers no `send` inside a sandbox. Run this in your own terminal.',
      );
    }
    if (!options.json) print(`Connection: OK (${counted(tools.length, 'tool')})`);
  }

  const checks: Check[] = [];
  for await (const check of warmUp(setup, stop.signal, seconds * 1000)) {
    checks.push(check);
    if (!options.json) print(describe(check));
  }
  if (options.json) report(options, checks, String);
  return checks.every(({ status }) => status !== 'FAIL');
}

function describe({ language, status, detail }: Check): string {
  const verdict = `${LANGUAGE_TABLE[language].title}: ${status}`;
  return status === 'FAIL'
    ? `${verdict}\n${detail.replace(/^/gm, '  ')}`
    : `${verdict} (${detail})`;
}
