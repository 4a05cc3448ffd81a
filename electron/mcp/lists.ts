import {
  type Client,
  isSpecType,
  type Prompt,
  ProtocolError,
  type RequestOptions,
  type Resource,
  type ResourceTemplateType,
  type Tool,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { PerchError } from '../../preload/contract/errors';

const MAX_ITEMS = 100_000;
export const MAX_LIST_PAGES = 10_000;

/** All that a server offers. */
export interface Lists {
  instructions?: string;
  tools: Tool[];
  prompts: Prompt[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
}

/** The SDK's own schemas would drop the fields that they do not know. */
const anyPage = z.looseObject({ nextCursor: z.nullish(z.string()) });

export async function readLists(client: Client, options: RequestOptions): Promise<Lists> {
  const offers = client.getServerCapabilities() ?? {};

  /** An item that is not valid is left out, or a strict client would refuse every server's list. */
  async function read<Item>(
    method: string,
    key: keyof Lists,
    isValid: (item: unknown) => boolean,
  ): Promise<Item[]> {
    const items: unknown[] = [];
    const cursors = new Set<unknown>();
    let cursor: string | null | undefined;
    do {
      cursors.add(cursor);
      const request = { method, params: cursor ? { cursor } : {} };
      const page = await client.request(request, anyPage, options);
      for (const item of Array.isArray(page[key]) ? page[key] : []) items.push(item);
      if (items.length > MAX_ITEMS || cursors.size > MAX_LIST_PAGES) {
        const limit = `${MAX_ITEMS} ${key}, or ${MAX_LIST_PAGES} pages of them`;
        throw new PerchError('too_large', `The server lists more than ${limit}.`);
      }
      cursor = page.nextCursor;
    } while (cursor && !cursors.has(cursor));
    return items.filter(isValid) as Item[];
  }

  /** Many servers declare these and then refuse to list them. Their tools still work. */
  const optional = <Item>(list: Promise<Item[]> | undefined): Promise<Item[]> | undefined =>
    list?.catch((error) => {
      if (error instanceof ProtocolError) return [];
      throw error;
    });

  const [tools = [], prompts = [], resources = [], resourceTemplates = []] = await Promise.all([
    offers.tools && read<Tool>('tools/list', 'tools', isSpecType.Tool),
    optional<Prompt>(offers.prompts && read('prompts/list', 'prompts', isSpecType.Prompt)),
    optional<Resource>(
      offers.resources && read('resources/list', 'resources', isSpecType.Resource),
    ),
    optional<ResourceTemplateType>(
      offers.resources &&
        read('resources/templates/list', 'resourceTemplates', isSpecType.ResourceTemplate),
    ),
  ]);
  return { instructions: client.getInstructions(), tools, prompts, resources, resourceTemplates };
}
