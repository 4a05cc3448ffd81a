import type { Worker } from 'node:worker_threads';
import type { CallName, EventName, Input, Output, Payload } from '../../preload/contract';
import type { Channel } from '../../preload/contract/channel';
import type { Role } from '../../preload/contract/define';
import type { WebFlags } from '../../preload/contract/web';
import type { Config } from './config/config';
import type { Log } from './log';
import type { Notices } from './notices';
import type { Paths } from './paths';
import type { StateDatabase } from './state';

export type Emit = <Name extends EventName>(name: Name, payload: Payload<Name>) => void;

/** One connection to the core. */
export interface Caller {
  role: Role;
  /** It cannot write in PERCH_HOME, so nothing may be run for it that it has chosen freely. */
  isSandboxed: boolean;
  /** Aborts when the connection closes. */
  signal: AbortSignal;
  /** Sends an event to this caller alone. */
  emit: Emit;
  sendBytes(stream: number, data: Uint8Array): void;
  /** Where the bytes that it sends go, by stream. */
  streams: Map<number, (data: Uint8Array) => void>;
}

/** The handlers for a file of the contract, as in `Handlers<typeof sessionCalls>`. */
export type Handlers<Calls> = {
  [Name in keyof Calls & CallName]: (
    input: Input<Name>,
    caller: Caller,
  ) => Output<Name> | Promise<Output<Name>>;
};

/** A part of the core. The core merges the handlers of all of them and knows nothing else. */
export interface Subject<Calls> {
  handlers: Handlers<Calls>;
  /** While true, a headless core with no callers stays up. */
  isBusy?(): boolean;
  close?(): void | Promise<void>;
}

/** What every subject is given. */
export interface Context {
  paths: Paths;
  config: Config;
  state: StateDatabase;
  notices: Notices;
  log: Log;
  /** Sends an event to every caller that listens for it. */
  emit: Emit;
  /** Makes a channel a caller of the core. */
  attach(channel: Channel, role: Role): void;
  /** What the app was started with. A headless core has none. */
  appFlags?: WebFlags;
  /** Set when the app is opening a window. Work that the window does not need can wait for it. */
  firstPaint?: Promise<void>;
  /** Set when the index worker was started ahead of the core. */
  indexWorker?: Worker;
  /** The environment of the user's login shell, cleaned for child processes. Never rejects. */
  environment: Promise<NodeJS.ProcessEnv>;
}
