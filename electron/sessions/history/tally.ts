import type { Tokens } from '../../../preload/contract/history';

export class Tally<Key> extends Map<Key, Tokens> {
  of(key: Key): Tokens {
    return this.getOrInsertComputed(key, noTokens);
  }

  largestFirst(): [Key, Tokens][] {
    return [...this].filter(([, tokens]) => sum(tokens) > 0).sort((a, b) => sum(b[1]) - sum(a[1]));
  }
}

export function noTokens(): Tokens {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
}

export function add(total: Tokens, more: Tokens): void {
  total.input += more.input;
  total.output += more.output;
  total.cacheRead += more.cacheRead;
  total.cacheWrite += more.cacheWrite;
}

function sum({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}
