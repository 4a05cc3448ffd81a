import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readCache, writeOwnFile } from '../core/files';
import type { Context } from '../core/subject';
import type { Definition } from '../mcp/definition';
import type { Lists } from '../mcp/lists';
import { connectionSettings } from '../mcp/settings';
import { usesActiveFile, type Variables } from '../mcp/variables';

const KEEP_MS = 30 * 24 * 60 * 60_000;
const DIGEST_ENDING = /-[0-9a-f]+\.json$/;

export interface Saved {
  lists: Lists;
  readAt: number;
}

/** Lists hold for one way of starting a server, and for no other. */
export function listKey(server: Definition, { project, activeFile }: Variables = {}): string {
  const launch = [connectionSettings(server), project, usesActiveFile(server) ? activeFile : null];
  const digest = createHash('sha256').update(JSON.stringify(launch)).digest('hex');
  return `${server.name}-${digest.slice(0, 16)}`;
}

export function withoutResources(lists: Lists): Lists {
  return { ...lists, resources: [], resourceTemplates: [] };
}

/** What servers offered when they last ran. It is a cache, so no fault in it is an error. */
export class ListFiles {
  private readonly folder: string;

  constructor(private readonly context: Pick<Context, 'paths' | 'log'>) {
    this.folder = join(context.paths.home, 'cache', 'lists');
  }

  read(key: string): Saved | undefined {
    const saved = readCache<Saved>(this.fileOf(key));
    return Array.isArray(saved?.lists?.tools) ? saved : undefined;
  }

  write(key: string, saved: Saved): void {
    this.attempt(() => writeOwnFile(this.fileOf(key), JSON.stringify(saved)));
  }

  /**
   * For when the login or the secrets change, since resources may be another account's. The lists of
   * every checkout and file go, and the tools stay on offer until they have been read again.
   */
  expire(server: Definition): void {
    const key = listKey(server);
    const saved = this.read(key);
    this.remove((file) => basename(file).replace(DIGEST_ENDING, '') === server.name);
    if (saved) this.write(key, { lists: withoutResources(saved.lists), readAt: 0 });
  }

  removeOld(): void {
    this.remove((file) => Date.now() - statSync(file).mtimeMs > KEEP_MS);
  }

  private remove(isUnwanted: (file: string) => boolean): void {
    this.attempt(() => {
      const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
      const files = names.map((name) => join(this.folder, name));
      for (const file of files.filter(isUnwanted)) rmSync(file);
    });
  }

  private fileOf(key: string): string {
    return join(this.folder, `${key}.json`);
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.context.log('The cache of server lists failed', error);
    }
  }
}
