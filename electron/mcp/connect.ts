// Opens a connection by whichever transport and protocol era the server turns out to speak.

import { homedir } from 'node:os';
import {
  Client,
  type CreateMessageResult,
  type ElicitResult,
  type Implementation,
  type InputRequest,
  type Notification,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type Transport,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/client';
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/client/stdio';
import { hasCode, PerchError } from '../../preload/contract/errors';
import { isAuthorization } from '../../preload/contract/server-words';
import { OWN_AGENT_MARK } from '../core/agent-marks';
import { expandHome } from '../core/paths';
import { unlessAborted } from '../core/waiting';
import { authorizedFetch } from '../oauth/authorized-fetch';
import type { Broker } from '../oauth/broker';
import type { Fetch } from '../oauth/network';
import { type Definition, readSecrets } from './definition';
import { explain } from './explain';
import { HttpTransport, takeTag } from './http-transport';
import { CLIENT_INFO } from './identity';
import { limitedFetch } from './limited-fetch';
import { MAX_LIST_PAGES } from './lists';
import type { LogMessage } from './request';
import type { ServerLog } from './server-log';
import { StdioTransport } from './stdio-transport';
import { type Variables, withVariables } from './variables';

/** A local server may have to download itself first. */
const START_SECONDS = { local: 30, remote: 10 };
/** Some legacy servers ignore the question about their era, and only a timeout tells. */
const ERA_PROBE_MS = 3000;

/** A server gets these besides the basics, and none of the keys that a shell may export. */
const ALSO_INHERITED =
  /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|(WAYLAND_)?DISPLAY|XAUTHORITY)$/i;

export interface ConnectOptions {
  server: Definition;
  variables: Variables;
  label: string;
  broker: Broker;
  environment: Promise<NodeJS.ProcessEnv>;
  clientInfo?: Implementation;
  log: ServerLog;
  /** Outlives a connection, so that a server is not asked twice what it could not answer. */
  memory: { skipsEraProbe: boolean };
  signal: AbortSignal;
  /** The tag is that of the request which caused it, where the transport can tell. */
  onQuestion(question: InputRequest, tag?: number): Promise<unknown>;
  onLog(message: LogMessage, tag?: number): void;
  onNotification(notification: Notification): void;
}

export interface Connection {
  client: Client;
  /** Whether a question can be traced to the request that caused it. */
  tracesQuestions: boolean;
  explain(error: unknown): PerchError;
  /** Whether the server turned a request away, unrun, because it no longer knows the session. */
  lostSession(error: unknown): boolean;
  /** For a connection that ended with no request to blame. */
  whyClosed(): PerchError;
  close(): Promise<void>;
}

type Era = 'legacy' | { probeMs: number };

export async function connect(options: ConnectOptions): Promise<Connection> {
  const { server, label, broker } = options;
  const launch = withVariables(server, options.variables);
  const secrets = await readSecrets(broker, server);
  const environment = await options.environment;
  // The keychain may prompt, which is no fault of the server's and so is not timed with it.
  if (server.url) await broker.account(server.url).load();

  const seconds = server.start_timeout_seconds ?? START_SECONDS[server.url ? 'remote' : 'local'];
  const deadline = new AbortController();
  const late = `${label} did not answer within ${seconds} s. If it needs longer to start, raise its start_timeout_seconds.`;
  const timer = setTimeout(() => deadline.abort(new PerchError('timeout', late)), seconds * 1000);
  const signal = AbortSignal.any([options.signal, deadline.signal]);
  const opener = new Opener({ ...options, server: launch }, signal, seconds);

  try {
    if (server.url)
      return await opener.remote(server.url, { ...server.headers, ...secrets.headers });
    return await opener.local({ ...inherited(environment), ...launch.env, ...secrets.env });
  } catch (error) {
    throw opener.explain(error);
  } finally {
    clearTimeout(timer);
  }
}

class Opener {
  private transport: Transport | undefined;

  constructor(
    private readonly options: ConnectOptions,
    private readonly signal: AbortSignal,
    private readonly seconds: number,
  ) {}

  async local(env: NodeJS.ProcessEnv): Promise<Connection> {
    const { server, log, memory } = this.options;
    const open = (era: Era): Promise<Connection> => {
      log.clear();
      const transport = new StdioTransport({
        command: expandHome(server.command ?? ''),
        args: server.args ?? [],
        cwd: expandHome(server.cwd ?? homedir()),
        env,
        onStderr: (text) => log.append(text),
      });
      return this.open(transport, era);
    };

    try {
      return await open(memory.skipsEraProbe ? 'legacy' : { probeMs: ERA_PROBE_MS });
    } catch (error) {
      const wasProbed = !memory.skipsEraProbe;
      const isModern = error instanceof UnsupportedProtocolVersionError;
      memory.skipsEraProbe = !isModern && !hasCode(error, 'cannot_start', 'cancelled');
      if (error instanceof PerchError || !(isModern || wasProbed)) throw error;
      // Either a modern server was slow to start, or a legacy one did not survive the question.
      return open(isModern ? { probeMs: this.seconds * 1000 } : 'legacy');
    }
  }

  async remote(address: string, headers: Record<string, string>): Promise<Connection> {
    const { server, broker } = this.options;
    const url = new URL(address);
    const hasOwnToken = Object.keys(headers).some(isAuthorization);
    const fetch = limitedFetch(
      hasOwnToken ? broker.fetch : authorizedFetch(broker.fetch, broker.account(address)),
    );
    if (server.transport === 'sse') return this.sse(url, fetch, headers);

    try {
      const transport = new HttpTransport(url, { fetch, requestInit: { headers } });
      return await this.open(transport, { probeMs: 2 * this.seconds * 1000 });
    } catch (error) {
      const maybeSse = error instanceof SdkHttpError && [400, 404, 405].includes(error.status);
      if (!maybeSse || server.transport === 'http') throw error;
      return this.sse(url, fetch, headers).catch((sseError) => {
        throw sseError instanceof SseError ? error : sseError;
      });
    }
  }

  explain(error: unknown): PerchError {
    const { label, log, broker } = this.options;
    const { transport } = this;
    return explain(error, {
      label,
      ending: transport instanceof StdioTransport ? transport.ending : undefined,
      lastWords: log.lastWords(),
      redact: (text) => broker.redactor.clean(text),
    });
  }

  private async sse(url: URL, fetch: Fetch, headers: Record<string, string>): Promise<Connection> {
    // EventSource keeps only the text of an error, and ours have codes that callers act on.
    let failure: unknown;
    const watched: Fetch = (address, init) =>
      fetch(address, init).catch((error) => {
        failure = error;
        throw error;
      });

    const transport = new SSEClientTransport(url, { fetch: watched, requestInit: { headers } });
    const connection = await this.open(transport, 'legacy').catch((error) => {
      throw failure instanceof PerchError ? failure : error;
    });
    // EventSource would reconnect by itself, into a session that was never initialised.
    connection.client.onerror = (error) => {
      if (error instanceof SseError) void transport.close();
    };
    return connection;
  }

  private async open(transport: Transport, era: Era): Promise<Connection> {
    this.signal.throwIfAborted();
    this.transport = transport;
    const client = newClient(era, this.options);
    try {
      await unlessAborted(
        client.connect(transport, { timeout: 2 * this.seconds * 1000 }),
        this.signal,
      );
    } catch (error) {
      await transport.close();
      throw error;
    }

    const isModern = client.getProtocolEra() === 'modern';
    if (isModern) defaultResultType(transport);

    return {
      client,
      tracesQuestions: isModern || transport instanceof HttpTransport,
      explain: (error) => this.explain(error),
      lostSession: (error) => transport.sessionId !== undefined && isUnknownSession(error),
      whyClosed: () =>
        transport instanceof StdioTransport
          ? this.explain(undefined)
          : new PerchError('connection_lost', `${this.options.label} closed the connection.`),
      close: () => transport.close(),
    };
  }
}

function newClient(era: Era, options: ConnectOptions): Client {
  const { onQuestion, onLog, onNotification, log } = options;
  const note = (message: unknown): void => log.append(`${String(message)}\n`);
  const client = new Client(options.clientInfo ?? CLIENT_INFO, {
    // Not roots: a server takes those for its folders, and all clients share it.
    capabilities: { elicitation: { form: { applyDefaults: true }, url: {} }, sampling: {} },
    listMaxPages: MAX_LIST_PAGES,
    logger: { warn: note },
    versionNegotiation:
      era === 'legacy' ? { mode: 'legacy' } : { mode: 'auto', probe: { timeoutMs: era.probeMs } },
  });
  const ask = <Answer>(question: InputRequest): Promise<Answer> =>
    onQuestion(question, takeTag(question.params ?? {})) as Promise<Answer>;
  client.setRequestHandler('elicitation/create', ask<ElicitResult>);
  client.setRequestHandler('sampling/createMessage', ask<CreateMessageResult>);
  client.setNotificationHandler('notifications/message', ({ params }) =>
    onLog(params, takeTag(params)),
  );
  client.fallbackNotificationHandler = async (notification) => onNotification(notification);
  return client;
}

/** A result that names no type is complete, by the specification. The SDK rejects it. */
function defaultResultType(transport: Transport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if ('result' in message) message.result.resultType ??= 'complete';
    deliver?.(message, extra);
  };
}

/** The specification says 404; many servers say 400. */
function isUnknownSession(error: unknown): boolean {
  if (!(error instanceof SdkHttpError)) return false;
  const mentionsSession = /session|not initialized/i.test(String(error.data.text));
  return error.status === 404 || (error.status === 400 && mentionsSession);
}

function inherited(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(environment).filter(
    ([name]) =>
      DEFAULT_INHERITED_ENV_VARS.includes(name.toUpperCase()) || ALSO_INHERITED.test(name),
  );
  // A tool that runs commands could otherwise run `perch mode` as the user.
  return { ...Object.fromEntries(kept), [OWN_AGENT_MARK]: 'server' };
}
