import { Signal } from '../core/signal';
import type { Catalog } from './catalog';
import type { SessionIndex } from './index/session-index';
import type { LabelledTerminal } from './label';
import { withoutOpening } from './launch/options';
import type { Records } from './records';
import { isRunning, type SessionTerminals } from './session-terminals';
import { readScreen } from './status/dialogs';
import type { Sighting } from './status/presence';

export interface Move {
  from: string;
  to: string;
}

/** Keeps each terminal with its conversation, through /clear, /new, /resume and forks. */
export class Follower {
  readonly moved = new Signal<Move>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly index: SessionIndex,
    private readonly terminals: SessionTerminals,
    private readonly records: Records,
    private readonly catalog: Catalog,
  ) {}

  /** Takes word that a terminal was in a conversation at some time. */
  follow(terminalId: string, sessionId: string, at: number): Promise<void> {
    const step = this.queue.then(() =>
      this.move(this.terminals.require(terminalId), sessionId, at),
    );
    this.queue = step.catch(() => {});
    return step;
  }

  /** Follows what the running agents themselves have open. */
  async followSightings(sightings: Sighting[]): Promise<void> {
    for (const terminal of this.terminals.runningAgents()) {
      const own = ownSighting(terminal, sightings);
      if (own) await this.follow(terminal.id, own.sessionId, own.at);
    }
  }

  private async move(terminal: LabelledTerminal, to: string, at: number): Promise<void> {
    const { sessionId: from, isProvisional, identifiedAt } = terminal.label;
    if (to === from || at < identifiedAt || !isRunning(terminal)) return;

    const { launch } = this.records.get(from);
    if (isProvisional) this.records.rekey(from, to);
    else this.records.setOpen(from, false);
    const left = this.index.summaries.get(isProvisional ? to : from);
    const options = launch && left && withoutOpening(launch.options, left);
    this.records.update(to, { launch: options ? { ...launch, options } : launch });

    const shells = this.terminals.of(from).filter(({ label }) => label.kind === 'shell');
    this.moved.emit({ from, to });
    await Promise.all([
      this.terminals.relabel(terminal.id, {
        sessionId: to,
        identifiedAt: at,
        isProvisional: false,
      }),
      ...shells.map(({ id }) => this.terminals.relabel(id, { sessionId: to })),
    ]);
    this.catalog.touch(from);
  }
}

/** The conversation that the terminal's own agent shows, or if it does not say, its newest. */
function ownSighting(terminal: LabelledTerminal, sightings: Sighting[]): Sighting | undefined {
  const { pid, label } = terminal;
  const depthOf = ({ lineage }: Sighting): number => lineage.findIndex((each) => each.pid === pid);
  // An agent that its tools started sits deeper.
  const inside = sightings
    .filter((each) => each.provider === label.provider && !each.isGuess && depthOf(each) >= 0)
    .sort((a, b) => depthOf(a) - depthOf(b) || b.at - a.at);

  const { idPrefix } = readScreen(terminal);
  if (!idPrefix) return inside.find(({ isBlank }) => !isBlank);

  const shown = inside.find(({ sessionId }) => sessionId.startsWith(idPrefix));
  // A stand-in id serves as well as that of a conversation which may never be written.
  if (!shown || (shown.isBlank && label.isProvisional)) return undefined;
  return { ...shown, at: Date.now() };
}
