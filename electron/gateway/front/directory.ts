// The tools and prompts of many servers under one set of names.
import type { Prompt, Tool } from '../../../preload/contract/servers';
import type { Lists } from '../../mcp/lists';
import type { GatewayClient } from '../client';
import type { Gateway, Listing } from '../gateway';
import { canStandAlone, hasPrefixOf, prefixed } from '../names';

interface Items {
  tools: Tool;
  prompts: Prompt;
}

type Kind = keyof Items;

export interface Found<Item> {
  server: string;
  item: Item;
}

/** For each list that a server gave, its items by prefixed name. */
const indexes = new WeakMap<object, Map<string, unknown>>();

/** Of two items that would share a name without a prefix, the later keeps its prefix. */
export function offered<K extends Kind>(listings: Listing[], kind: K): Items[K][] {
  const taken = new Set<string>();
  const items: Items[K][] = [];
  for (const listing of listings) {
    const seen = new Set<string>();
    for (const item of listing[kind] as Items[K][]) {
      if (seen.has(item.name)) continue;
      seen.add(item.name);

      const isBare = !hasPrefix(listing) && canStandAlone(item.name) && !taken.has(item.name);
      if (isBare) taken.add(item.name);
      items.push(isBare ? item : { ...item, name: prefixed(listing.name, item.name) });
    }
  }
  return items;
}

/** Asks only the server that the name points to, so that a slow one delays no other's calls. */
export async function findOffered<K extends Kind>(
  gateway: Gateway,
  client: GatewayClient,
  { kind, name, signal }: { kind: K; name: string; signal?: AbortSignal },
): Promise<Found<Items[K]> | undefined> {
  const itemsOf = (lists: Lists): Items[K][] => lists[kind] as Items[K][];

  for (const server of gateway.serversOf(client)) {
    if (!hasPrefixOf(server, name)) continue;
    const pick = (lists: Lists): Items[K] | undefined => indexOf(server, itemsOf(lists)).get(name);
    const item = await gateway.find(client, server, pick, signal);
    if (item) return { server, item };
  }
  if (!canStandAlone(name)) return undefined;

  const among = (listings: Listing[]): Found<Items[K]> | undefined => {
    for (const listing of listings) {
      const item = !hasPrefix(listing) && itemsOf(listing).find((each) => each.name === name);
      if (item) return { server: listing.name, item };
    }
    return undefined;
  };
  return among(gateway.listings(client)) ?? among(await gateway.catalogue(client));
}

function hasPrefix({ settings }: Listing): boolean {
  return settings.prefix !== false;
}

function indexOf<Item extends { name: string }>(server: string, items: Item[]): Map<string, Item> {
  const index = indexes.getOrInsertComputed(
    items,
    () => new Map(items.toReversed().map((item) => [prefixed(server, item.name), item])),
  );
  return index as Map<string, Item>;
}
