import type { Client, Notification } from '@modelcontextprotocol/client';
import { hasCode, messageOf, PerchError } from '../../preload/contract/errors';
import type { ServerStatus } from '../../preload/contract/servers';
import { assertShallow } from '../core/nesting';
import { unlessAborted } from '../core/waiting';
import type { Broker } from '../oauth/broker';
import { withoutQuery } from '../oauth/urls';
import { Callers } from './callers';
import type { Connection, ConnectOptions } from './connect';
import { Deadline } from './deadline';
import type { Definition } from './definition';
import type { Request, Work } from './request';
import { ServerLog } from './server-log';
import type { Variables } from './variables';

/** The SDK's own timeout cannot be paused while the user answers a question, so it is put aside. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** These are the outcome of one request, and say nothing about the server's health. */
const REQUEST_FAULTS = ['server_error', 'cancelled', 'access_denied', 'too_large', 'cannot_answer'];

export interface UpstreamContext {
  broker: Broker;
  environment: Promise<NodeJS.ProcessEnv>;
  /** In place of the core's own, which the gateway takes for a loop and refuses. */
  clientInfo?: ConnectOptions['clientInfo'];
  onChange(): void;
  onEvent(upstream: Upstream, event: UpstreamEvent): void;
}

export type UpstreamEvent =
  | { kind: 'connected'; client: Client }
  /** Its login, secrets or active file changed, so what it offers may have too. */
  | { kind: 'reset' }
  /** Whatever it announces that belongs to no request. */
  | { kind: 'notification'; notification: Notification };

/** One attempt to connect, and the requests that share it. */
interface Link {
  opened: Promise<Connection>;
  stop: AbortController;
  requests: Callers;
  connection?: Connection;
}

/** One server. It connects on first need, and all its callers share that connection. */
export class Upstream {
  readonly log: ServerLog;
  readonly label: string;
  lastError: ServerStatus['lastError'] = null;
  toolCount: number | null = null;
  /** Whether it belongs to one client of `perch serve`. */
  isPrivate = false;
  isRemoved = false;
  private readonly memory = { skipsEraProbe: false };
  private link: Link | undefined;
  /** The current link, and older ones whose requests are still finishing. */
  private readonly links = new Set<Link>();

  constructor(
    private readonly context: UpstreamContext,
    public server: Definition,
    public variables: Variables = {},
  ) {
    this.log = new ServerLog(context.broker.redactor);
    this.label = server.name === server.url ? withoutQuery(server.url) : server.name;
  }

  get client(): Client | undefined {
    return this.link?.connection?.client;
  }

  get isInUse(): boolean {
    return [...this.links].some((link) => link.requests.size > 0);
  }

  get state(): ServerStatus['state'] {
    if (this.link && !this.link.connection) return 'connecting';
    if (this.lastError) return this.lastError.code === 'sign_in_needed' ? 'needsSignIn' : 'failed';
    return this.link ? 'connected' : 'idle';
  }

  /** Runs one request. It is sent again only when the server certainly did not run it. */
  async request<Result>(work: Work<Result>, request: Request = {}): Promise<Result> {
    try {
      const result = await this.attempt(work, request, true);
      assertShallow(result, `The answer of ${this.label}`);
      if (this.lastError) this.setError(null);
      return result;
    } catch (error) {
      const failure = this.presentable(error);
      const isServersFault = !this.client || !hasCode(failure, ...REQUEST_FAULTS);
      if (isServersFault && !hasCode(failure, 'cancelled')) this.setError(failure);
      throw failure;
    }
  }

  /** The next request connects afresh; those in flight finish where they are. */
  reset(): void {
    if (this.link) this.retire(this.link);
    this.setError(null);
    this.context.onEvent(this, { kind: 'reset' });
  }

  /** Ends every connection now. */
  async close(): Promise<void> {
    this.link = undefined;
    this.setError(null);
    await Promise.all([...this.links].map((link) => this.end(link)));
  }

  /** Closes it for good, so that a request that was on its way starts no process that nobody owns. */
  remove(): Promise<void> {
    this.isRemoved = true;
    return this.close();
  }

  setToolCount(count: number): void {
    if (count === this.toolCount) return;
    this.toolCount = count;
    this.context.onChange();
  }

  setError(error: PerchError | null): void {
    this.lastError = error && { code: error.code, message: error.message, at: Date.now() };
    this.context.onChange();
  }

  private async attempt<Result>(
    work: Work<Result>,
    request: Request,
    mayRetry: boolean,
  ): Promise<Result> {
    if (this.isRemoved) {
      throw new PerchError('cancelled', `${this.label} was disconnected. The request did not run.`);
    }
    const link = this.link ?? this.open();
    const deadline = new Deadline(
      this.label,
      request.timeoutSeconds ?? this.server.timeout_seconds,
    );
    const member = deadline.watching(request);
    link.requests.join(member);

    const { signal } = deadline;
    let connection = link.connection;
    let wasAnswered = false;
    try {
      connection ??= await unlessAborted(link.opened, signal);
      if (!connection.tracesQuestions) await link.requests.takeTurn(member);
      deadline.start();
      const options = {
        signal,
        timeout: LONGEST_TIMER_MS,
        onprogress: member.onProgress,
        relatedRequestId: link.requests.start(member),
      };
      const result = await work(connection.client, options, member);
      wasAnswered = true;
      return result;
    } catch (error) {
      if (signal.aborted) throw signal.reason;
      if (link.stop.signal.aborted) throw link.stop.signal.reason;
      if (!connection) throw error;
      if (!connection.lostSession(error)) throw connection.explain(error);
      this.retire(link);
      if (!mayRetry) throw connection.explain(error);
    } finally {
      deadline.dispose();
      link.requests.leave(member, wasAnswered);
      if (link !== this.link) this.retire(link);
    }
    return this.attempt(work, request, false);
  }

  private open(): Link {
    const stop = new AbortController();
    const requests: Callers = new Callers(this.label, () => this.retire(link));
    const opened = import('./connect').then(({ connect }) =>
      connect({
        ...this.context,
        server: this.server,
        variables: this.variables,
        label: this.label,
        log: this.log,
        memory: this.memory,
        signal: stop.signal,
        onQuestion: (question, tag) => requests.ask(question, tag),
        onLog: (params, tag) => {
          this.log.append(`${params.level}: ${JSON.stringify(params.data)}\n`);
          if (!requests.tell(params, tag))
            this.announce({ method: 'notifications/message', params });
        },
        onNotification: (notification) => this.announce(notification),
      }),
    );

    const link: Link = { opened, stop, requests };
    this.link = link;
    this.links.add(link);
    opened.then(
      (connection) => {
        link.connection = connection;
        connection.client.onclose = () => this.lose(link, connection.whyClosed());
        if (link !== this.link) return;
        this.setError(null);
        this.context.onEvent(this, { kind: 'connected', client: connection.client });
      },
      (error) => this.lose(link, error),
    );
    this.context.onChange();
    return link;
  }

  private announce(notification: Notification): void {
    this.context.onEvent(this, { kind: 'notification', notification });
  }

  private lose(link: Link, error: unknown): void {
    this.links.delete(link);
    if (link !== this.link) return;
    this.link = undefined;
    this.setError(this.presentable(error));
  }

  private retire(link: Link): void {
    if (link === this.link) this.link = undefined;
    if (link.requests.size === 0 && this.links.has(link)) void this.end(link);
  }

  private async end(link: Link): Promise<void> {
    link.stop.abort(
      new PerchError('cancelled', `${this.label} was disconnected. The request may have run.`),
    );
    const connection = await link.opened.catch(() => undefined);
    await connection?.close();
    this.links.delete(link);
  }

  /** Whatever went wrong, with a code and without secrets. */
  presentable(error: unknown): PerchError {
    const message = this.context.broker.redactor.clean(messageOf(error));
    if (!(error instanceof PerchError)) return new PerchError('failed', message);
    return new PerchError(error.code, message, { cause: error.cause });
  }
}
