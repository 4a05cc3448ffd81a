// Transcripts in each agent's format: the recordings, and records made to order.
import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { FIXTURES } from './perch';

export const CWD = '/home/dev/shop';

/** Where the recordings go under a HOME. */
export const RECORDINGS = {
  'claude-code/projects': '.claude/projects',
  'codex/home': '.codex',
  'pi/sessions': '.pi/agent/sessions',
};

export function copyRecordings(home: string): void {
  for (const [from, to] of Object.entries(RECORDINGS)) {
    cpSync(join(FIXTURES, from), join(home, to), { recursive: true });
  }
}

export function jsonl(...records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

let clock = Date.parse('2026-03-01T12:00:00Z');

function tick(): string {
  clock += 1000;
  return new Date(clock).toISOString();
}

function claudeRecord(type: string, fields: object) {
  const stamp = { uuid: randomUUID(), timestamp: tick(), cwd: CWD, gitBranch: 'main' };
  return { parentUuid: null, isSidechain: false, type, ...fields, ...stamp, ...fields };
}

function claudeReply(block: object, stopReason: string, fields?: object) {
  const message = {
    id: `msg_${randomUUID()}`,
    role: 'assistant',
    content: [block],
    stop_reason: stopReason,
    usage: { input_tokens: 10, output_tokens: 5 },
  };
  return claudeRecord('assistant', { message, ...fields });
}

export const claude = {
  path: (id: string, project = '-home-dev-shop') => `.claude/projects/${project}/${id}.jsonl`,
  record: claudeRecord,
  user: (content: unknown, fields?: object) =>
    claudeRecord('user', { message: { role: 'user', content }, ...fields }),
  prompt: (text: string, fields?: object) =>
    claude.user(text, { origin: { kind: 'human' }, ...fields }),
  reply: (text: string, fields?: object) => claudeReply({ type: 'text', text }, 'end_turn', fields),
  call: (id: string, name: string, input: object) =>
    claudeReply({ type: 'tool_use', id, name, input }, 'tool_use'),
  result: (id: string, content: string, fields?: object) =>
    claude.user([{ tool_use_id: id, type: 'tool_result', content }], fields),
  rename: (customTitle: string) => ({ type: 'custom-title', customTitle }),
};

export const codex = {
  path: (id: string) => `.codex/sessions/2026/03/01/rollout-2026-03-01T12-00-00-${id}.jsonl`,
  record: (type: string, payload: object) => ({ timestamp: tick(), type, payload }),
  header: (id: string, fields?: object) =>
    codex.record('session_meta', { id, cwd: CWD, source: 'cli', ...fields }),
  event: (type: string, fields?: object) => codex.record('event_msg', { type, ...fields }),
  item: (type: string, fields: object) => codex.record('response_item', { type, ...fields }),
  shown: (type: string, text: string) =>
    codex.event('item_completed', { item: { type, content: [{ type: 'text', text }] } }),
  prompt: (text: string) => codex.shown('UserMessage', text),
  reply: (text: string) => codex.shown('AgentMessage', text),
};

export const pi = {
  path: (name: string) => `.pi/agent/sessions/--home-dev-shop--/${name}.jsonl`,
  header: (id: string, cwd = CWD) => ({ type: 'session', version: 3, id, timestamp: tick(), cwd }),
  record: (type: string, id: string, parentId: string | null, fields: object) => ({
    type,
    id,
    parentId,
    timestamp: tick(),
    ...fields,
  }),
  prompt: (id: string, parentId: string | null, text: string) =>
    pi.record('message', id, parentId, { message: { role: 'user', content: text } }),
  reply: (id: string, parentId: string, text: string, stopReason = 'stop') =>
    pi.record('message', id, parentId, {
      message: { role: 'assistant', content: [{ type: 'text', text }], stopReason },
    }),
};
