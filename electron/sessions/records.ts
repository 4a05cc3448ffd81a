import type { LaunchOptions } from '../../preload/contract/launch';
import type { Provider } from '../../preload/contract/providers';
import { type StateDatabase, selectRows } from '../core/state';

/** How Perch last started a session. */
interface Launch {
  provider: Provider;
  cwd: string;
  options: LaunchOptions;
  startedAt: number;
  /** True until the user ends it, so that one lost to a reboot can be brought back. */
  isOpen: boolean;
}

/** What Perch knows of a session that its transcript does not. */
export interface SessionRecord {
  name?: string;
  archived?: boolean;
  launch?: Launch;
  heldPrompt?: string;
  /** Ids that were handed out before the agent revealed its own. */
  aliases?: string[];
}

/** The records in state.db. All are kept in memory and written through. */
export class Records {
  private readonly byId = new Map<string, SessionRecord>();

  constructor(private readonly state: StateDatabase) {
    const rows = selectRows<[string, string]>(state, 'SELECT id, record FROM sessions');
    for (const [id, record] of rows) this.byId.set(id, JSON.parse(record));
  }

  get(id: string): SessionRecord {
    return this.byId.get(id) ?? {};
  }

  ids(): string[] {
    return [...this.byId.keys()];
  }

  update(id: string, change: SessionRecord): void {
    const record = { ...this.get(id), ...change };
    this.state
      .prepare('INSERT OR REPLACE INTO sessions VALUES (?, ?)')
      .run(id, JSON.stringify(record));
    this.byId.set(id, record);
  }

  setOpen(id: string, isOpen: boolean): void {
    const { launch } = this.get(id);
    if (launch && launch.isOpen !== isOpen) this.update(id, { launch: { ...launch, isOpen } });
  }

  remove(id: string): void {
    this.state.prepare('DELETE FROM sessions WHERE id = ?').run(id);
    this.byId.delete(id);
  }

  /** Hands a stand-in id's record to the real id, and keeps the stand-in as an alias. */
  rekey(standIn: string, id: string): void {
    const moved = this.get(standIn);
    const aliases = [...(this.get(id).aliases ?? []), ...(moved.aliases ?? []), standIn];
    this.update(id, { ...moved, aliases });
    this.remove(standIn);
  }

  /** The id that an alias stands for. */
  realId(alias: string): string | undefined {
    return this.aliases().find(([each]) => each === alias)?.[1];
  }

  /** Each alias with the id that it stands for. */
  aliases(): [alias: string, id: string][] {
    return [...this.byId].flatMap(([id, { aliases = [] }]) =>
      aliases.map((alias): [string, string] => [alias, id]),
    );
  }
}
