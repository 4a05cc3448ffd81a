import type { HookEvent } from './agent';

const STATES: Record<string, HookEvent['state']> = {
  SessionStart: 'opened',
  UserPromptSubmit: 'working',
  PermissionRequest: 'waiting',
  PostToolUse: 'working',
  Stop: 'finished',
  Interrupt: 'interrupted',
  SessionEnd: 'closed',
};

/** Reads the hook payload that Claude Code and Codex share. */
export function readStandardHook(payload: Record<string, unknown>): HookEvent | undefined {
  const { hook_event_name: name, session_id: sessionId, tool_input: input } = payload;
  const state = STATES[String(name)];
  if (!state || typeof sessionId !== 'string') return undefined;
  // A subagent's approval blocks its parent's screen; the rest of its life is not the parent's state.
  if (payload.agent_id && state !== 'waiting' && name !== 'PostToolUse') return undefined;

  return { sessionId, state, detail: state === 'waiting' ? describeInput(input) : null };
}

export function describeInput(input: unknown): string | null {
  if (typeof input !== 'object' || input === null) return null;
  if ('command' in input && typeof input.command === 'string') return input.command;

  const asText = (value: unknown): string =>
    typeof value === 'string' ? value : JSON.stringify(value);
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${asText(value)}`)
    .join('\n');
}
