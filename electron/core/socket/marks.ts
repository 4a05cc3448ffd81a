// An agent's sandbox lets a command read every file, the tokens included, but not write in
// PERCH_HOME. So a caller shows that it is outside one by making a file there, named for the
// listener's nonce. Whoever can do that can also edit config.toml, and gains nothing by it.
import { unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Paths } from '../paths';

export function leaveMark(paths: Paths, nonce: string): void {
  try {
    writeFileSync(markFile(paths, nonce), '', { flag: 'wx' });
  } catch {
    // The listener will take this process for a sandboxed one, which may still call tools.
  }
}

/** Removes the caller's mark, and says whether there was one. */
export function takeMark(paths: Paths, nonce: string): boolean {
  try {
    unlinkSync(markFile(paths, nonce));
    return true;
  } catch {
    return false;
  }
}

function markFile(paths: Paths, nonce: string): string {
  return join(paths.run, `hello-${nonce}`);
}
