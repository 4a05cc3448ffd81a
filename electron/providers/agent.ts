import type { LaunchOptions } from '../../preload/contract/launch';
import type { Dialog } from '../../preload/contract/sessions';
import type { FileEdit } from '../clients/editor/plan';
import type { Settings } from '../core/config/schema';
import type { Paths } from '../core/paths';
import type { Screen } from '../pty/protocol';
import type { TranscriptSummary } from './transcript';

export interface LaunchRequest {
  /** The id to give a new session, where the agent lets one be chosen. */
  id: string;
  /** Set when resuming. */
  transcript: TranscriptSummary | undefined;
  cwd: string;
  options: LaunchOptions;
  env: NodeJS.ProcessEnv;
  paths: Paths;
  settings: Settings;
}

export type MenuOption = Dialog['options'][number] & {
  /** Set where an option is chosen by a key of its own, not by the cursor. */
  key?: string;
};

export interface ScreenDialog {
  title: string;
  body: string;
  /** What is asked, in one line. */
  gist: string;
  options: MenuOption[];
  /** The index of the highlighted option, or null while the dialog takes no keys. */
  selected: number | null;
  /** Whether the agent left out part of the body to fit the screen. */
  isCut: boolean;
}

export interface ScreenReading {
  dialog: ScreenDialog | null;
  /** The state of the box that takes prompts, or null if none is showing. */
  composer: 'empty' | 'draft' | null;
  busy: boolean;
  /** How the id of the conversation on show begins, from an agent that says so. */
  idPrefix?: string;
}

/** What one hook call says. */
export interface HookEvent {
  sessionId: string;
  /** `opened` only names the conversation, `calling` only a tool call, and `closed` ends it. */
  state:
    | 'opened'
    | 'calling'
    | 'working'
    | 'waiting'
    | 'finished'
    | 'interrupted'
    | 'failed'
    | 'closed';
  /** The whole command that is called or awaits approval, or the reason for a failure. */
  detail: string | null;
  /** The `NAME=value` in the environment of the process that a call starts. */
  processMark?: string;
}

/** A running agent, in any terminal, and a conversation that it has open. */
export interface LiveAgent {
  pid: number;
  sessionId: string;
  /** When it was last known to be in that conversation. */
  at: number;
  /** Set where the conversation is inferred, so that a hook's word overrules it. */
  isGuess?: boolean;
  /** Set where the conversation has no transcript yet. */
  isBlank?: boolean;
  /** Its own word on its state, from agents that publish one. */
  claim?: { state: 'working' | 'waiting' | 'idle'; detail: string | null; since: number };
}

export interface LiveSearch {
  folder: string;
  transcripts: TranscriptSummary[];
  /** Perch's running agents, and the conversations that its agents were the last to write. */
  own: { pids: Set<number>; sessionIds: Set<string> };
}

/** A hook in the user's own config, which reports sessions that Perch did not start. */
export interface GlobalHook {
  file(folder: string): string;
  note: string | null;
  isIn(content: string): boolean;
  install(file: string, paths: Paths): FileEdit;
  remove(file: string, paths: Paths): FileEdit;
}

/** Everything that differs between agents once they run. */
export interface Agent {
  permissionModes: string[];
  /** False if a new session's id is learnt only after it starts. */
  takesId: boolean;
  /** Flags that choose or seed a conversation, with how many values each takes. A resume drops them. */
  openingFlags: Record<string, 0 | 1>;
  launch(request: LaunchRequest): { args: string[]; env?: NodeJS.ProcessEnv };
  readScreen(screen: Screen): ScreenReading;
  /** Dresses a prompt so that the agent reads its first character as text, not as a command. */
  asText(prompt: string): string;
  /** Cuts a prompt into several pastes, for an agent that treats some of them specially. */
  splitPastes?(prompt: string): string[];
  readHook(payload: Record<string, unknown>): HookEvent | undefined;
  /** A folder whose files change when `findLive` would answer differently. */
  liveFolder?(folder: string): string;
  findLive(search: LiveSearch): Promise<LiveAgent[]>;
  globalHook?: GlobalHook;
}

/** Draws as a space, but no agent trims it or strips it as invisible. */
export const BLANK = '\u2800';
