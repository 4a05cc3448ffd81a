import type { FileChange, RateLimit, Tokens } from '../../preload/contract/history';
import type { LastTurn } from './transcript';

/** Facts of which the first in a file holds. */
export interface Origin {
  agentId?: string;
  cwd?: string;
  createdAt?: number;
  firstPrompt?: string;
  /** Where the record of the first prompt ends. */
  firstPromptEnd?: number;
  /** Written by a subagent or a reviewer, with no person in it. */
  isChild?: boolean;
  parentId?: string;
  resumable?: boolean;
  /** The conversation begins with the first `bytes` of another file, which `keyOf` names. */
  base?: { key: string; bytes: number };
}

/** Facts of which the last in a file holds. */
export interface Latest {
  cwd?: string;
  branch?: string | null;
  customTitle?: string | null;
  generatedTitle?: string;
  tag?: string | null;
  pullRequest?: string;
  /** A copy of another agent's conversation that nobody has continued. */
  isImport?: boolean;
  turn?: LastTurn;
  /** When the agent last marked a turn as over without saying how it went. */
  closedAt?: number;
  activeAt?: number;
  rateLimits?: { at: number; windows: RateLimit[] };
  /** What running totals of tokens belong to, or null where each response has a record. */
  totalsOf?: string | null;
}

export interface ToolCall {
  name: string;
  input: unknown;
}

/** One thing that a conversation shows. */
export type Part =
  | { kind: 'user'; text: string; images: number }
  | { kind: 'agent' | 'thinking' | 'error' | 'notice' | 'compaction'; text: string }
  | ({ kind: 'toolCall'; callId: string } & ToolCall)
  | { kind: 'toolResult'; callId: string; text: string; images: number; failed: boolean };

/** All that one record of a transcript says. */
export interface Reading {
  at?: number;
  origin?: Origin;
  latest?: Latest;
  turn?: { state: LastTurn['state']; detail?: string };
  parts?: Part[];
  /** Every copy of one model response, in whatever file, has the same key. */
  usage?: { key: string; tokens: Tokens };
}

/** A folder that holds transcripts. */
export interface TranscriptFolder {
  path: string;
  /** How many levels of folders below it may hold more. */
  depth: number;
  archived?: boolean;
  /** A file in which the agent keeps names for these sessions. */
  namesFile?: string;
}

/** For a file in which a rewind leaves no mark but a second prompt that follows the same record. */
export interface Rewinds {
  /** The id of the record that a prompt follows. Undefined for any other line. */
  parentOfPrompt(head: string): string | undefined;
  isRecord(line: string, id: string): boolean;
}

/** How one agent stores its conversations. A `head` is the first few hundred bytes of a line. */
export interface TranscriptFormat {
  folders(env: NodeJS.ProcessEnv): TranscriptFolder[];
  fileName: RegExp;
  /** Names a file by its own name. It is also the session's id where no record gives one. */
  keyOf(file: string): string;
  /** Whether a later file with a session's id replaces the earlier, or is another session. */
  laterFileSupersedes: boolean;
  /** `known` is what the records before this one said, as far as they have been read. */
  read(record: object, known: Latest): Reading;
  /** Matches the heads of records with no message, name or usage, which indexing need not parse. */
  bulk: RegExp;
  /** A rare type of record that changes a session's row, and how far from the end a first look seeks it. */
  lookBack: { type: string; bytes: number };
  /** Given where records form a tree, of which only the branch of the last one counts. */
  linkOf?(head: string): { id: string; parentId: string | null } | undefined;
  rewinds?: Rewinds;
  /** Reads a record of a folder's `namesFile`. */
  readName?(record: object): { agentId: string; name: string } | undefined;
  /** The edits that a call makes. */
  changesOf(call: ToolCall): Edit[];
  /** What else on disk belongs to the session in this file. */
  belongings?(file: string): string[];
}

/** An edit as a tool states it: a ready patch, or the text before and after. */
export type Edit = FileChange | { path: string; before: string; after: string };
