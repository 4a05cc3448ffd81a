import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { stringify } from 'smol-toml';
import { poll } from '../../electron/core/poll';
import { CLI, type Perch } from './perch';

const WAIT_MS = 60_000;
const SPEC = 'io.modelcontextprotocol/';

export interface ClientOptions {
  /** What follows `perch`. */
  args?: string[];
  /** A command that it goes through, such as a sandbox. */
  wrapper?: string[];
  cwd?: string;
  /** In place of the user's environment, not added to it. */
  env?: NodeJS.ProcessEnv;
  name?: string;
  era?: 'legacy' | 'modern';
  capabilities?: object;
  /** Answers a request of the server's, such as an elicitation. */
  answer?(request): unknown;
}

/** A server's table in config.toml, from its command line. */
export function local([command, ...args]: string[], settings = {}) {
  return { command, args, ...settings };
}

/** Replaces config.toml in one step. Lists wait for every server, however busy the machine is. */
export function configure(perch: Perch, settings: object): void {
  const gateway = { list_wait_seconds: 60, ...settings.gateway };
  const content = stringify({ workbench: false, ...settings, gateway });
  renameSync(perch.write('.perch/config.draft', content, 0o600), perch.paths.config);
}

/** An MCP client over stdio with no SDK in between, so that a test sees each message as it is. */
export class StdioClient {
  readonly received: Record<string, unknown>[] = [];
  readonly exited: Promise<number | null>;
  stderr = '';
  private readonly waiting = new Map<unknown, (reply) => void>();
  private lastId = 0;

  constructor(
    readonly child: ChildProcessWithoutNullStreams,
    private readonly options: ClientOptions = {},
  ) {
    this.exited = once(child, 'close').then(([code]) => code);
    child.stdin.on('error', () => {});
    child.stderr.on('data', (chunk) => {
      this.stderr += chunk;
    });
    createInterface(child.stdout).on('line', (line) => void this.receive(JSON.parse(line)));
    void this.exited.then((code) => {
      const error = { message: `It exited with ${code}: ${this.stderr}` };
      for (const resolve of this.waiting.values()) resolve({ error });
    });
  }

  async handshake() {
    const { name = 'test', era, capabilities = {} } = this.options;
    if (era === 'modern') return this.request('server/discover');
    const result = await this.request('initialize', {
      protocolVersion: '2025-11-25',
      clientInfo: { name, version: '1.0.0' },
      capabilities,
    });
    this.notify('notifications/initialized');
    return result;
  }

  write(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  notify(method: string, params?: object): void {
    this.write({ method, params });
  }

  /** Gives the request's id, and its whole reply. */
  start(method: string, params: Record<string, unknown> = {}) {
    const { name = 'test', era, capabilities = {} } = this.options;
    const envelope = {
      [`${SPEC}protocolVersion`]: '2026-07-28',
      [`${SPEC}clientInfo`]: { name, version: '1.0.0' },
      [`${SPEC}clientCapabilities`]: capabilities,
    };
    const _meta = era === 'modern' ? { ...envelope, ...params._meta } : params._meta;
    const id = ++this.lastId;
    this.write({ id, method, params: { ...params, _meta } });
    return { id, reply: new Promise((resolve) => this.waiting.set(id, resolve)) };
  }

  /** Throws a JSON-RPC error. A modern client answers "input required" and asks again. */
  async request(method: string, params = {}) {
    const { result, error } = await this.start(method, params).reply;
    if (error) throw Object.assign(new Error(error.message), error);
    if (result.resultType !== 'input_required') return result;

    const inputResponses = {};
    for (const [key, question] of Object.entries(result.inputRequests)) {
      inputResponses[key] = await this.options.answer(question);
    }
    return this.request(method, { ...params, inputResponses, requestState: result.requestState });
  }

  async toolNames(): Promise<string[]> {
    return (await this.request('tools/list')).tools.map(({ name }) => name);
  }

  call(name: string, args = {}, _meta?: object) {
    return this.request('tools/call', { name, arguments: args, _meta });
  }

  /** The text of a tool's result, even of one that is an error. */
  async text(name: string, args = {}): Promise<string> {
    return (await this.call(name, args)).content.map(({ text }) => text).join('\n');
  }

  /** The params of each notification or request of a kind so far. */
  heard(method: string) {
    return this.received.filter((each) => each.method === method).map(({ params }) => params);
  }

  async waitFor(method: string, count = 1) {
    const isThere = await poll(() => this.heard(method).length >= count, WAIT_MS);
    if (!isThere) throw new Error(`No ${method} came. ${this.stderr}`);
    return this.heard(method);
  }

  close(): Promise<number | null> {
    this.child.stdin.end();
    return this.exited;
  }

  private async receive(message): Promise<void> {
    const resolve = message.method ? undefined : this.waiting.get(message.id);
    if (resolve) {
      this.waiting.delete(message.id);
      resolve(message);
      return;
    }
    this.received.push(message);
    if (message.method && message.id !== undefined && this.options.answer) {
      this.write({ id: message.id, result: await this.options.answer(message) });
    }
  }
}

/** The AI clients of one user. */
export class Bridges {
  private readonly clients: StdioClient[] = [];

  constructor(private readonly perch: Perch) {}

  /** Starts `perch bridge`, or whatever `args` says, and sends it nothing. */
  spawn(options: ClientOptions = {}): StdioClient {
    const { args = ['bridge'], cwd = this.perch.project, env = this.perch.env } = options;
    const [program, ...rest] = [...(options.wrapper ?? []), process.execPath, CLI, ...args];
    const child = spawn(program, rest, { cwd, env });
    const client = new StdioClient(child, options);
    this.clients.push(client);
    return client;
  }

  async open(options: ClientOptions = {}): Promise<StdioClient> {
    const client = this.spawn(options);
    await client.handshake();
    return client;
  }

  async dispose(): Promise<void> {
    for (const { child } of this.clients) child.kill();
    await Promise.all(this.clients.map(({ exited }) => exited));
  }
}

/** For `test.extend`. */
export const bridgesFixture = {
  async bridges({ perch }, use) {
    const bridges = new Bridges(perch);
    await use(bridges);
    await bridges.dispose();
  },
};
