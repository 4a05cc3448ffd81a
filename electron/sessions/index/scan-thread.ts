import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { SCANS_ONLY } from './messages';
import { type ScanJob, scanAll } from './scan';
import { startWorker } from './start-worker';

/** A second thread for a large backlog. It parses the next stretch while the last one is stored. */
export class ScanThread {
  private readonly worker = startWorker(SCANS_ONLY);
  private readonly answers = on(this.worker, 'message');

  /** Calls are answered in the order that they were made. */
  async scanAll(jobs: ScanJob[]): Promise<ReturnType<typeof scanAll>> {
    this.worker.postMessage(jobs);
    const { value } = await this.answers.next();
    return value?.[0];
  }

  close(): void {
    void this.worker.terminate();
  }
}

export function serveScans(): void {
  parentPort?.on('message', (jobs: ScanJob[]) => parentPort?.postMessage(scanAll(jobs)));
}
