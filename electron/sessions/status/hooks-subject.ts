import { PerchError } from '../../../preload/contract/errors';
import type { hookCalls } from '../../../preload/contract/hooks';
import {
  enabledProviders,
  PROVIDER_NAMES,
  type Provider,
} from '../../../preload/contract/providers';
import { readIfPresent } from '../../core/files';
import { lineageOf } from '../../core/processes';
import type { Context, Subject } from '../../core/subject';
import type { HookEvent } from '../../providers/agent';
import { AGENTS } from '../../providers/agents';
import { agentFolder } from '../../providers/folders';
import type { Sessions } from '../sessions';
import { OutsideApprovals } from './outside-approvals';

/** An agent runs a hook through one of these. */
const SHELL = /^-?(sh|bash|dash|zsh|fish|ksh)$/;

export function hooksSubject(context: Context, sessions: Sessions): Subject<typeof hookCalls> {
  const { terminals, observer, presence, follower, index } = sessions;
  const approvals = new OutsideApprovals(observer);

  async function hearFromTerminal(terminalId: string, event: HookEvent): Promise<void> {
    // Where two files share the agent's id, the list knows one of them by another.
    const { sessionId } = terminals.require(terminalId).label;
    if (index.summaries.get(sessionId)?.agentId === event.sessionId) {
      observer.hear({ ...event, sessionId });
      return;
    }
    if (event.state === 'opened') await follower.follow(terminalId, event.sessionId, Date.now());
    observer.hear(event);
  }

  function hearFromOutside(provider: Provider, hookPid: number, event: HookEvent): void {
    if (event.state === 'calling') {
      approvals.remember(event);
      return;
    }
    const ancestors = lineageOf(hookPid);
    const agent = ancestors.find(({ name }) => !SHELL.test(name));
    if (agent) {
      const lineage = ancestors.slice(ancestors.indexOf(agent));
      const sighting = {
        provider,
        sessionId: event.sessionId,
        at: Date.now(),
        pid: agent.pid,
        lineage,
      };
      presence.report(sighting, event.state !== 'closed');
    }
    observer.hear(event);
    if (agent && event.state === 'waiting') void approvals.watch(agent, event);
  }

  return {
    handlers: {
      async 'hooks.report'({ provider, pid, terminalId, global, payload }) {
        const event = AGENTS[provider].readHook(payload);
        if (!event) return;

        await terminals.link.ready;
        const isInPerch = terminals.runningAgents().some(({ id }) => id === terminalId);
        // In Perch's terminals a global hook repeats the launch's own, or speaks for a nested agent.
        if (!isInPerch) hearFromOutside(provider, pid, event);
        else if (terminalId && !global) await hearFromTerminal(terminalId, event);
      },

      async 'hooks.global'() {
        const env = await context.environment;
        return enabledProviders(env.PERCH_PROVIDERS).flatMap((provider) => {
          const hook = AGENTS[provider].globalHook;
          if (!hook) return [];
          const file = hook.file(agentFolder(provider, env));
          return {
            provider,
            file,
            note: hook.note,
            installed: hook.isIn(readIfPresent(file) ?? ''),
          };
        });
      },

      async 'hooks.setGlobal'({ provider, installed }) {
        const hook = AGENTS[provider].globalHook;
        if (!hook)
          throw new PerchError('invalid_input', `${PROVIDER_NAMES[provider]} needs no hook.`);

        const file = hook.file(agentFolder(provider, await context.environment));
        if (hook.isIn(readIfPresent(file) ?? '') === installed) return;

        const { planEdits } = await import('../../clients/editor/plan');
        const { applyPlan } = await import('../../clients/editor/apply');
        const edit = installed
          ? hook.install(file, context.paths)
          : hook.remove(file, context.paths);
        applyPlan(context.paths, planEdits([edit]));
      },
    },
  };
}
