// The SDK's transport signals only its direct child, which under npx or uvx is not the server, does
// not say how a process ended, and starts a legacy server twice to learn its era.
import { type ChildProcess, execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { spawn } from 'cross-spawn';
import { hasCode, messageOf, PerchError } from '../../preload/contract/errors';
import { signalGroup } from '../core/processes';
import { type Envelope, LineReader, tooLarge } from './lines';

/** How long a server gets to leave at the end of its input, and again after SIGTERM. */
const GRACE_MS = 1000;
/** A child of the server can hold its pipes open after it has gone. */
const DRAIN_MS = 200;

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  onStderr(text: string): void;
}

export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How the process ended, unless at our request. It can follow the server's name in a sentence. */
  ending: string | undefined;
  private child: ChildProcess | undefined;
  private gone: Promise<void> = Promise.resolve();
  private closing: Promise<void> | undefined;
  private readonly lines = new LineReader(
    (line) => this.receive(line),
    (envelope) => this.refuse(envelope),
  );

  constructor(private readonly launch: Launch) {}

  /** The SDK knows a stdio transport by these two. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  get stderr(): ChildProcess['stderr'] | undefined {
    return this.child?.stderr;
  }

  async start(): Promise<void> {
    try {
      // Node throws some failures, and reports others as an event.
      await once(this.spawn(), 'spawn');
    } catch (error) {
      throw cannotStart(this.launch, error);
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.closing ??= this.stop();
    return this.closing;
  }

  private spawn(): ChildProcess {
    const { command, args, cwd, env, onStderr } = this.launch;
    // Detached, it leads a process group that holds everything it starts.
    const detached = process.platform !== 'win32';
    const child = spawn(command, args, { cwd, env, detached, windowsHide: true });
    this.child = child;

    child.stdin?.on('error', () => {});
    child.stdout?.on('data', (chunk: Buffer) => this.lines.push(chunk));
    child.stderr?.setEncoding('utf8').on('data', onStderr);
    if (child.pid) this.gone = this.watch(child);
    return child;
  }

  private async stop(): Promise<void> {
    const leaves = (): Promise<boolean> =>
      Promise.race([this.gone.then(() => true), sleep(GRACE_MS, false)]);

    // Windows can find a process's children only while that process is alive.
    if (process.platform === 'win32') this.signalTree('SIGKILL');
    this.child?.stdin?.end();
    if (await leaves()) return;
    this.signalTree('SIGTERM');
    if (!(await leaves())) this.signalTree('SIGKILL');
    await this.gone;
  }

  private async watch(child: ChildProcess): Promise<void> {
    const closed = new Promise((resolve) => child.once('close', resolve));
    await new Promise((resolve) => child.once('exit', resolve));
    const { exitCode, signalCode } = child;
    const how = signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
    if (!this.closing) this.ending = how;

    this.signalTree('SIGTERM');
    await Promise.race([closed, sleep(DRAIN_MS)]);
    this.signalTree('SIGKILL');
    this.child = undefined;
    this.onclose?.();
  }

  private signalTree(signal: NodeJS.Signals): void {
    const { pid } = this;
    if (!pid) return;
    if (process.platform === 'win32') {
      const args = ['/pid', String(pid), '/t', '/f'];
      if (this.child?.exitCode === null)
        execFile('taskkill', args, { windowsHide: true }, () => {});
      return;
    }
    signalGroup(pid, signal);
  }

  private receive(line: Buffer): void {
    try {
      this.onmessage?.(deserializeMessage(line.toString()));
    } catch (error) {
      // Servers that log to stdout are common; the next line may be a message.
      if (!(error instanceof SyntaxError)) this.onerror?.(error as Error);
    }
  }

  private refuse({ id, method }: Envelope): void {
    if (id === undefined) return;
    if (method) void this.send(tooLarge(id, 'request'));
    else this.onmessage?.(tooLarge(id, 'answer'));
  }
}

function cannotStart({ command, cwd }: Launch, error: unknown): PerchError {
  let cause = messageOf(error);
  if (hasCode(error, 'EACCES')) cause = 'it is not executable';
  if (hasCode(error, 'E2BIG')) cause = 'its arguments and variables are too long for the system';
  if (hasCode(error, 'ENOENT'))
    cause = "it was not found. Check your shell's PATH, or give a full path";
  if (!existsSync(cwd)) cause = `its folder, ${cwd}, does not exist`;
  return new PerchError('cannot_start', `Cannot start ${command}: ${cause}.`);
}
