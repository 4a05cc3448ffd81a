import { setMaxListeners } from 'node:events';
import type { Implementation, LoggingLevel, Notification } from '@modelcontextprotocol/server';
import { usualClientName } from '../../../preload/contract/client-names';
import { PerchError } from '../../../preload/contract/errors';
import { CLIENT_INFO } from '../../mcp/identity';
import { reaches } from '../../mcp/relay';
import type { LogMessage } from '../../mcp/request';
import type { Upstream } from '../../mcp/upstream';
import type { BuiltInTools, GatewayClient } from '../client';
import { ACTIVE_FILE_RESOURCE } from '../controls/active-file';
import type { Gateway, Listing } from '../gateway';
import { HeldCalls } from './held-calls';
import { Offer } from './offer';
import { Pages } from './pages';
import { Watches } from './watches';

const KINDS = ['tools', 'prompts', 'resources'] as const;
const TRANSPORT_NAMES = { bridge: 'bridge', cli: 'bridge', serve: 'stdio', http: 'http' } as const;

export type ListKind = (typeof KINDS)[number];

/** One MCP client from its first message to its last, and what it is told without asking. */
export class Session {
  readonly offer: Offer;
  readonly watches: Watches;
  readonly held = new HeldCalls();
  readonly pages = new Pages();
  /** Set by a legacy client. A modern one names a level in each request. */
  logLevel: LoggingLevel | undefined;
  /** Set once the client can be told things. */
  notify: ((notification: Notification) => void) | undefined;
  private shown: Record<ListKind, unknown[]>;
  private hasListed = false;
  private isIntroduced = false;
  private isCheckDue = false;

  constructor(
    readonly gateway: Gateway,
    readonly client: GatewayClient,
    builtIn?: BuiltInTools,
  ) {
    setMaxListeners(0, client.signal);
    this.offer = new Offer(gateway, client, builtIn);
    this.watches = new Watches(gateway, client, this.offer);
    this.shown = this.contentOf(gateway.listings(client));

    this.untilEnd(() => this.held.cancelAll());
    this.untilEnd(gateway.listsChanged.listen(() => this.checkSoon()));
    this.untilEnd(gateway.servers.reconfigured.listen(() => this.watches.followConfig()));
    this.untilEnd(gateway.controls.activeFile.changed.listen(() => this.activeFileChanged()));
    this.untilEnd(
      gateway.servers.events.listen((event) => {
        if (event.kind === 'notification') this.pass(event.upstream, event.notification);
      }),
    );
  }

  introduce(info: Implementation | undefined): void {
    // Each listing would otherwise hold the one before it, without end.
    if (info?.version === CLIENT_INFO.version) {
      throw new PerchError('loop', 'This server is Perch itself. Remove it from the servers.');
    }
    if (this.isIntroduced) return;
    this.isIntroduced = true;

    const { client } = this;
    const { scope = {}, name } = client.options;
    client.name = name ?? (info ? usualClientName(info) : client.name);
    const leave = this.gateway.controls.clients.join({
      name: client.name,
      version: info?.version,
      transport: TRANSPORT_NAMES[client.transport],
      selector: scope.preset ?? scope.tags ?? scope.filter,
      notices: this.gateway.scopeOf(client).notices(),
    });
    this.untilEnd(leave);
  }

  /** For an answer to the client, which then needs no word that this list has changed. */
  async listings(kind: ListKind): Promise<Listing[]> {
    if (kind === 'tools' && this.offer.isLazy) return [];
    this.hasListed = true;
    const listings = await this.gateway.catalogue(this.client);
    this.shown[kind] = this.contentOf(listings)[kind];
    return listings;
  }

  announceAll(): void {
    for (const kind of KINDS) this.announce(kind);
  }

  untilEnd(cleanUp: () => void): void {
    if (this.client.signal.aborted) cleanUp();
    else this.client.signal.addEventListener('abort', cleanUp);
  }

  private pass(upstream: Upstream, { method, params }: Notification): void {
    if (method === 'notifications/resources/updated') {
      for (const uri of this.watches.urisFor(upstream, params?.uri)) this.updated(uri);
    } else if (method === 'notifications/elicitation/complete') {
      if (this.pages.finish(params?.elicitationId)) this.notify?.({ method, params });
    } else if (method === 'notifications/message' && this.wantsLog(upstream, params)) {
      this.notify?.({ method, params });
    }
  }

  /** A log that belongs to no call goes to those who asked for logs and use that very process. */
  private wantsLog(upstream: Upstream, message: unknown): boolean {
    const { logLevel, gateway, client } = this;
    const { name } = upstream.server;
    if (!logLevel || !reaches((message as LogMessage).level, logLevel)) return false;
    if (!gateway.recentOf(client).includes(name)) return false;
    try {
      return gateway.upstreamOf(client, name) === upstream;
    } catch {
      return false;
    }
  }

  private activeFileChanged(): void {
    if (this.client.transport === 'serve') return;
    if (this.watches.has(ACTIVE_FILE_RESOURCE.uri)) this.updated(ACTIVE_FILE_RESOURCE.uri);
    this.checkSoon();
  }

  private updated(uri: string): void {
    this.notify?.({ method: 'notifications/resources/updated', params: { uri } });
  }

  /** Changes that come together are told as one. */
  private checkSoon(): void {
    if (this.isCheckDue) return;
    this.isCheckDue = true;
    setImmediate(async () => {
      this.isCheckDue = false;
      try {
        if (this.client.signal.aborted) return;
        // A server that has just been added is started for a client that wants lists.
        if (this.hasListed) void this.gateway.catalogue(this.client).catch(() => {});
        this.check(this.contentOf(this.gateway.listings(this.client)));
      } catch {
        // Its preset has gone, say. Its next list will tell it so.
        this.check({ tools: [], prompts: [], resources: [] });
      }
    });
  }

  private check(content: Record<ListKind, unknown[]>): void {
    const before = this.shown;
    this.shown = content;
    for (const kind of KINDS) {
      const [old, now] = [before[kind], content[kind]];
      const isSame = old.length === now.length && old.every((item, index) => item === now[index]);
      if (!isSame) this.announce(kind);
    }
  }

  private announce(kind: ListKind): void {
    this.notify?.({ method: `notifications/${kind}/list_changed` });
  }

  /** Two lists are the same when these are, item for item. */
  private contentOf(listings: Listing[]): Record<ListKind, unknown[]> {
    const of = (itemsOf: (listing: Listing) => unknown[]): unknown[] =>
      listings.flatMap((listing) => {
        const items = itemsOf(listing);
        return items.length > 0 ? [listing.settings.prefix, ...items] : [];
      });
    return {
      tools: this.offer.isLazy ? [] : of(({ tools }) => tools),
      prompts: of(({ prompts }) => prompts),
      resources: [
        ...this.offer.resources([]),
        ...of(({ resources, resourceTemplates }) => [...resources, ...resourceTemplates]),
      ],
    };
  }
}
