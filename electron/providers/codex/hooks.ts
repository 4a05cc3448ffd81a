import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Paths } from '../../core/paths';
import type { GlobalHook, HookEvent } from '../agent';
import { HOOK_TIMEOUT_SECONDS, hookCommand } from '../hook-command';
import { describeInput, readStandardHook } from '../hook-payload';

export const TRUST_NOTE =
  'Start Codex and trust the new hooks when it asks. Until then it skips them.';

/** In Perch's own terminals the screen tells the rest. */
const LAUNCH_EVENTS = { SessionStart: 'session_start', PermissionRequest: 'permission_request' };

const GLOBAL_EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
  'SessionEnd',
];

/** The made-up file that Codex files the hooks of `-c` under. */
const FLAGS_FILE =
  process.platform === 'win32'
    ? 'C:\\<session-flags>\\config.toml'
    : '/<session-flags>/config.toml';

/**
 * Flags that add Perch's hooks to one launch and trust exactly those. Nothing is written, and the
 * user's own hooks keep whatever trust they have.
 */
export function launchHookFlags(paths: Paths): string[] {
  const command = hookCommand(paths, 'codex');
  const timeout = HOOK_TIMEOUT_SECONDS;
  const definition = `[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${timeout}}]}]`;

  const trusted = Object.values(LAUNCH_EVENTS).map((event) => {
    // Codex hashes this form, with its keys in this order.
    const identity = {
      event_name: event,
      hooks: [{ async: false, command, timeout, type: 'command' }],
    };
    const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
    return `${JSON.stringify(`${FLAGS_FILE}:${event}:0:0`)}={trusted_hash="sha256:${hash}"}`;
  });
  const settings = [
    ...Object.keys(LAUNCH_EVENTS).map((event) => `hooks.${event}=${definition}`),
    `hooks.state={${trusted.join(',')}}`,
  ];
  return settings.flatMap((setting) => ['-c', setting]);
}

export function readCodexHook(payload: Record<string, unknown>): HookEvent | undefined {
  if (payload.hook_event_name !== 'PreToolUse') return readStandardHook(payload);
  return {
    sessionId: String(payload.session_id),
    state: 'calling',
    detail: describeInput(payload.tool_input),
    processMark: `CODEX_TOOL_CALL_ID=${payload.tool_use_id}`,
  };
}

export const codexGlobalHook: GlobalHook = {
  file: (folder) => join(folder, 'hooks.json'),
  note: TRUST_NOTE,
  isIn: (content) => content.includes('hook codex --global'),

  // Appended, because Codex withdraws its trust from a hook that changes position.
  install: (file, paths) => ({
    file,
    format: 'json',
    edits: GLOBAL_EVENTS.map((event) => ({ kind: 'append', ...globalEntry(paths, event) })),
  }),
  remove: (file, paths) => ({
    file,
    format: 'json',
    edits: GLOBAL_EVENTS.map((event) => ({
      kind: 'removeItem',
      prune: 2,
      ...globalEntry(paths, event),
    })),
    whenEmptied: null,
  }),
};

function globalEntry(paths: Paths, event: string) {
  const hook = { type: 'command', command: hookCommand(paths, 'codex', '--global') };
  // Codex waits for a hook, and only the start of a shell command can be seen afterwards.
  const only = event === 'PreToolUse' && { matcher: 'Bash' };
  return { path: ['hooks', event], value: { ...only, hooks: [hook] } };
}
