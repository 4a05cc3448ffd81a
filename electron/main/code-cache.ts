// Keeps what V8 has compiled of this build, which takes about 40 ms off a launch.
import { readdir, rm } from 'node:fs/promises';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { install } from '../core/install';
import type { Paths } from '../core/paths';

const BUILD = String(install.builtAt);

export function readCodeCache(paths: Paths): void {
  enableCompileCache(join(folderOf(paths), BUILD));
}

/** It also removes the code of other builds. */
export async function saveCodeCache(paths: Paths): Promise<void> {
  flushCompileCache();
  for (const name of await readdir(folderOf(paths))) {
    if (name !== BUILD) await rm(join(folderOf(paths), name), { recursive: true, force: true });
  }
}

function folderOf(paths: Paths): string {
  return join(paths.home, 'cache', 'code');
}
