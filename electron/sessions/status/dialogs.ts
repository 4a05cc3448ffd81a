import { createHash } from 'node:crypto';
import type { Dialog } from '../../../preload/contract/sessions';
import type { ScreenDialog, ScreenReading } from '../../providers/agent';
import { AGENTS } from '../../providers/agents';
import type { LabelledTerminal } from '../label';

const NOTHING: ScreenReading = { dialog: null, composer: null, busy: false };
const readings = new WeakMap<LabelledTerminal, ScreenReading>();

export function readScreen(terminal: LabelledTerminal): ScreenReading {
  const { screen, label, exitCode } = terminal;
  if (!screen || label.provider === 'shell' || exitCode !== null) return NOTHING;

  const agent = AGENTS[label.provider];
  return readings.getOrInsertComputed(terminal, () => agent.readScreen(screen));
}

/** Names one showing of one dialog. It stays the same when the cursor moves or the text rewraps. */
export function dialogId({ id, label, reports }: LabelledTerminal, dialog: ScreenDialog): string {
  const blockedSince = reports.find(({ state }) => state === 'blocked')?.since;
  const options = dialog.options.map(({ label, description = '', checked }) => [
    squeeze(label + description),
    checked,
  ]);
  const identity = [id, label.answers, blockedSince, questionKey(dialog), options];
  return digest(JSON.stringify(identity));
}

/** The same for every showing of a question, at any width. */
export function questionKey({ title, body }: ScreenDialog): string {
  return digest(squeeze(title + body));
}

/** `requests` are the commands that hooks have lately reported as awaiting approval. */
export function publicDialog(
  terminal: LabelledTerminal,
  dialog: ScreenDialog,
  requests: string[],
): Dialog {
  return {
    id: dialogId(terminal, dialog),
    title: dialog.title,
    body: (dialog.isCut && wholeRequest(dialog.body, requests)) || dialog.body,
    options: dialog.options.map(({ key: _, ...option }) => option),
  };
}

/** The one reported request that the visible part of a cut dialog is the start or the end of. */
function wholeRequest(visible: string, requests: string[]): string | undefined {
  // The first and last lines are the agent's own heading and its mark that something is cut.
  const afterPrompt = visible.replace(/^[\s\S]*?^\$ /m, '');
  const middle = squeeze(afterPrompt.split('\n').slice(1, -1).join(''));
  const matches = new Set(
    requests.filter((request) => middle && squeeze(request).includes(middle)),
  );
  return matches.size === 1 ? [...matches][0] : undefined;
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
