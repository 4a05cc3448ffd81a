import { PerchError } from '../../preload/contract/errors';

/** As for TOML. What prints or compares a value recurses, and has stack for a few times this. */
const MAX_DEPTH = 1000;

export const TOO_DEEP = `nested too deeply, past ${MAX_DEPTH} levels`;

export function isTooDeep(json: unknown, room = MAX_DEPTH): boolean {
  if (typeof json !== 'object' || json === null) return false;
  if (room === 0) return true;

  for (const inner of Array.isArray(json) ? json : Object.values(json)) {
    if (isTooDeep(inner, room - 1)) return true;
  }
  return false;
}

/** `what` is the subject of the error's sentence. */
export function assertShallow(json: unknown, what: string): void {
  if (isTooDeep(json)) throw new PerchError('too_large', `${what} is ${TOO_DEEP}.`);
}
