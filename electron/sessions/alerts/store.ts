import type { Alert } from '../../../preload/contract/alerts';
import { messageOf } from '../../../preload/contract/errors';
import { inTransaction, selectRows } from '../../core/state';
import type { Context } from '../../core/subject';
import type { Seen } from './rules';

/** A process that was last heard of this long ago is not coming back. */
const KEEP_SEEN_MS = 90 * 24 * 60 * 60 * 1000;

const COLUMNS = 'id, session_id AS sessionId, kind, title, detail, raised_at AS raisedAt';

/**
 * Unread alerts, and what has been seen of each live session. They are kept in memory and copied to
 * state.db, so that alerts still come when the disk is full.
 */
export class AlertStore {
  /** Oldest first. */
  unread: Alert[];
  private lastId: number;
  private readonly unannounced: Set<number>;
  private readonly seenByKey = new Map<string, Seen>();

  constructor(private readonly context: Context) {
    const { state } = context;
    const column = (sql: string): number[] => selectRows<[number]>(state, sql).flat();
    this.unread = state.prepare(`SELECT ${COLUMNS} FROM alerts ORDER BY id`).all() as Alert[];
    this.unannounced = new Set(column('SELECT id FROM alerts WHERE NOT announced'));
    this.lastId = column("SELECT seq FROM sqlite_sequence WHERE name = 'alerts'")[0] ?? 0;

    this.save(() =>
      state.prepare('DELETE FROM seen_statuses WHERE seen_at < ?').run(Date.now() - KEEP_SEEN_MS),
    );
    const rows = selectRows<[string, string]>(state, 'SELECT key, seen FROM seen_statuses');
    for (const [key, seen] of rows) this.seenByKey.set(key, JSON.parse(seen));
  }

  of(sessionId: string): Alert | undefined {
    return this.unread.find((alert) => alert.sessionId === sessionId);
  }

  /** Replaces any unread alert of the same session. */
  add(news: Omit<Alert, 'id' | 'raisedAt'>): void {
    const alert = { id: ++this.lastId, ...news, raisedAt: Date.now() };
    this.unannounced.add(alert.id);
    this.revise(alert);
  }

  revise(alert: Alert): void {
    const others = this.unread.filter(
      ({ id, sessionId }) => id !== alert.id && sessionId !== alert.sessionId,
    );
    this.keep([...others, alert].sort((a, b) => a.id - b.id));
  }

  remove(alerts: Alert[]): void {
    if (alerts.length > 0) this.keep(this.unread.filter((alert) => !alerts.includes(alert)));
  }

  takeUnannounced(): Alert[] {
    const alerts = this.unread.filter(({ id }) => this.unannounced.has(id));
    this.unannounced.clear();
    if (alerts.length > 0) this.keep(this.unread);
    return alerts;
  }

  seen(key: string): Seen | undefined {
    return this.seenByKey.get(key);
  }

  remember(key: string, seen: Seen): void {
    const text = JSON.stringify(seen);
    if (text === JSON.stringify(this.seen(key))) return;

    this.seenByKey.set(key, seen);
    const insert = 'INSERT OR REPLACE INTO seen_statuses VALUES (?, ?, ?)';
    this.save(() => this.context.state.prepare(insert).run(key, text, Date.now()));
  }

  private keep(unread: Alert[]): void {
    const { state } = this.context;
    this.unread = unread;
    this.save(() => {
      const insert = state.prepare('INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?)');
      state.exec('DELETE FROM alerts');
      for (const { id, sessionId, kind, title, detail, raisedAt } of unread) {
        const announced = Number(!this.unannounced.has(id));
        insert.run(id, sessionId, kind, title, detail, raisedAt, announced);
      }
    });
  }

  private save(write: () => void): void {
    const { state, notices, paths } = this.context;
    try {
      inTransaction(state, write);
      notices.clear('disk');
    } catch (error) {
      const message = `Alerts cannot be saved in ${paths.state}, so a restart would forget them. ${messageOf(error)}.`;
      notices.raise({ kind: 'disk', level: 'warning', message });
    }
  }
}
