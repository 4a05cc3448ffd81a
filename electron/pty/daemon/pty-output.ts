import type { EventEmitter } from 'node:events';
import { readSync } from 'node:fs';
import type { IPty } from 'node-pty';

const READ_BYTES = 64 * 1024;

/** Passes on all of a PTY's output, down to the last bytes that its program wrote. */
export function onPtyOutput(pty: IPty, listener: (chunk: string) => void): void {
  pty.onData(listener);
  if (process.platform === 'win32') return;

  // Node takes a hang-up after a short read for the end, though a PTY only ever gives short reads.
  const unixPty = pty as IPty & EventEmitter & { fd: number };
  unixPty.on('end', () => listener(readRest(unixPty.fd)));
}

function readRest(descriptor: number): string {
  const chunks: Buffer[] = [];
  try {
    for (let length = 1; length > 0;) {
      const chunk = Buffer.allocUnsafe(READ_BYTES);
      length = readSync(descriptor, chunk);
      chunks.push(chunk.subarray(0, length));
    }
  } catch {
    // EIO is how a PTY says that nothing is left.
  }
  return Buffer.concat(chunks).toString();
}
