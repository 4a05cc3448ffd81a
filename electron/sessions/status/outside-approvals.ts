import { setTimeout as sleep } from 'node:timers/promises';
import {
  environmentsOf,
  isStillRunning,
  listProcesses,
  type ProcessInfo,
} from '../../core/processes';
import type { HookEvent } from '../../providers/agent';
import type { Observer } from './observer';

/** An answer usually comes soon or not for a long time, so the looks grow further apart. */
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;
const PAUSE_GROWTH = 1.1;
const REMEMBERED_CALLS = 32;

/**
 * No hook says that a command has been approved, and in another terminal there is no screen to show
 * it. What does show is that the agent has started the command's process.
 */
export class OutsideApprovals {
  private calls: HookEvent[] = [];

  constructor(private readonly observer: Observer) {}

  /** A request for approval does not name its call, so it is matched to one by its command. */
  remember(call: HookEvent): void {
    this.calls = [call, ...this.calls].slice(0, REMEMBERED_CALLS);
  }

  /** Settles once the request that was just heard is no longer the session's state. */
  async watch(agent: ProcessInfo, { sessionId, detail }: HookEvent): Promise<void> {
    const call = this.calls.find((each) => each.sessionId === sessionId && each.detail === detail);
    if (!call?.processMark || process.platform === 'win32') return;

    const request = this.observer.factsOf(sessionId).hook;
    for (let pause = FIRST_PAUSE_MS; ; pause *= PAUSE_GROWTH) {
      await sleep(Math.min(pause, LONGEST_PAUSE_MS), undefined, { ref: false });
      if (this.observer.factsOf(sessionId).hook !== request || !isStillRunning(agent)) return;
      if (hasChildWith(agent, call.processMark)) break;
    }
    this.observer.hear({ sessionId, state: 'working', detail: null });
  }
}

function hasChildWith(agent: ProcessInfo, variable: string): boolean {
  const children = listProcesses().filter(({ parent }) => parent === agent.pid);
  const environments = environmentsOf(children.map(({ pid }) => pid));
  return children.some(({ pid }) => environments.get(pid)?.includes(variable));
}
