import type { Input, Output } from '../../../preload/contract';
import { hasCode, messageOf, PerchError } from '../../../preload/contract/errors';
import { MAX_PROMPT_LENGTH, type Session } from '../../../preload/contract/sessions';
import type { Agent } from '../../providers/agent';
import { AGENTS } from '../../providers/agents';
import type { LabelledTerminal } from '../label';
import type { Sessions } from '../sessions';
import { readScreen } from '../status/dialogs';
import type { Verdict } from '../status/facts';
import type { Keyboard, Keyboards, Seen } from './keyboard';
import { asPlainText, bracketed, withSafeEnding } from './paste';
import { typeInShell } from './shell';

const START_TIMEOUT_MS = 30_000;

/** After its composer empties, an agent takes a moment to say that it is working. */
const TURN_START_MS = 1500;

/** A turn's end can be recorded, and so listed, this long before its spinner leaves the screen. */
const SPINNER_MS = 1000;

/** An agent that clears its screen, as Codex does while it starts, shows no input for a moment. */
const REDRAW_MS = 3000;
const NO_INPUT = 'The agent is not showing its input';

/** Types prompts into agents, and holds those that cannot be typed yet. */
export class Prompts {
  private readonly delivering = new Set<string>();
  private isClosing = false;

  constructor(
    private readonly sessions: Sessions,
    private readonly keyboards: Keyboards,
  ) {
    sessions.catalog.judged.listen(({ session }) => this.deliverHeld(session));
    sessions.terminals.changed.listen(({ after }) =>
      this.deliverHeld(sessions.get(after?.label.sessionId ?? '')),
    );
  }

  send(
    session: Session,
    { text, hold, command }: Omit<Input<'sessions.send'>, 'id'>,
  ): Promise<Output<'sessions.send'>> {
    const prompt = requireText(text);
    return this.keyboards.use(session, async (keyboard) => {
      if (session.provider === 'shell') {
        await typeInShell(keyboard, prompt, true);
        return { outcome: 'sent' };
      }

      await keyboard.waitFor((seen) => !this.verdictOf(seen).isStarting, START_TIMEOUT_MS);
      if (session.status !== 'working') {
        await keyboard.waitFor((seen) => this.verdictOf(seen).status !== 'working', SPINNER_MS);
      }
      const id = this.sessions.terminals.require(keyboard.terminalId).label.sessionId;
      try {
        if (this.sessions.records.get(id).heldPrompt && !command)
          throw notReady('An earlier prompt is still held');
        const agent = AGENTS[session.provider];
        await this.submit(keyboard, agent, command ? prompt : agent.asText(prompt));
        return { outcome: 'sent' };
      } catch (error) {
        if (!hold || command || !hasCode(error, 'not_ready')) throw error;
        this.hold(id, prompt);
        return { outcome: 'held', reason: String((error as Error).cause ?? '') };
      }
    });
  }

  stage(session: Session, text: string): Promise<void> {
    const staged = requireText(text);
    return this.keyboards.use(session, async (keyboard) => {
      const { provider } = session;
      if (provider === 'shell') return typeInShell(keyboard, staged, false);

      await keyboard.type((seen) => {
        const { status } = this.verdictOf(seen);
        const { composer } = readScreen(seen);
        if (status === 'waiting' || !composer) throw notReady(this.obstacle(seen) ?? '');
        return bracketed(composer === 'empty' ? AGENTS[provider].asText(staged) : staged);
      });
    });
  }

  /** Prompts held for one session go in together, in order. */
  hold(id: string, prompt: string): void {
    const earlier = this.sessions.records.get(id).heldPrompt;
    const heldPrompt = earlier ? `${earlier}\n\n${prompt}` : prompt;
    if (heldPrompt.length > MAX_PROMPT_LENGTH) {
      throw new PerchError(
        'too_large',
        `A session can hold ${MAX_PROMPT_LENGTH} characters of prompts at most.`,
      );
    }
    this.sessions.records.update(id, { heldPrompt });
    this.sessions.catalog.touch(id);
  }

  discardHeld(id: string): void {
    this.sessions.records.update(id, { heldPrompt: undefined });
    this.sessions.catalog.touch(id);
  }

  /** What is still held stays held, for the next core. */
  stopDelivering(): void {
    this.isClosing = true;
  }

  private deliverHeld(session: Session | undefined): void {
    if (this.isClosing) return;
    if (!session?.heldPrompt || session.running !== 'perch' || !session.terminalId) return;
    const { terminalId, provider } = session;
    const terminal = this.sessions.terminals.require(terminalId);
    if (provider === 'shell' || this.delivering.has(terminalId) || this.obstacle(terminal)) return;

    this.delivering.add(terminalId);
    const agent = AGENTS[provider];
    const deliver = async (keyboard: Keyboard): Promise<void> => {
      const id = this.sessions.terminals.require(terminalId).label.sessionId;
      const held = this.sessions.records.get(id).heldPrompt;
      // It is let go as soon as it is pasted, so that no failure after that can send it twice.
      if (held) await this.submit(keyboard, agent, agent.asText(held), () => this.release(id));
    };
    this.keyboards
      .use(session, deliver)
      .catch((error) => {
        if (hasCode(error, 'not_ready', 'not_running')) return;
        this.sessions.promptFailed.emit({ id: session.id, reason: messageOf(error) });
      })
      .finally(() => {
        this.delivering.delete(terminalId);
        this.sessions.catalog.submitting.delete(terminalId);
        this.sessions.catalog.touch(session.id);
      });
  }

  private release(id: string): void {
    const { terminalId } = this.sessions.get(id) ?? {};
    if (terminalId) this.sessions.catalog.submitting.add(terminalId);
    this.discardHeld(id);
  }

  /** Pastes, reads back that the text is in the composer and no dialog is up, then presses Enter. */
  private async submit(
    keyboard: Keyboard,
    agent: Agent,
    text: string,
    onPasted?: () => void,
  ): Promise<void> {
    const redrawnBy = Date.now() + REDRAW_MS;
    const before = await keyboard.type((seen) => {
      const obstacle = this.obstacle(seen);
      if (obstacle === NO_INPUT && Date.now() < redrawnBy) return undefined;
      if (obstacle) throw notReady(obstacle);
      const whole = withSafeEnding(text);
      return (agent.splitPastes?.(whole) ?? [whole]).map(bracketed).join('');
    });
    onPasted?.();

    const holdsDraft = (seen: Seen): boolean =>
      readScreen(seen).composer === 'draft' && this.verdictOf(seen).status !== 'waiting';
    await keyboard.waitFor(holdsDraft);
    const entered = await keyboard.type((seen) => {
      if (!holdsDraft(seen)) throw notSubmitted();
      return '\r';
    });

    const hasReported = (seen: Seen): boolean => lastReport(seen) !== lastReport(entered);
    const taken = await keyboard.waitFor(
      (seen) => readScreen(seen).composer !== 'draft' || hasReported(seen),
    );
    if (!taken) throw notSubmitted();
    await keyboard.waitFor(
      (seen) => (before.reportsStatus ? hasReported(seen) : this.verdictOf(seen).status !== 'idle'),
      TURN_START_MS,
    );
  }

  /** Why a prompt cannot be typed now. A working agent could open a dialog under the Enter. */
  private obstacle(terminal: LabelledTerminal): string | undefined {
    const { status, isStarting } = this.verdictOf(terminal);
    const { composer } = readScreen(terminal);
    if (status === 'waiting') return 'The agent is waiting for an answer to a dialog';
    if (isStarting) return 'The agent is still starting';
    if (status === 'working') return 'The agent is working';
    if (composer === 'draft') return "The agent's input already holds text";
    if (!composer || !terminal.screen?.bracketedPaste) return NO_INPUT;
    return undefined;
  }

  private verdictOf(terminal: LabelledTerminal): Verdict {
    return this.sessions.catalog.judge(terminal.label.sessionId, terminal);
  }
}

export function requireText(text: string): string {
  const plain = asPlainText(text);
  if (plain.trim() === '') throw new PerchError('invalid_input', 'The prompt is empty.');
  return plain;
}

function lastReport({ reports }: Seen): number | undefined {
  return reports.find(({ id }) => id === null)?.since;
}

function notReady(reason: string): PerchError {
  return new PerchError('not_ready', `${reason}, so nothing was typed.`, { cause: reason });
}

function notSubmitted(): PerchError {
  return new PerchError(
    'not_submitted',
    "The prompt was pasted but not submitted. Look for it in the agent's input before sending it again.",
  );
}
