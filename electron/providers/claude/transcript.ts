import { basename, dirname, join } from 'node:path';
import { agentFolder } from '../folders';
import type { Edit, ToolCall, TranscriptFormat } from '../transcript-format';
import { asFields, asList, asText } from '../transcript-values';
import { readClaudeRecord } from './transcript-records';

/** Folders beside `projects` that hold an entry named after each session. */
const SESSION_FOLDERS = ['file-history', 'session-env', 'tasks', 'image-cache'];

const BULK_RECORDS = [
  /^\{"type":"(api-request|file-history|call-started|last-prompt|mode"|permission-mode)/,
  /^\{[^{]*\{"role":"user","content":\[\{("tool_use_id"|"type":"tool_result")/,
  /^\{[^{]*"attachment":\{"type":"(?!queued_command)/,
];

/** Results of parallel tools share a parent too, so only prompts tell of a rewind. */
const PROMPT =
  /^\{"parentUuid":"([\w-]+)","isSidechain":false,[^{]*\{"role":"user","content":(?!\[\{("tool_use_id"|"type":"tool_result"))/;

export const claudeTranscripts: TranscriptFormat = {
  // The deepest are <project>/<session>/subagents/workflows/<run>/.
  folders: (env) => [{ path: join(agentFolder('claude', env), 'projects'), depth: 5 }],
  fileName: /\.jsonl$/,
  keyOf,
  laterFileSupersedes: false,
  read: readClaudeRecord,
  bulk: new RegExp(BULK_RECORDS.map((pattern) => pattern.source).join('|')),
  // Claude Code writes its titles again as a session goes on, to keep them near the end.
  lookBack: { type: 'custom-title', bytes: 64 * 1024 },
  rewinds: {
    parentOfPrompt: (head) => PROMPT.exec(head)?.[1],
    isRecord: (line, id) => line.includes(`"uuid":"${id}"`),
  },
  changesOf,
  belongings,
};

function keyOf(file: string): string {
  return basename(file, '.jsonl');
}

function changesOf({ name, input }: ToolCall): Edit[] {
  const fields = asFields(input);
  const path = asText(fields.file_path);
  if (!path) return [];
  if (name === 'Write') return [{ path, before: '', after: asText(fields.content) ?? '' }];

  const edits = name === 'Edit' ? [fields] : asList(fields.edits);
  return edits.map((edit) => ({
    path,
    before: asText(edit.old_string) ?? '',
    after: asText(edit.new_string) ?? '',
  }));
}

function belongings(file: string): string[] {
  const id = keyOf(file);
  // A name such as "..jsonl" must not lead to a folder that other sessions share.
  if (!/^[\w-]{36}$/.test(id)) return [];

  const project = dirname(file);
  const home = dirname(dirname(project));
  return [
    join(project, id),
    join(home, 'debug', `${id}.txt`),
    ...SESSION_FOLDERS.map((folder) => join(home, folder, id)),
  ];
}
