// Moments that a real agent gives only by chance, played from recorded screens.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Signal } from '../../electron/core/signal';
import { Keyboards } from '../../electron/sessions/input/keyboard';
import { Prompts } from '../../electron/sessions/input/prompts';
import { readScreen } from '../../electron/sessions/status/dialogs';
import { FIXTURES } from '../support/perch';

const recorded = (name: string) =>
  readFileSync(join(FIXTURES, 'codex/screens', `${name}.100.txt`), 'utf8');
const PLACEHOLDER = 'Ask Codex to do anything';
const READY = recorded('idle');

function frame(text: string, more = {}) {
  const lines = text.split('\n').map((line) => line.trimEnd());
  const faint = lines.flatMap((line, row) => (line.includes(PLACEHOLDER) ? [row] : []));
  const screen = { lines, top: 0, cols: 100, faint, title: '', bracketedPaste: true, revision: 0 };
  const label = { provider: 'codex', sessionId: 'session' };
  return { label, screen, exitCode: null, reports: [], isDrawing: false, ...more };
}

/** Sends a prompt to a Codex that shows one of these frames at each look, and then stays on the last. */
async function sendThrough(...frames: object[]) {
  const typed: string[] = [];
  const reactions = [frame(READY.replace(PLACEHOLDER, 'Hello')), frame(READY, { isWorking: true })];
  function call(method: string, { text }) {
    if (method === 'read') return Promise.resolve(frames.length > 1 ? frames.shift() : frames[0]);
    frames = [reactions[typed.length]];
    typed.push(text);
    return Promise.resolve(true);
  }
  function judge(_id: string, seen) {
    if (readScreen(seen).dialog) return { status: 'waiting' };
    return { status: seen.isWorking ? 'working' : 'idle' };
  }

  const link = { holder: async () => ({ call }) };
  const terminals = { link, changed: new Signal(), require: () => frames[0] };
  const catalog = { judged: new Signal(), judge };
  const prompts = new Prompts(
    { terminals, catalog, records: { get: () => ({}) } },
    new Keyboards(terminals),
  );
  const session = { provider: 'codex', running: 'perch', terminalId: 'terminal' };
  const result = await prompts.send(session, { text: 'Hello' }).catch((error) => error.message);
  return { result, typed };
}

test('nothing is typed into a frame whose dialog is still to be drawn', async () => {
  const halfDrawn = Array(5).fill(frame(READY, { isDrawing: true }));

  expect(await sendThrough(...halfDrawn, frame(recorded('approval-command')))).toEqual({
    result: expect.stringContaining('waiting for an answer'),
    typed: [],
  });
});

test('a prompt waits for an agent that has cleared its screen to draw it again', async () => {
  const cleared = Array(5).fill(frame(''));

  expect(await sendThrough(...cleared, frame(READY))).toEqual({
    result: { outcome: 'sent' },
    typed: [expect.stringContaining('Hello'), '\r'],
  });
});

test('a prompt to a session that is listed as idle outwaits the last of its spinner', async () => {
  const spinning = Array(5).fill(frame(READY, { isWorking: true }));

  expect((await sendThrough(...spinning, frame(READY))).result).toEqual({ outcome: 'sent' });
});
