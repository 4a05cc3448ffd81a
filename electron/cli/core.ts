import type { CoreClient } from '../../preload/contract';
import { hasCode, PerchError } from '../../preload/contract/errors';
import { AGENT_MARKS } from '../core/agent-marks';
import { assertCoreUsesConfigFile } from '../core/config/chosen-file';
import { findCore, type LocalRole, reachCore } from '../core/core-client';
import { perchPaths } from '../core/paths';
import { poll } from '../core/poll';

const HANDOVER_MS = 5000;
const HANDOVER_RETRY_MS = 50;

type Work<Result> = (core: CoreClient) => Promise<Result>;

/** Inside an agent the CLI is a tool, so that an agent cannot answer its own dialog by accident. */
export function ownRole(): LocalRole {
  return AGENT_MARKS.some((name) => process.env[name]) ? 'tool' : 'owner';
}

/** Runs a command's work against the core, starting a headless one if none is running. */
export async function withCore<Result>(work: Work<Result>): Promise<Result> {
  return runOn(await reachCore(perchPaths(), ownRole()), work);
}

/**
 * For long work that is safe to begin again. It carries on when the app takes over from a headless
 * core, but starts none itself, so that Quit stays quit.
 */
export async function acrossHandovers<Result>(work: Work<Result>): Promise<Result> {
  const paths = perchPaths();
  let core: CoreClient | undefined = await reachCore(paths, ownRole());
  while (core) {
    try {
      return await runOn(core, work);
    } catch (error) {
      if (!hasCode(error, 'disconnected')) throw error;
      core = await poll(() => findCore(paths, ownRole()), HANDOVER_MS, HANDOVER_RETRY_MS);
    }
  }
  throw new PerchError('disconnected', 'Perch has quit. Its terminals keep running.');
}

async function runOn<Result>(core: CoreClient, work: Work<Result>): Promise<Result> {
  try {
    assertCoreUsesConfigFile(perchPaths());
    return await work(core);
  } finally {
    core.close();
  }
}
