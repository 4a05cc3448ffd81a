import type { Writable } from 'node:stream';
import type { Message } from '../../../preload/contract/channel';
import { PerchError } from '../../../preload/contract/errors';
import { assertShallow } from '../nesting';

/** A frame is the length of its body, a stream id, then the body. Stream 0 carries JSON. */
const HEADER_BYTES = 8;
const JSON_STREAM = 0;

export const MAX_FRAME_BYTES = 256 * 1024 * 1024;

export function writeJson(socket: Writable, value: unknown): void {
  writeFrame(socket, JSON_STREAM, Buffer.from(toJson(value)));
}

export function writeMessage(socket: Writable, message: Message): void {
  if (message.type === 'bytes') writeFrame(socket, message.stream, message.data);
  else writeJson(socket, message);
}

function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    assertShallow(value, 'A message');
    throw new PerchError('too_large', 'A message is too long to send.');
  }
}

function writeFrame(socket: Writable, stream: number, body: Uint8Array): void {
  if (body.length > MAX_FRAME_BYTES) throw tooLarge(body.length, MAX_FRAME_BYTES);
  if (!socket.writable) return;

  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32BE(body.length, 0);
  header.writeUInt32BE(stream, 4);
  socket.cork();
  socket.write(header);
  socket.write(body);
  socket.uncork();
}

/** Cuts a byte stream into frames, copying each byte at most once. */
export class FrameReader {
  private chunks: Buffer[] = [];
  private length = 0;

  constructor(public maxBytes: number) {}

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.length += chunk.length;
  }

  /** The next whole frame's value, or undefined until it has all arrived. */
  next(): unknown {
    if (this.length < HEADER_BYTES) return undefined;

    const header = this.peek(HEADER_BYTES);
    const bodyBytes = header.readUInt32BE(0);
    const stream = header.readUInt32BE(4);
    if (bodyBytes > this.maxBytes) throw tooLarge(bodyBytes, this.maxBytes);
    if (this.length < HEADER_BYTES + bodyBytes) return undefined;

    const data = this.take(HEADER_BYTES + bodyBytes).subarray(HEADER_BYTES);
    return stream === JSON_STREAM ? JSON.parse(data.toString()) : { type: 'bytes', stream, data };
  }

  /** The first chunk, made at least this long. */
  private peek(bytes: number): Buffer {
    const [first] = this.chunks;
    if (first && first.length >= bytes) return first;

    const joined = Buffer.concat(this.chunks);
    this.chunks = [joined];
    return joined;
  }

  private take(bytes: number): Buffer {
    const first = this.peek(bytes);
    if (first.length === bytes) this.chunks.shift();
    else this.chunks[0] = first.subarray(bytes);
    this.length -= bytes;
    return first.subarray(0, bytes);
  }
}

function tooLarge(bytes: number, limit: number): PerchError {
  return new PerchError('too_large', `A message of ${bytes} bytes is over the limit of ${limit}.`);
}
