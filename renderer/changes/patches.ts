import { core } from '../core';

interface Batch {
  files: string[][];
  patches: Promise<string[]>;
}

/** By session and base, the batches that have yet to be sent. */
const gathering = new Map<string, Batch>();

/** One file's patch. Files that come into view together are asked for in one call. */
export async function fetchPatch(
  id: string,
  base: string | undefined,
  paths: string[],
): Promise<string> {
  const key = JSON.stringify([id, base]);

  async function sendSoon(files: string[][]): Promise<string[]> {
    await new Promise((resolve) => setTimeout(resolve));
    gathering.delete(key);
    return (await core.call('changes.filePatches', { id, base, files })).patches;
  }

  const files = gathering.get(key)?.files ?? [];
  const patches = gathering.get(key)?.patches ?? sendSoon(files);
  gathering.set(key, { files, patches });

  const place = files.push(paths) - 1;
  return (await patches)[place] ?? '';
}
