// What the tray, the window and the CLI all say about the gateway's controls. It holds no schema.

import type { Approval, CallEntry, ChangeEntry, Mode, ToolCall } from './controls';
import type { Tool } from './servers';
import { withCommas } from './words';

export const MODES = ['allow', 'read-only', 'ask'] as const;

export const MODE_WORDS: Record<Mode, { label: string; meaning: string }> = {
  allow: { label: 'Allow', meaning: 'Every call passes, and approval is left to each client.' },
  'read-only': { label: 'Read-only', meaning: 'Only tools that are marked read-only pass.' },
  ask: { label: 'Ask', meaning: 'Tools that are not marked read-only wait for your approval.' },
};

export const OUTCOME_WORDS: Record<CallEntry['outcome'], string> = {
  waiting: 'Needs you',
  running: 'Running',
  ok: 'Done',
  error: 'Failed',
  blocked: 'Blocked',
  denied: 'Denied',
  cancelled: 'Cancelled',
};

/** The feed is for glancing at. The audit log goes back much further. */
export const MAX_FEED_ENTRIES = 300;

const CHARACTERS_PER_TOKEN = 4;

export function toolLabel({ server, tool }: Pick<ToolCall, 'server' | 'tool'>): string {
  return server === null ? tool : `${server}/${tool}`;
}

export function describeChange({ change, from }: ChangeEntry): string {
  return `${change}, from ${from === null ? 'config.toml' : `the ${from}`}`;
}

export function approvalTitle(approval: Approval): string {
  return `${approval.client} wants to run ${toolLabel(approval)}`;
}

/** All that the user needs to judge a call: where it runs, and with what. */
export function approvalDetails({ project, arguments: args, omittedCharacters }: Approval): string {
  const omitted = `${withCommas(omittedCharacters)} more characters are not shown.`;
  const parts = [project && `In ${project}`, args, omittedCharacters > 0 && omitted];
  return parts.filter(Boolean).join('\n');
}

export function describeDuration(ms: number): string {
  if (ms < 1) return '<1 ms';
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Roughly what a tool takes of a model's context, from the parts that clients send to it. */
export function tokensOf({ name, description, inputSchema }: Tool): number {
  const sent = JSON.stringify({ name, description, inputSchema });
  return Math.ceil(sent.length / CHARACTERS_PER_TOKEN);
}
