import type { Session } from '../../preload/contract/sessions';
import { Signal } from '../core/signal';
import type { Context } from '../core/subject';
import { tidyWhenQuiet } from '../core/tidy';
import { WorktreeStore } from '../git/store';
import { AGENTS } from '../providers/agents';
import type { TranscriptSummary } from '../providers/transcript';
import { Catalog } from './catalog';
import type { SessionDirectory } from './directory';
import { Follower } from './follower';
import type { IndexChange, SessionIndex } from './index/session-index';
import type { LabelledTerminal } from './label';
import { Records } from './records';
import {
  isAgent,
  isRunning,
  type SessionTerminals,
  type TerminalChange,
} from './session-terminals';
import { readScreen } from './status/dialogs';
import { Observer } from './status/observer';
import { Presence } from './status/presence';

/** Agents also exit with 0 when a shutdown asks them to. The user's exit follows their keys. */
const EXIT_AFTER_KEY_MS = 10_000;

/** Archived sessions become hidden by age alone. */
const AGEING_CHECK_MS = 60 * 60 * 1000;

/** Feeds every source of change into the catalog. */
export class Sessions implements SessionDirectory {
  readonly records: Records;
  readonly worktrees: WorktreeStore;
  readonly presence: Presence;
  readonly observer: Observer;
  readonly catalog: Catalog;
  readonly follower: Follower;
  /** A held prompt went wrong, with no caller there to be told. */
  readonly promptFailed = new Signal<{ id: string; reason: string }>();
  readonly completed = new Signal();
  /** Whether every transcript has been found, and running agents looked for. */
  isComplete = false;
  /** Changes are applied in order, each after any look at running processes that it calls for. */
  private applying: Promise<unknown>;
  private readonly firstLook: Promise<void>;

  constructor(
    private readonly context: Context,
    readonly index: SessionIndex,
    readonly terminals: SessionTerminals,
  ) {
    this.records = new Records(context.state);
    this.worktrees = new WorktreeStore(context.state);
    this.presence = new Presence(context, index, terminals);
    this.observer = new Observer(index, terminals, this.presence);
    this.catalog = new Catalog(
      context,
      index,
      terminals,
      this.records,
      this.observer,
      this.worktrees,
    );
    this.follower = new Follower(index, terminals, this.records, this.catalog);
    for (const id of index.summaries.keys()) this.catalog.touch(id);
    this.applying = terminals.link.ready.then(() => this.catalog.touchAll());

    index.changed.listen((change) => this.apply(() => this.onIndexChange(change)));
    this.presence.changed.listen((ids) => this.apply(() => this.followAndTouch(ids)));
    terminals.changed.listen((change) => this.onTerminalChange(change));
    this.observer.changed.listen((id) => this.catalog.touch(id));
    context.config.changed.listen(() => this.catalog.touchAll());
    this.firstLook = this.lookAtEverything();
    this.firstLook.catch((error) => context.log('Discovery failed', error));
    setInterval(() => this.catalog.touchAll(), AGEING_CHECK_MS).unref();
  }

  /** Settles once the catalog holds all that was on disk, and running, when it was called. */
  catchUp(): Promise<void> {
    return this.isComplete ? this.lookAtEverything() : this.firstLook;
  }

  all(): Session[] {
    return this.catalog.all();
  }

  get(id: string): Session | undefined {
    return this.catalog.get(id);
  }

  async resolve(id: string): Promise<Session> {
    await this.terminals.link.ready;
    const known = this.catalog.exactly(id);
    if (known?.running === 'perch') return known;

    if (!known || !this.isComplete) await this.catchUp();
    return this.catalog.find(id);
  }

  isOpen(id: string): boolean {
    return Boolean(this.get(id)?.running) || this.terminals.of(id).some(isRunning);
  }

  forget(id: string): void {
    this.records.remove(id);
    this.catalog.touch(id);
  }

  onChange(listener: (changed: Session[]) => void): () => void {
    return this.catalog.judged.listen(({ session }) => listener([session]));
  }

  private async lookAtEverything(): Promise<void> {
    await this.index.catchUp();
    await this.presence.refresh();
    await this.applying;
    tidyWhenQuiet();
    if (this.isComplete) return;
    this.isComplete = true;
    this.completed.emit();
  }

  private apply(step: () => Promise<void>): void {
    this.applying = this.applying
      .then(step)
      .catch((error) => this.context.log('Updating sessions failed', error));
  }

  private async onIndexChange({ changed, removed }: IndexChange): Promise<void> {
    const ids = [...changed.map(({ id }) => id), ...removed];
    if (!this.isComplete) {
      // Rows must not wait for the login shell, which a look at running agents needs.
      for (const id of ids) this.catalog.touch(id);
      return;
    }

    // Looking first is what keeps a new Codex thread from being listed beside its own terminal.
    const unaccounted = changed.filter((summary) => !this.isAccountedFor(summary));
    await this.presence.refresh(new Set(unaccounted.map(({ provider }) => provider)));
    await this.followAndTouch(ids);
  }

  /** A write by an agent in Perch's own terminal needs no look, once any record of it has been found. */
  private isAccountedFor({ id, provider }: TranscriptSummary): boolean {
    const isSighted = this.presence.all().some(({ sessionId }) => sessionId === id);
    return this.get(id)?.running === 'perch' && (isSighted || !AGENTS[provider].liveFolder);
  }

  private async followAndTouch(ids: string[]): Promise<void> {
    await this.follower.followSightings(this.presence.all());
    for (const id of ids) this.catalog.touch(id);
  }

  /** The agent may have opened the conversation that it now shows since it was last looked at. */
  private async followSwitch({ label: { provider } }: LabelledTerminal): Promise<void> {
    if (provider !== 'shell') await this.presence.refresh([provider]);
    await this.follower.followSightings(this.presence.all());
  }

  private onTerminalChange({ before, after }: TerminalChange): void {
    // An agent that is killed, as at shutdown, stays open, so that it can be brought back.
    if (after && isAgent(after) && wasEndedByUser(after)) {
      const isCurrent = this.terminals.mainOf(after.label.sessionId) === after;
      if (isCurrent) this.records.setOpen(after.label.sessionId, false);
    }
    const shown = after && readScreen(after).idPrefix;
    if (shown && before && shown !== readScreen(before).idPrefix) {
      this.apply(() => this.followSwitch(after));
    }
    for (const id of new Set([after?.label.sessionId, before?.label.sessionId])) {
      if (id) this.catalog.touch(id);
    }
  }
}

function wasEndedByUser({ stopped, exitCode, exitedAt, typedAt }: LabelledTerminal): boolean {
  return stopped || (exitCode === 0 && exitedAt !== null && exitedAt - typedAt < EXIT_AFTER_KEY_MS);
}
