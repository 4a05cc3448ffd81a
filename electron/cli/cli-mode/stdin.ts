import { PerchError } from '../../../preload/contract/errors';
import { withCommas } from '../../../preload/contract/words';
import { isTable } from '../../clients/editor/data';

/** What was piped in, without a BOM. A terminal counts as nothing. `isWhole` can end it early. */
export async function readStdin(
  maxBytes: number,
  isWhole?: (soFar: string) => boolean,
): Promise<string> {
  return process.stdin.isTTY ? '' : readInput(maxBytes, isWhole);
}

/** The same, but waits for what is typed at a terminal. */
export async function readInput(
  maxBytes: number,
  isWhole?: (soFar: string) => boolean,
): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > maxBytes) {
      const limit = withCommas(maxBytes);
      throw new PerchError('too_large', `The input is larger than ${limit} bytes.`);
    }
    text += decoder.decode(chunk, { stream: true });
    if (isWhole?.(text)) break;
  }
  return text + decoder.decode();
}

export function jsonObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isTable(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
