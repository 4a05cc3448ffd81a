import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { IndexProgress } from '../../../preload/contract/history';
import type { Log } from '../../core/log';
import { Signal } from '../../core/signal';
import type { IndexDatabase } from './database';
import type { FileStore, TranscriptFile } from './file-store';
import { savePassages } from './passages';
import { saveResponses } from './responses';
import { type Scan, type ScanJob, scanAll } from './scan';
import { ScanThread } from './scan-thread';

/** Time for a list to be drawn or printed, and for an agent's next records to join these. */
const START_AFTER_MS = 500;
const PROGRESS_EVERY_MS = 100;
/** Less than this takes a moment, and is done in this thread, without showing progress. */
const BACKLOG_BYTES = 16 * 1024 * 1024;

/** About 10 ms of work, for which a live change or a query may have to wait. */
const BATCH_BYTES = 4 * 1024 * 1024;
/** Opening and recording a file takes as long as reading this much. */
const FILE_COST_BYTES = 64 * 1024;
/** Some batches are slow to parse and others to store. With several under way, neither thread waits. */
const LANES = 3;

interface Scanned {
  file: TranscriptFile;
  scan: Scan;
}

/** Reads every transcript through, in the background, for its messages and usage. */
export class Indexer {
  /** A file turned out to hold facts that its two ends did not show. */
  readonly corrected = new Signal<TranscriptFile>();
  readonly paused = new Signal();
  readonly progressed = new Signal<IndexProgress>();
  /** True from the start until all is read, and again whenever much is waiting. */
  isBuilding = true;

  /** With how many of each one's bytes are unread. */
  private readonly waiting = new Map<TranscriptFile, number>();
  private waitingBytes = 0;
  /** Those of `waiting` that are in a batch. */
  private readonly reading = new Set<TranscriptFile>();
  private state: 'held' | 'started' | 'closed' = 'held';
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private doneBytes = 0;
  private reportedAt = 0;

  constructor(
    private readonly database: IndexDatabase,
    private readonly store: FileStore,
    private readonly log: Log,
  ) {}

  add(file: TranscriptFile): void {
    this.setUnread(file, file.digest.end - file.scannedTo);
    this.schedule();
  }

  remove(file: TranscriptFile): void {
    this.setUnread(file, 0);
  }

  /** Nothing is indexed before this, so that discovery has the thread to itself. */
  start(): void {
    if (this.state === 'held') this.state = 'started';
    if (this.waiting.size > 0) this.schedule();
    else void this.finish();
  }

  /** Indexes all that is waiting, without delay. */
  finish(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.running ??= this.run();
    return this.running;
  }

  isClosed(): boolean {
    return this.state === 'closed';
  }

  close(): void {
    this.state = 'closed';
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.state === 'started') this.timer ??= setTimeout(() => this.finish(), START_AFTER_MS);
  }

  private async run(): Promise<void> {
    await nextTurn();
    if (this.isClosed()) return;

    this.store.flush();
    const thread = this.waitingBytes > BACKLOG_BYTES ? new ScanThread() : undefined;
    await Promise.all(Array.from({ length: thread ? LANES : 1 }, () => this.runLane(thread)));
    thread?.close();
    this.end();
  }

  private async runLane(thread: ScanThread | undefined): Promise<void> {
    for (let batch = this.begin(thread); batch;) {
      const scanned = await batch;
      if (this.isClosed()) break;

      for (const { file } of scanned) this.reading.delete(file);
      // A file may have been deleted or rewritten meanwhile.
      const current = scanned.filter(({ file }) => this.waiting.has(file));
      for (const { file, scan } of current) this.advance(file, scan);
      batch = this.begin(thread);
      for (const { file, scan } of current) this.keep(file, scan);

      this.store.flush();
      this.paused.emit();
      if (performance.now() - this.reportedAt > PROGRESS_EVERY_MS) this.reportProgress();
    }
  }

  /** Starts to read the next stretch of what is waiting, if anything is. */
  private begin(thread: ScanThread | undefined): Promise<Scanned[]> | undefined {
    const jobs = new Map<TranscriptFile, ScanJob>();
    let room = BATCH_BYTES;
    for (const file of this.waiting.keys()) {
      if (this.reading.has(file)) continue;
      this.reading.add(file);

      const { path, root, digest, scannedTo: from } = file;
      const to = Math.min(digest.end, from + room);
      const facts = this.store.loadScan(file);
      jobs.set(file, { path, provider: root.provider, facts, from, to, fileEnd: digest.end });
      room -= to - from + FILE_COST_BYTES;
      if (room <= 0) break;
    }
    if (jobs.size === 0) return undefined;

    const list = [...jobs.values()];
    const scans = thread ? thread.scanAll(list) : nextTurn().then(() => scanAll(list));
    return scans.then((scans) => this.pair([...jobs.keys()], scans));
  }

  /** Gives up on the files that could not be read, until they next change. */
  private pair(files: TranscriptFile[], scans: (Scan | Error)[]): Scanned[] {
    return files.flatMap((file, at) => {
      const scan = scans[at];
      if (scan && !(scan instanceof Error)) return { file, scan };

      this.reading.delete(file);
      if (this.waiting.has(file)) this.log(`Cannot index ${file.path}`, scan);
      this.remove(file);
      return [];
    });
  }

  private advance(file: TranscriptFile, { end, facts }: Scan): void {
    this.doneBytes += end - file.scannedTo;
    file.scannedTo = end;
    this.store.saveScan(file, facts);
    this.setUnread(file, file.digest.end - end);
  }

  private keep(file: TranscriptFile, { end, facts, messages, responses }: Scan): void {
    savePassages(this.database, file.id, messages);
    saveResponses(this.database, file.id, responses);

    const { origin, latest } = file.digest;
    if (end < file.digest.end || isDeepStrictEqual({ origin, latest }, facts)) return;

    file.digest = { ...file.digest, ...facts };
    this.store.save(file);
    this.corrected.emit(file);
  }

  private end(): void {
    const { doneBytes, isBuilding } = this;
    this.doneBytes = 0;
    this.isBuilding = false;
    this.running = undefined;
    if (isBuilding) this.progressed.emit({ indexing: false, doneBytes, totalBytes: doneBytes });
  }

  private reportProgress(): void {
    const { doneBytes, waitingBytes } = this;
    this.reportedAt = performance.now();
    this.isBuilding ||= waitingBytes > BACKLOG_BYTES;
    if (!this.isBuilding) return;

    this.progressed.emit({ indexing: true, doneBytes, totalBytes: doneBytes + waitingBytes });
  }

  private setUnread(file: TranscriptFile, bytes: number): void {
    this.waitingBytes += Math.max(0, bytes) - (this.waiting.get(file) ?? 0);
    if (bytes > 0) this.waiting.set(file, bytes);
    else this.waiting.delete(file);
  }
}
