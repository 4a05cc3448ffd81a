import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { PerchError } from '../../../preload/contract/errors';
import type {
  Entry,
  Hit,
  Page,
  PageRequest,
  Tokens,
  UsageReport,
} from '../../../preload/contract/history';
import type { Log } from '../../core/log';
import { type Footprint, footprintsOf } from '../history/footprint';
import { Labels } from '../history/labels';
import { Ledger } from '../history/ledger';
import { searchMessages } from '../history/message-search';
import { reportUsage, sessionUsage } from '../history/usage';
import { Catalog, type Segment } from './catalog';
import type { IndexDatabase } from './database';
import { Discovery } from './discovery';
import { FileStore } from './file-store';
import { Indexer } from './indexer';
import type { Report } from './messages';
import { findRoots } from './roots';

interface Found {
  messages: Hit[];
  complete: boolean;
}

/** All that the index worker holds. Its public methods are the calls that the core can make. */
export class Library {
  private readonly catalog = new Catalog();
  private readonly labels = new Labels();
  private readonly ledger: Ledger;
  private readonly store: FileStore;
  private readonly discovery: Discovery;
  private readonly indexer: Indexer;
  private readonly discovered = Promise.withResolvers<void>();

  constructor(
    private readonly database: IndexDatabase,
    /** Says where to begin if no earlier run does. */
    inherited: NodeJS.ProcessEnv,
    private readonly report: (report: Report) => void,
  ) {
    const log: Log = (what, error) => report({ type: 'log', what, error });
    this.ledger = new Ledger(database);
    this.store = new FileStore(database);
    this.discovery = new Discovery(this.store, log);
    this.indexer = new Indexer(database, this.store, log);

    this.discovery.updated.listen((file) => {
      this.catalog.update(file);
      this.indexer.add(file);
    });
    this.discovery.removed.listen((file) => {
      this.catalog.remove(file);
      this.indexer.remove(file);
    });
    this.discovery.settled.listen(() => this.publish());
    this.indexer.corrected.listen((file) => this.catalog.update(file));
    this.indexer.paused.listen(() => this.publish());
    this.indexer.progressed.listen((progress) => report({ type: 'progress', progress }));

    void this.discovery.setRoots(this.store.loadRoots() ?? findRoots(inherited));
  }

  /** Settles on the folders that the user's environment names, and reads all that is in them. */
  async discover(env: NodeJS.ProcessEnv): Promise<void> {
    const roots = findRoots(env);
    await this.discovery.setRoots(roots);
    if (!isDeepStrictEqual(roots, this.store.loadRoots())) this.store.saveRoots(roots);
    this.discovery.forgetTheRest();
    this.indexer.start();
    this.discovered.resolve();
  }

  async catchUp(sweeps: boolean): Promise<void> {
    await this.discovered.promise;
    if (sweeps) this.discovery.sweep();
    // Lets in the changes that the system has reported already.
    await nextTurn();
    await this.discovery.settle();
  }

  async page(request: PageRequest): Promise<Page> {
    const { readPage } = await import('../history/conversation');
    return readPage(await this.segmentsOf(request.id), request);
  }

  async recentMessages(id: string, count: number): Promise<Entry[]> {
    const { readRecentMessages } = await import('../history/conversation');
    return readRecentMessages(await this.segmentsOf(id), count);
  }

  async search(text: string, limit: number, waits: boolean): Promise<Found> {
    const complete = await this.freshenIndex(waits);
    const messages = await searchMessages(this.database, this.catalog, text, limit);
    return { messages, complete };
  }

  async searchLabels(text: string, waits: boolean): Promise<Map<string, string[]>> {
    await this.freshenIndex(waits);
    return this.labels.matching(this.catalog, text);
  }

  async usage(days: number | undefined, waits: boolean): Promise<UsageReport> {
    const complete = await this.freshenIndex(waits);
    const spending = await this.ledger.read([...this.discovery.files.values()], complete);
    return { ...reportUsage(this.catalog, spending, days), complete };
  }

  async sessionUsage(id: string): Promise<Tokens> {
    await this.freshenIndex(false);
    return sessionUsage(this.database, this.catalog, [...this.discovery.files.values()], id);
  }

  async footprints(ids: string[]): Promise<(Footprint | undefined)[]> {
    await this.catchUp(true);
    return footprintsOf(this.catalog, ids);
  }

  close(): void {
    this.discovery.close();
    this.indexer.close();
    this.store.flush();
    this.database.commit();
  }

  private async segmentsOf(id: string): Promise<Segment[]> {
    const known = this.catalog.rows.get(id);
    if (known) this.discovery.recheck(known.file);
    // A worker that has just replaced another is asked about sessions that it has yet to find.
    else await this.discovery.settle();

    const row = this.catalog.rows.get(id);
    return row ? this.catalog.segmentsOf(row.file) : [];
  }

  /** Takes in the latest records, and a whole backlog only if told to. True if nothing is left. */
  private async freshenIndex(waits: boolean): Promise<boolean> {
    if (this.indexer.isBuilding && !waits) return false;

    await this.discovered.promise;
    await this.indexer.finish();
    if (this.indexer.isClosed()) {
      throw new PerchError('closing', 'Perch closed before it had read everything. Try again.');
    }
    return true;
  }

  private publish(): void {
    const change = this.catalog.refresh();
    if (change.changed.length + change.removed.length > 0) this.report({ type: 'change', change });
  }
}
