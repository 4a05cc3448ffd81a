import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, PerchError } from '../../preload/contract/errors';
import { OWN_AGENT_MARK } from '../core/agent-marks';
import { FrameReader, writeMessage } from '../core/socket/frames';
import { memoryLimitMb, type Runtime } from './languages/language';
import { MAX_UNREAD_BYTES, type Output } from './output';
import type { Running } from './sandbox/process';
import type { Sandbox } from './sandbox/sandbox';
import { CHANNEL_FD, FROM_WORKER, type Frame, TO_WORKER } from './workers/messages';

const MAX_FRAME_BYTES = 64 * 1024 * 1024;
const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
/** A worker waits for an answer after two at most. */
const MAX_UNANNOUNCED = 100;
/** For a client that passes on no locale, where R would mangle all but ASCII. */
const UTF8_LOCALE = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

/**
 * Caps the worker's memory, offers it first when the machine runs short, and puts what it prints
 * in one stream, in order.
 */
const WRAPPER =
  '{ ulimit -d "$0"; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null; exec "$@" 2>&1';

export type Progress = 'started' | 'reading' | 'succeeded' | 'raised';

export interface WorkerListener {
  onProgress(progress: Progress): void;
  onEnd(error: PerchError): void;
}

/** One interpreter's process, and the messages to and from it. */
export class Worker {
  /** Settles once its end has been reported. */
  readonly ended: Promise<void>;
  private readonly running: Running;
  private readonly channel: Socket;
  private readonly reader = new FrameReader(MAX_FRAME_BYTES);
  private library: string | undefined;
  private unannounced = 0;
  private stoppedFor: string | undefined;

  constructor(
    private readonly title: string,
    runtime: Runtime,
    private readonly sandbox: Sandbox,
    private readonly output: Output,
    private readonly listener: WorkerListener,
  ) {
    const limitKb = `${memoryLimitMb(sandbox.setup.settings) * 1024}`;
    const wrapper = process.platform === 'win32' ? [] : ['/bin/sh', '-c', WRAPPER, limitKb];
    this.running = sandbox.start({
      command: [...wrapper, ...runtime.command],
      cwd: sandbox.setup.directory,
      env: {
        LANG: UTF8_LOCALE,
        ...sandbox.environment,
        ...runtime.env,
        [OWN_AGENT_MARK]: 'workbench',
      },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    });

    const { stdout, stderr, stdio } = this.running.child;
    for (const stream of [stdout, stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => this.print(text));
    }
    this.channel = stdio[CHANNEL_FD] as Socket;
    this.channel.on('data', (chunk: Buffer) => this.receive(chunk)).on('error', () => {});
    this.ended = this.reportEnd();
  }

  run(code: string, library: string | undefined): void {
    if (library && library !== this.library) this.send(TO_WORKER.library, library);
    this.library = library;
    this.send(TO_WORKER.run, code);
  }

  answerRead(input: string): void {
    this.send(TO_WORKER.input, input);
  }

  /** R does not notice a signal while it waits for a message. */
  interruptRead(): void {
    this.send(TO_WORKER.interrupt, '');
  }

  interrupt(): void {
    this.running.signal('SIGINT');
  }

  private send(stream: number, text: string): void {
    writeMessage(this.channel, { type: 'bytes', stream, data: Buffer.from(text) });
  }

  private print(text: string): void {
    if (this.stoppedFor) return;
    this.output.write(text);
    if (this.output.bytes > MAX_UNREAD_BYTES) {
      this.stop(`printed more than ${MAX_UNREAD_BYTES / 1024 / 1024} MiB`);
    }
  }

  /** A cell can write anything to the channel, so nothing here trusts it. */
  private receive(chunk: Buffer): void {
    if (this.stoppedFor) return;
    try {
      this.reader.push(chunk);
      for (let frame = this.reader.next(); frame !== undefined; frame = this.reader.next()) {
        this.handle(frame as Frame);
      }
    } catch {
      this.stop('sent a message that Perch cannot read');
    }
  }

  private handle({ stream, data }: Frame): void {
    if (stream === FROM_WORKER.png && isPng(data)) this.output.addImage(data);
    else if (stream === FROM_WORKER.started) void this.announce('started');
    else if (stream === FROM_WORKER.read) void this.announce('reading');
    else if (stream === FROM_WORKER.succeeded) void this.announce('succeeded');
    else if (stream === FROM_WORKER.raised) void this.announce('raised');
    else throw new Error('Unknown message');
  }

  private async announce(progress: Progress): Promise<void> {
    if (++this.unannounced > MAX_UNANNOUNCED) this.stop('flooded Perch with messages');
    await outputDrained();
    this.unannounced--;
    if (!this.stoppedFor) this.listener.onProgress(progress);
  }

  private stop(reason: string): void {
    this.stoppedFor = `${reason}, and was stopped`;
    this.running.kill();
  }

  private async reportEnd(): Promise<void> {
    const ending = await this.running.ended.then(
      (status) => this.describeEnd(status),
      (error) => new PerchError('worker_failed', messageOf(error)),
    );
    await outputDrained();
    for (const stream of this.running.child.stdio) stream?.destroy();
    this.listener.onEnd(ending);
  }

  private describeEnd(status: number): PerchError {
    const cause =
      this.stoppedFor ?? (this.sandbox.breach ? 'was stopped' : `ended with status ${status}`);
    const lost = `The ${this.title} worker ${cause}. Its state is lost; the next cell starts a new one.`;
    return new PerchError(
      'worker_failed',
      [this.sandbox.breach?.message, lost].filter(Boolean).join(' '),
    );
  }
}

/** A model's API refuses a whole conversation over one image that is not what it is said to be. */
function isPng(data: Buffer): boolean {
  return PNG_SIGNATURE.equals(data.subarray(0, PNG_SIGNATURE.length));
}

/**
 * What a worker printed before a message is in its pipe by the time the message arrives, and one
 * whole turn of the event loop reads all that a pipe can hold.
 */
async function outputDrained(): Promise<void> {
  await nextTurn();
  await nextTurn();
}
