import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { zstdDecompressSync } from 'node:zlib';
import { hasCode, PerchError } from '../../../preload/contract/errors';

/** A compressed transcript cannot be read from its end, so it is unpacked in memory. */
const MAX_UNPACKED_BYTES = 1024 ** 3;
/** Indexing and paging come back to the same file many times in a row. */
const KEEP_UNPACKED_MS = 3000;

/** The content of a transcript, as it was when opened. */
export interface Bytes {
  size: number;
  /** Returns how many bytes there were to read. */
  read(into: Buffer, position: number, length: number): number;
  close(): void;
}

let unpacked: { stamp: string; content: Buffer } | undefined;
let forgetUnpacked: NodeJS.Timeout | undefined;

export function openBytes(path: string): Bytes {
  const descriptor = openSync(path, 'r');
  const { size, mtimeMs } = fstatSync(descriptor);
  if (!path.endsWith('.zst')) {
    return {
      size,
      read: (into, position, length) => readSync(descriptor, into, 0, length, position),
      close: () => closeSync(descriptor),
    };
  }

  closeSync(descriptor);
  const content = unpackOnce(path, `${path}:${size}:${mtimeMs}`);
  return {
    size: content.length,
    read: (into, position, length) => content.subarray(position, position + length).copy(into),
    close: () => {},
  };
}

function unpackOnce(path: string, stamp: string): Buffer {
  if (unpacked?.stamp !== stamp) unpacked = { stamp, content: unpack(path) };

  clearTimeout(forgetUnpacked);
  forgetUnpacked = setTimeout(() => {
    unpacked = undefined;
  }, KEEP_UNPACKED_MS).unref();
  return unpacked.content;
}

function unpack(path: string): Buffer {
  try {
    return zstdDecompressSync(readFileSync(path), { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (error) {
    if (!hasCode(error, 'ERR_BUFFER_TOO_LARGE')) throw error;
    throw new PerchError('too_large', `${path} unpacks to more than 1 GiB. Unpack it with zstd.`);
  }
}
