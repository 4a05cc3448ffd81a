// Keeps what V8 has compiled of this build, which takes about 40 ms off a launch.
import { readdir, rm } from 'node:fs/promises';
import Module from 'node:module';
import { join } from 'node:path';
import { install } from '../core/install';
import type { Paths } from '../core/paths';

/** Electron's Node has these, and the Node that types are checked against does not. */
const loader = Module as unknown as {
  enableCompileCache(folder: string): void;
  flushCompileCache(): void;
};

const BUILD = String(install.builtAt);

export function readCodeCache(paths: Paths): void {
  loader.enableCompileCache(join(folderOf(paths), BUILD));
}

/** It also removes the code of other builds. */
export async function saveCodeCache(paths: Paths): Promise<void> {
  loader.flushCompileCache();
  for (const name of await readdir(folderOf(paths))) {
    if (name !== BUILD) await rm(join(folderOf(paths), name), { recursive: true, force: true });
  }
}

function folderOf(paths: Paths): string {
  return join(paths.home, 'cache', 'code');
}
