import { existsSync } from 'node:fs';
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import {
  type CallName,
  calls,
  type EventName,
  events,
  type Input,
  type Output,
} from '../../preload/contract';
import { answer, type CallMessage, type Channel } from '../../preload/contract/channel';
import type { CallSpec, Role } from '../../preload/contract/define';
import { hasCode, PerchError } from '../../preload/contract/errors';
import { withCommas } from '../../preload/contract/words';
import { install } from './install';
import type { Log } from './log';
import type { Caller, Emit, Handlers } from './subject';

z.config(en());

type Handler = (input: unknown, caller: Caller) => unknown;

/** Stands between callers and the handlers, to bring in other machines. */
export interface Router {
  /** Is given each call once it has been checked. `runHere` is this machine's own handler. */
  call(name: CallName, input: unknown, caller: Caller, runHere: RunHere): unknown;
  /** What callers are told of an event of this machine's. */
  widen(name: EventName, payload: unknown): unknown;
}

export type RunHere = (input: unknown) => unknown;

interface Attached {
  caller: Caller;
  channel: Channel;
  listensTo: Set<string>;
  /** It is shown this machine alone. So is every other machine, which is why none can loop. */
  isLocalOnly: boolean;
}

/** The one place where calls from every transport are checked and routed. */
export class Dispatcher {
  router: Router | undefined;
  private readonly attached = new Set<Attached>();
  private readonly inFlight = new Set<Promise<void>>();
  private handlers: Partial<Record<CallName, unknown>> = {};

  constructor(
    private readonly log: Log,
    /** Whether the user lets agents do all that they can themselves. */
    private readonly trustsTools: () => boolean,
  ) {}

  get hasCallers(): boolean {
    return this.attached.size > 0;
  }

  register(handlers: Partial<Handlers<typeof calls>>): void {
    this.handlers = { ...this.handlers, ...handlers };
  }

  readonly emit: Emit = (name, payload) => {
    const widened = (this.router?.widen(name, payload) ?? payload) as typeof payload;
    for (const { caller, listensTo, isLocalOnly } of this.attached) {
      if (listensTo.has(name)) caller.emit(name, isLocalOnly ? payload : widened);
    }
  };

  /** Sends an event that another machine has caused. */
  readonly relay: Emit = (name, payload) => {
    for (const { caller, listensTo, isLocalOnly } of this.attached) {
      if (listensTo.has(name) && !isLocalOnly) caller.emit(name, payload);
    }
  };

  attach(channel: Channel, role: Role, { isLocalOnly = false, isSandboxed = false } = {}): void {
    const closing = new AbortController();
    const caller: Caller = {
      role,
      isSandboxed,
      signal: closing.signal,
      emit: (name, payload) => channel.send({ type: 'event', name, payload }),
      sendBytes: (stream, data) => channel.send({ type: 'bytes', stream, data }),
      streams: new Map(),
    };
    const attached: Attached = { caller, channel, listensTo: new Set(), isLocalOnly };
    this.attached.add(attached);

    channel.receive(
      (message) => {
        if (message.type === 'call') this.serve(attached, message);
        else if (message.type === 'listen') this.subscribe(attached, message.name);
        else if (message.type === 'bytes') caller.streams.get(message.stream)?.(message.data);
      },
      () => {
        this.attached.delete(attached);
        closing.abort();
      },
    );
  }

  /** Runs a handler for the core's own use. It must be one that does not look at its caller. */
  async ask<Name extends CallName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return (this.handlers[name] as (input: Input<Name>) => Output<Name>)(input);
  }

  /** Settles when the calls that are running now have been answered. */
  async finishCalls(): Promise<void> {
    await Promise.all(this.inFlight);
  }

  disconnectAll(): void {
    for (const { channel } of this.attached) channel.close();
  }

  private serve(attached: Attached, message: CallMessage): void {
    const answered = answer(attached.channel, message, () => this.run(message, attached));
    if (specOf(message.name)?.isEndless) return;
    this.inFlight.add(answered);
    void answered.then(() => this.inFlight.delete(answered));
  }

  private subscribe({ caller, listensTo }: Attached, name: string): void {
    if (!Object.hasOwn(events, name)) return;
    if (this.allows(events[name as EventName].access, caller)) listensTo.add(name);
  }

  private allows(access: readonly Role[], { role }: Caller): boolean {
    return access.includes(role) || (role === 'tool' && this.trustsTools());
  }

  private async run(
    { name, input }: CallMessage,
    { caller, isLocalOnly }: Attached,
  ): Promise<unknown> {
    const spec = specOf(name);
    if (!spec) {
      throw new PerchError(
        'unknown_call',
        `The running Perch (${install.version}) has no call named ${name}. If you have just updated, run \`perch quit\` and try again.`,
      );
    }
    if (!this.allows(spec.access, caller)) throw forbidden(name, caller);

    const parsed = z.safeParse(spec.input, input);
    if (!parsed.success) throw invalidInput(name, parsed.error);

    const handler = this.handlers[name as CallName] as Handler | undefined;
    if (!handler)
      throw new PerchError('needs_app', 'That needs the Perch app. Open it with `perch`.');

    try {
      const runHere: RunHere = (checked) => handler(checked, caller);
      if (!this.router || isLocalOnly) return await runHere(parsed.data);
      return await this.router.call(name as CallName, parsed.data, caller, runHere);
    } catch (error) {
      if (!(error instanceof PerchError || caller.signal.aborted))
        this.log(`${name} failed`, error);
      throw isOwnCodeMissing(error) ? replaced() : error;
    }
  }
}

function specOf(name: string): CallSpec | undefined {
  return Object.hasOwn(calls, name) ? calls[name as CallName] : undefined;
}

function forbidden(name: string, { role, isSandboxed }: Caller): PerchError {
  if (isSandboxed) {
    return new PerchError(
      'forbidden',
      `${name} is not allowed from a sandbox, or wherever else PERCH_HOME cannot be written. Run it in your own terminal.`,
    );
  }
  const reason =
    role === 'tool'
      ? 'from inside an agent. Run it in your own terminal, or set agents_control_perch = true in config.toml'
      : 'from a paired device. Do it on the computer that runs Perch';
  return new PerchError('forbidden', `${name} is not allowed ${reason}.`);
}

/** Parts of Perch load on first use, from files whose names change with each build. */
function isOwnCodeMissing(error: unknown): boolean {
  return hasCode(error, 'MODULE_NOT_FOUND') && !existsSync(__filename);
}

function replaced(): PerchError {
  return new PerchError(
    'replaced',
    'Perch has been rebuilt, upgraded or moved since it started. Quit it and start it again; agents keep running.',
  );
}

function invalidInput(name: string, error: z.core.$ZodError): PerchError {
  // Unlike the rest, this is met in ordinary use, by someone who has never heard of the call.
  const [first] = error.issues;
  if (first?.code === 'too_big' && first.origin === 'string') {
    const field = first.path.join(' ');
    const limit = withCommas(Number(first.maximum));
    return new PerchError('invalid_input', `The ${field} can have ${limit} characters at most.`);
  }

  const faults = error.issues.map(
    (issue) => `${issue.path.join('.') || 'input'}: ${issue.message}`,
  );
  return new PerchError('invalid_input', `Invalid input for ${name}. ${faults.join('; ')}`);
}
