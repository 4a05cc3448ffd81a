import { hasCode, messageOf, PerchError } from '../../preload/contract/errors';
import type { CallToolResult, Tool } from '../../preload/contract/servers';
import { Signal } from '../core/signal';
import type { Context } from '../core/subject';
import { unlessAborted } from '../core/waiting';
import type { Definition } from '../mcp/definition';
import type { Lists } from '../mcp/lists';
import { relay } from '../mcp/relay';
import type { Request, Work } from '../mcp/request';
import type { Servers } from '../mcp/servers';
import type { Upstream } from '../mcp/upstream';
import { Catalogue, type Known, NO_LISTS } from './catalogue';
import type { Args, BuiltInTools, GatewayClient, ToolCall } from './client';
import type { Call, Controls } from './controls/controls';
import { withOptionalProject } from './projects/targets';
import { resolveScope, type Scope } from './selection/scope';
import { Subscriptions } from './subscriptions';

/** One server as a client sees it. */
export interface Listing extends Lists {
  name: string;
  settings: Definition;
  state: Upstream['state'];
  /** False while its lists have never been read. */
  isKnown: boolean;
  /** Why they could not be read. Tools that it had before are still listed. */
  error: PerchError | null;
}

/** All servers, for all clients. Every tool call goes through here, however it arrived. */
export class Gateway {
  /** What some client is offered may have changed. */
  readonly listsChanged = new Signal();
  readonly subscriptions: Subscriptions;
  private readonly lists: Catalogue;
  private readonly recent = new WeakMap<GatewayClient, string[]>();
  private readonly scopes = new WeakMap<GatewayClient, Scope>();

  constructor(
    readonly context: Context,
    readonly servers: Servers,
    readonly controls: Controls,
  ) {
    this.lists = new Catalogue(context, servers);
    this.subscriptions = new Subscriptions(servers);
    this.lists.changed.listen(() => this.listsChanged.emit());
    controls.switchesChanged.listen(() => this.listsChanged.emit());
    servers.reconfigured.listen(() => this.listsChanged.emit());
  }

  /** Throws if the client asks for a preset, filter or project that cannot be. */
  scopeOf(client: GatewayClient): Scope {
    return this.scopes.getOrInsertComputed(client, () =>
      resolveScope(this.context, { cwd: client.cwd, ...client.options.scope }),
    );
  }

  serversOf(client: GatewayClient): string[] {
    const scope = this.scopeOf(client);
    return [...this.servers.configured.keys()].filter((name) => scope.includes(name));
  }

  /** The servers that a client has used, the latest first. */
  recentOf(client: GatewayClient): string[] {
    return this.recent.get(client) ?? [];
  }

  /** The connection that serves this client: the shared one, its checkout's or its own. */
  upstreamOf(client: GatewayClient, server: string): Upstream {
    const isPrivate = client.transport === 'serve';
    return this.servers.variantOf(this.sharedOf(client, server), {
      project: this.scopeOf(client).checkoutFor(server),
      owner: isPrivate ? client.id : undefined,
      activeFile: client.options.file,
      user: client.signal,
    });
  }

  /** What a server offered when it last ran, switched on or not. It starts nothing. */
  cached(server: string): Lists | undefined {
    const shared = this.servers.configured.get(server);
    if (shared?.client) void this.lists.update(shared, 0);
    return shared && this.lists.lastSeen(shared);
  }

  /** One server as it is known now. It starts nothing. */
  listing(client: GatewayClient, server: string): Listing {
    const shared = this.sharedOf(client, server);
    const { upstream, lists, error } = this.known(client, server);
    const offered = lists ?? NO_LISTS;
    return {
      ...offered,
      tools: offered.tools
        .filter((tool) => this.controls.isOn(server, tool.name))
        .map((tool) =>
          withOptionalProject(this.context.config.current.servers[server] ?? {}, tool),
        ),
      name: server,
      settings: shared.server,
      state: (upstream ?? shared).state,
      isKnown: lists !== undefined,
      error: error ? withNextStep(error, server) : null,
    };
  }

  listings(client: GatewayClient): Listing[] {
    return this.serversOf(client).map((server) => this.listing(client, server));
  }

  /**
   * A client's servers, starting those whose lists are not known. For all of them it waits a few
   * seconds; for one that is named, until it has answered or failed.
   */
  async catalogue(
    client: GatewayClient,
    server?: string,
    patienceMs = this.context.config.current.gateway.list_wait_seconds * 1000,
  ): Promise<Listing[]> {
    const updates = (server ? [server] : this.serversOf(client)).map(async (name) => {
      const { upstream, lists, error } = this.known(client, name);
      if (!upstream) return;
      if (server && (!lists || error)) await this.lists.read(upstream);
      else await this.lists.update(upstream, patienceMs);
    });
    await Promise.all(updates);
    return server ? [this.listing(client, server)] : this.listings(client);
  }

  /** Looks in a server's lists, and asks the server before it believes that a thing is not there. */
  async find<Item>(
    client: GatewayClient,
    server: string,
    pick: (lists: Lists) => Item | undefined,
    signal = client.signal,
  ): Promise<Item | undefined> {
    const upstream = this.upstreamOf(client, server);
    const found = pick(this.lists.known(upstream).lists ?? NO_LISTS);
    return found ?? pick(await this.readAfresh(upstream, signal));
  }

  /** A refusal by the user's controls is a result. Any other failure is thrown. */
  async callTool(
    client: GatewayClient,
    { server, tool: name, args: given }: ToolCall,
    request: Request = {},
  ): Promise<CallToolResult> {
    const { signal = client.signal } = request;
    const tool = await this.toolToCall(client, server, name, signal);
    const args = this.scopeOf(client).argumentsFor(server, given, tool);
    const work = relay('tools/call', { name, arguments: args }, tool);
    const project = this.scopeOf(client).checkoutFor(server);
    return this.controls.run({ ...callOf(client, server, tool, args, signal), project }, () =>
      this.send(client, server, work, { ...request, signal, tool: name }),
    );
  }

  /** Any request to a server. A tool call has to pass `callTool` first. */
  async send<Result>(
    client: GatewayClient,
    server: string,
    work: Work<Result>,
    request: Request,
  ): Promise<Result> {
    const recent = this.recentOf(client);
    if (recent[0] !== server) this.recent.set(client, [...new Set([server, ...recent])]);
    try {
      return await this.upstreamOf(client, server).request(work, { ...request, caller: client });
    } catch (error) {
      throw withNextStep(error, server);
    }
  }

  callBuiltIn(
    client: GatewayClient,
    builtIn: BuiltInTools,
    { tool, args }: { tool: Tool; args: Args },
    request: Request,
  ): Promise<CallToolResult> {
    const call = { ...callOf(client, null, tool, args, request.signal), project: client.cwd };
    return this.controls.run(call, (line) => builtIn.call(tool.name, args, request, line));
  }

  private async toolToCall(
    client: GatewayClient,
    server: string,
    name: string,
    signal: AbortSignal,
  ): Promise<Tool> {
    const named = ({ tools }: Lists): Tool | undefined => tools.find((each) => each.name === name);
    let tool = await this.find(client, server, named, signal);

    // That mark lets a call past the user, so it is not taken from a cache.
    const upstream = this.upstreamOf(client, server);
    const isGuarded = this.context.config.current.mode !== 'allow';
    if (isGuarded && tool?.annotations?.readOnlyHint && !this.lists.isCurrent(upstream)) {
      tool = named(await this.readAfresh(upstream, signal));
    }
    if (!tool) throw new PerchError('unknown_tool', `${server} has no tool named ${name}.`);
    return tool;
  }

  private async readAfresh(upstream: Upstream, signal: AbortSignal): Promise<Lists> {
    await unlessAborted(this.lists.read(upstream), signal);
    const { lists = NO_LISTS, error } = this.lists.known(upstream);
    if (error) throw withNextStep(error, upstream.server.name);
    return lists;
  }

  private sharedOf(client: GatewayClient, server: string): Upstream {
    const shared = this.servers.configured.get(server);
    if (shared && this.scopeOf(client).includes(server)) return shared;

    const fault = shared ? `${server} is not among the servers chosen` : `There is no ${server}`;
    const names = this.serversOf(client).join(', ');
    const next = names ? `The servers are: ${names}.` : 'Add one with `perch servers add`.';
    throw new PerchError('unknown_server', `${fault}. ${next}`);
  }

  /** A server that cannot start for want of a project or file shows its tools, which then say so. */
  private known(client: GatewayClient, server: string): Known & { upstream?: Upstream } {
    const shared = this.sharedOf(client, server);
    try {
      const upstream = this.upstreamOf(client, server);
      const { lists, error } = this.lists.known(upstream);
      return { upstream, lists: lists ?? (error && this.lists.lastSeen(shared)), error };
    } catch (error) {
      return { lists: this.lists.lastSeen(shared), error: shared.presentable(error) };
    }
  }
}

/** The model cannot sign in, and no browser opens unasked, so it is told what to tell the user. */
function withNextStep<Failure>(error: Failure, server: string): Failure | PerchError {
  if (!hasCode(error, 'sign_in_needed')) return error;
  const next = `The user signs in with \`perch servers login ${server}\`, or in Perch's window.`;
  return new PerchError('sign_in_needed', `${messageOf(error)} ${next}`);
}

function callOf(
  client: GatewayClient,
  server: string | null,
  tool: Tool,
  args: Args,
  signal: AbortSignal | undefined,
): Call {
  const isPrivate = client.transport === 'serve';
  return { client: client.name, server, tool, args, signal, isPrivate };
}
