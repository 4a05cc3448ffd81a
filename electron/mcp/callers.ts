// A legacy server on stdio or SSE does not say which request a question belongs to. Perch never
// guesses, since one client would then see another's question. It works the owner out, or refuses.
import type { InputRequest } from '@modelcontextprotocol/client';
import { PerchError } from '../../preload/contract/errors';
import { Signal } from '../core/signal';
import { canAnswer, type LogMessage, type Request } from './request';

/** A tool that asks mostly does so at once. This is how long its first call gets to show that. */
const FIRST_CALL_MS = 1000;
/** How long a question waits for the other clients' calls to finish. */
const ELIMINATION_MS = 30_000;

const SEVERAL = {};

/** The requests that share one connection. */
export class Callers {
  private readonly waiting = new Set<Request>();
  /** With their tags. */
  private readonly running = new Map<Request, number>();
  private readonly changed = new Signal();
  /** Whether a tool asks questions, once that has been seen. */
  private readonly asks = new Map<string, boolean>();
  /** The requests that a question has been put to. */
  private readonly asked = new WeakSet<Request>();
  /**
   * By tool, the client that has given up on a call that may yet ask, or `SEVERAL`. Many servers
   * go on with such a call, and none says when it is over, so this lasts as long as the connection.
   */
  private readonly abandoners = new Map<string, object>();
  private undecided = 0;
  private lastTag = 0;

  constructor(
    private readonly label: string,
    /** Asks for a new connection, since questions on this one can no longer be told apart. */
    private readonly onSpoiled: () => void,
  ) {}

  get size(): number {
    return this.waiting.size + this.running.size;
  }

  join(request: Request): void {
    this.waiting.add(request);
  }

  /** Calls of a tool that may ask go one client at a time, so that each question has one owner. */
  async takeTurn(request: Request): Promise<void> {
    const { tool, caller, capabilities, signal } = request;
    if (!tool || !(capabilities?.elicitation || capabilities?.sampling)) return;

    const isRival = (other: Request): boolean => other.tool === tool && other.caller !== caller;
    const patienceEnds = performance.now() + FIRST_CALL_MS;
    const mayAsk = (): boolean => this.asks.get(tool) ?? performance.now() < patienceEnds;
    while (mayAsk() && [...this.running.keys()].some(isRival)) {
      await this.nextChange(FIRST_CALL_MS);
      signal?.throwIfAborted();
    }
    // Now, or the next in line would not see it.
    this.start(request);
  }

  /** Marks a request as sent, and returns the tag by which a transport can name it. */
  start(request: Request): number {
    if (this.waiting.delete(request)) this.running.set(request, ++this.lastTag);
    return this.running.get(request) as number;
  }

  leave(request: Request, wasAnswered: boolean): void {
    const { tool, caller, signal } = request;
    this.waiting.delete(request);
    const wasAbandoned = this.running.delete(request) && signal?.aborted;
    const mayYetAsk = tool && this.asks.get(tool) !== false && !this.asked.has(request);
    if (caller && wasAbandoned && mayYetAsk) this.abandon(tool, caller);

    if (tool && wasAnswered && !this.asks.has(tool)) this.asks.set(tool, false);
    this.changed.emit();
  }

  /** Puts a server's question to the caller whose request raised it. */
  async ask(question: InputRequest, tag?: number): Promise<unknown> {
    const carriers = await this.carriersOf(tag);
    const [carrier] = carriers;
    if (!tag && carrier && canAnswer(carrier, question) && this.mayBeAnothers(carrier)) {
      this.onSpoiled();
      throw this.ambiguous([]);
    }
    return this.put(question, carriers);
  }

  /** Gives a log message to its caller, if only one can be. False when no call can have caused it. */
  tell(message: LogMessage, tag?: number): boolean {
    const suspects = this.suspects(tag);
    if (countCallers(suspects) === 1) suspects.at(-1)?.onLog?.(message);
    return suspects.length > 0;
  }

  /** The requests that may have caused what the server has just sent. */
  private suspects(tag?: number): Request[] {
    const isNamed = (request: Request): boolean => !tag || this.running.get(request) === tag;
    return [...this.running.keys()].filter((request) => request.caller && isNamed(request));
  }

  /** Any call of one client can carry its question. If that call ends first, the next takes over. */
  private async put(question: InputRequest, [carrier, ...others]: Request[]): Promise<unknown> {
    if (!carrier || !canAnswer(carrier, question)) {
      if (question.method === 'elicitation/create') return { action: 'decline' };
      throw new PerchError('cannot_answer', `The client does not support ${question.method}.`);
    }
    this.asked.add(carrier);
    try {
      return (await carrier.ask?.({ question }))?.question;
    } catch (error) {
      const running = others.filter((each) => this.running.has(each));
      const hasFinished = !this.running.has(carrier) && !carrier.signal?.aborted;
      if (!hasFinished || running.length === 0) throw error;
      return this.put(question, running);
    }
  }

  /**
   * The calls of the one client whose question it is, the likeliest first. The call that asked cannot
   * finish, so it is among those that remain when the other clients' have.
   */
  private async carriersOf(tag?: number): Promise<Request[]> {
    const suspects = this.suspects(tag);
    const remaining = (): Request[] => suspects.filter((each) => this.running.has(each));
    const givesUp = performance.now() + ELIMINATION_MS;

    this.undecided++;
    this.changed.emit();
    try {
      while (countCallers(remaining()) > 1) {
        const allAreAsking = this.undecided >= remaining().length;
        if (allAreAsking || performance.now() >= givesUp) throw this.ambiguous(remaining());
        await this.nextChange(givesUp - performance.now());
        // One that was cancelled may be the one that asked.
        if (suspects.some(({ signal }) => signal?.aborted)) throw this.ambiguous(remaining());
      }
    } finally {
      // Later, so that the other questions see the same count.
      setImmediate(() => this.undecided--);
    }

    const carriers = remaining().reverse();
    const [tool, ...otherTools] = new Set(carriers.map((each) => each.tool));
    if (tool && otherTools.length === 0) this.asks.set(tool, true);
    return carriers.sort((one, other) => this.doubtAbout(one) - this.doubtAbout(other));
  }

  private doubtAbout(request: Request): number {
    if (this.asks.get(request.tool ?? '') === false) return 2;
    return this.asked.has(request) ? 1 : 0;
  }

  private abandon(tool: string, caller: object): void {
    const earlier = this.abandoners.get(tool) ?? caller;
    this.abandoners.set(tool, earlier === caller ? caller : SEVERAL);
  }

  /** A tool that has since finished a call without asking is no longer in doubt. */
  private mayBeAnothers({ caller }: Request): boolean {
    return [...this.abandoners].some(
      ([tool, abandoner]) => abandoner !== caller && this.asks.get(tool) !== false,
    );
  }

  private ambiguous(suspects: Request[]): PerchError {
    for (const { tool } of suspects) if (tool) this.asks.set(tool, true);
    return new PerchError(
      'ambiguous_question',
      `Several clients are calling ${this.label}, which does not say whom its question is for. Try again.`,
    );
  }

  private nextChange(withinMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        stopListening();
        resolve();
      };
      const timer = setTimeout(wake, withinMs);
      const stopListening = this.changed.listen(wake);
    });
  }
}

function countCallers(requests: Request[]): number {
  return new Set(requests.map(({ caller }) => caller)).size;
}
