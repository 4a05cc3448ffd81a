import { type StateDatabase, selectRows } from '../../core/state';

export interface StoredSummary {
  text?: string;
  writtenAt?: number;
  /** The time of the last turn that `text` takes in. */
  coversTurnAt?: number;
  /** Why the last try failed. */
  error?: string;
}

/** The summaries in state.db. It keeps `searchable` in step with their text. */
export class SummaryStore {
  private readonly byId = new Map<string, StoredSummary>();

  constructor(
    private readonly state: StateDatabase,
    private readonly searchable: Map<string, string>,
  ) {
    const rows = selectRows<[string, string]>(state, 'SELECT session_id, summary FROM summaries');
    for (const [id, json] of rows) this.remember(id, JSON.parse(json));
  }

  get(id: string): StoredSummary {
    return this.byId.get(id) ?? {};
  }

  set(id: string, summary: StoredSummary): void {
    this.state
      .prepare('INSERT OR REPLACE INTO summaries VALUES (?, ?)')
      .run(id, JSON.stringify(summary));
    this.remember(id, summary);
  }

  remove(id: string): void {
    this.state.prepare('DELETE FROM summaries WHERE session_id = ?').run(id);
    this.byId.delete(id);
    this.searchable.delete(id);
  }

  private remember(id: string, summary: StoredSummary): void {
    this.byId.set(id, summary);
    if (summary.text) this.searchable.set(id, summary.text);
  }
}
