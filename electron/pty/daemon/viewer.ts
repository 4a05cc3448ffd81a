import type { Size } from '../../../preload/contract/terminals';
import type { Emulator } from './emulator';
import { withoutQueries } from './sequences';

const BATCH_MS = 5;

/** A stalled viewer must never stall the program, so past this it is left behind. */
const MAX_UNDRAWN_BYTES = 1024 * 1024;

/** Viewers acknowledge in steps, so one that has drawn everything still owes up to a step. */
const CAUGHT_UP_BYTES = 128 * 1024;

/** Output this fast is a blur. Pictures of the screen show as much, and leave the display idle. */
const BLUR_BYTES = 512 * 1024;
const BLUR_WINDOW_MS = 250;
const PICTURE_INTERVAL_MS = 100;
/** Drawing a picture holds up an echo, so it waits for this long a pause in typing elsewhere. */
const TYPING_PAUSE_MS = 300;

/** History is slow to serialise, so it waits for a few pictures in a row with little output between. */
const CALM_BYTES = 32 * 1024;
const CALM_PICTURES = 3;

export interface ViewerSink {
  frame(size: Size, reset: boolean): void;
  bytes(data: Uint8Array): void;
}

/**
 * Sends one terminal's output to one display. When the display or the eye cannot keep up, it skips:
 * it sends pictures of the screen, and once the flood has passed, a snapshot with the history.
 */
export class Viewer {
  private batch = '';
  private timer: NodeJS.Timeout | undefined;
  private undrawnBytes = 0;
  private snapshotBytes = 0;
  private recent = { since: 0, bytes: 0 };
  private skipping: { calmPictures: number } | undefined;

  constructor(
    private readonly emulator: Emulator,
    private readonly sink: ViewerSink,
    /** Null while the display is hidden. */
    public room: Size | null,
  ) {}

  sendSnapshot(withHistory = true): void {
    const snapshot = Buffer.from(this.emulator.snapshot(withHistory));
    this.snapshotBytes = snapshot.length;
    this.recent = { since: performance.now(), bytes: 0 };
    this.sink.frame(this.emulator.size, true);
    this.send(snapshot);
  }

  output(text: string): void {
    const now = performance.now();
    if (!this.skipping && now - this.recent.since > BLUR_WINDOW_MS)
      this.recent = { since: now, bytes: 0 };
    this.recent.bytes += text.length;
    if (this.skipping) return;

    const isBehind = this.undrawnBytes > MAX_UNDRAWN_BYTES + this.snapshotBytes;
    if (isBehind || this.recent.bytes > BLUR_BYTES) {
      this.startSkipping();
      return;
    }
    this.batch += text;
    // The first output after a pause goes at once, which is what makes typing feel direct.
    if (!this.timer) this.flushAndBatch();
  }

  giveWay(): void {
    if (this.skipping) this.sendPictureAfter(TYPING_PAUSE_MS);
  }

  resized(): void {
    this.flush();
    if (!this.skipping) this.sink.frame(this.emulator.size, false);
  }

  acknowledge(bytes: number): void {
    this.undrawnBytes = Math.max(0, this.undrawnBytes - bytes);
    if (this.skipping && !this.timer) this.sendPicture();
  }

  /** Sends what is still owed, because no more output will come. */
  finish(): void {
    if (this.skipping && this.timer) this.stopSkipping();
    else this.flush();
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private flush(): void {
    if (this.batch !== '') this.send(Buffer.from(withoutQueries(this.batch)));
    this.batch = '';
  }

  private flushAndBatch(): void {
    this.timer = this.batch ? setTimeout(() => this.flushAndBatch(), BATCH_MS) : undefined;
    this.flush();
  }

  private startSkipping(): void {
    this.batch = '';
    this.skipping = { calmPictures: 0 };
    this.sendPictureAfter(PICTURE_INTERVAL_MS);
  }

  private sendPictureAfter(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sendPicture(), delayMs);
  }

  /** While the display is still drawing this does nothing, and its acknowledgement calls it again. */
  private sendPicture(): void {
    const { skipping } = this;
    this.timer = undefined;
    if (!skipping || this.undrawnBytes > CAUGHT_UP_BYTES) return;

    skipping.calmPictures = this.recent.bytes < CALM_BYTES ? skipping.calmPictures + 1 : 0;
    if (skipping.calmPictures >= CALM_PICTURES) {
      this.stopSkipping();
    } else {
      this.sendSnapshot(false);
      this.sendPictureAfter(PICTURE_INTERVAL_MS);
    }
  }

  private stopSkipping(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.skipping = undefined;
    this.sendSnapshot();
  }

  private send(data: Buffer): void {
    this.undrawnBytes += data.length;
    if (data.length > 0) this.sink.bytes(data);
  }
}
