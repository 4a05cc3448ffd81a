import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, McpSubscription } from '@modelcontextprotocol/client';
import { Queue } from '../core/queues';
import type { Servers } from '../mcp/servers';
import type { Upstream } from '../mcp/upstream';

const LISTEN_AGAIN_MS = 5000;

/** What a connection has been told to report. */
interface Told {
  uris: Set<string>;
  stream?: McpSubscription;
  changes: Queue;
}

/** Keeps each server reporting what its clients watch: once for all of them, and after a restart. */
export class Subscriptions {
  private readonly watchers = new WeakMap<Upstream, Map<string, number>>();
  private readonly told = new WeakMap<Client, Told>();

  constructor(servers: Servers) {
    servers.events.listen(({ kind, upstream }) => {
      if (kind === 'connected') this.followQuietly(upstream);
    });
    for (const upstream of servers.configured.values()) this.followQuietly(upstream);
  }

  /** Returns a function that stops watching. */
  async watch(upstream: Upstream, uri: string): Promise<() => void> {
    const stop = (): void => {
      this.count(upstream, uri, -1);
      this.followQuietly(upstream, uri);
    };
    this.count(upstream, uri, 1);
    try {
      await upstream.request((client) => this.follow(upstream, client, uri));
    } catch (error) {
      stop();
      throw error;
    }
    return stop;
  }

  private count(upstream: Upstream, uri: string, change: number): void {
    const counts = this.watchers.getOrInsertComputed(upstream, () => new Map());
    const count = (counts.get(uri) ?? 0) + change;
    if (count > 0) counts.set(uri, count);
    else counts.delete(uri);
  }

  /** Where nobody waits. A server that refuses merely goes unwatched. */
  private followQuietly(upstream: Upstream, changedUri?: string): void {
    if (upstream.client) this.follow(upstream, upstream.client, changedUri).catch(() => {});
  }

  private follow(upstream: Upstream, client: Client, changedUri?: string): Promise<void> {
    const told = this.told.getOrInsertComputed(client, () => ({
      uris: new Set(),
      changes: new Queue(),
    }));

    return told.changes.run(async () => {
      const watched = this.watchers.get(upstream);
      // In a burst, the first turn tells the server of all the changes.
      if (changedUri && told.uris.has(changedUri) === watched?.has(changedUri)) return;

      const canSubscribe = client.getServerCapabilities()?.resources?.subscribe;
      const uris = new Set(canSubscribe ? watched?.keys() : []);
      if (client.getProtocolEra() === 'modern') return this.listen(upstream, client, told, uris);
      return subscribe(client, told, uris);
    });
  }

  /** A modern server also reports changes to its lists only on such a stream. */
  private async listen(
    upstream: Upstream,
    client: Client,
    told: Told,
    uris: Set<string>,
  ): Promise<void> {
    const isSame = uris.size === told.uris.size && [...uris].every((uri) => told.uris.has(uri));
    if (told.stream && isSame) return;

    const { tools, prompts, resources } = client.getServerCapabilities() ?? {};
    const filter = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: prompts?.listChanged,
      resourcesListChanged: resources?.listChanged,
      resourceSubscriptions: uris.size > 0 ? [...uris] : undefined,
    };
    const previous = told.stream;
    const stream = Object.values(filter).some(Boolean) ? await client.listen(filter) : undefined;
    Object.assign(told, { stream, uris });
    await previous?.close();

    void stream?.closed.then(async () => {
      if (told.stream !== stream) return;
      told.stream = undefined;
      await sleep(LISTEN_AGAIN_MS, undefined, { ref: false });
      this.followQuietly(upstream);
    });
  }
}

async function subscribe(client: Client, told: Told, uris: Set<string>): Promise<void> {
  for (const uri of told.uris) {
    if (uris.has(uri)) continue;
    told.uris.delete(uri);
    await client.unsubscribeResource({ uri });
  }
  for (const uri of uris) {
    if (told.uris.has(uri)) continue;
    await client.subscribeResource({ uri });
    told.uris.add(uri);
  }
}
