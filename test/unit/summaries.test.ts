import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { redact } from '../../electron/providers/redact';
import { buildPrompt } from '../../electron/sessions/summaries/prompt';
import { Schedule } from '../../electron/sessions/summaries/schedule';

const SECRET = 'Zq8Xw3Lm9Pv2Rt6Yb4Nc';
const MINUTE_MS = 60_000;

const DISGUISES = [
  `sk-ant-api03-${SECRET}`,
  `github_pat_${SECRET}`,
  `xoxb-12-${SECRET}`,
  `eyJhbGciOiJIUzI1NiJ9.${SECRET}.c2ln`,
  `postgres://shop:p@${SECRET}@db.internal/shop`,
  `-H 'Authorization: Basic ${SECRET}'`,
  `Cookie: theme=dark; sid=${SECRET}`,
  `Bearer ${SECRET}`,
  `AWS_SECRET_ACCESS_KEY=${SECRET}`,
  `STRIPE_KEY=${SECRET}`,
  `{"apiKey": "${SECRET}"}`,
  `password: 'two words ${SECRET}'`,
  `deploy --auth-token ${SECRET}`,
  `https://example.com/?access_token=${SECRET}`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\r\n${SECRET}\r\n-----END OPENSSH PRIVATE KEY-----`,
  `-----BEGIN PRIVATE KEY-----\n${SECRET}`,
];

describe('what a model is shown', () => {
  test('holds no credential, wherever a long message is cut', async () => {
    const filler = fc.nat(2500).map((length) => 'word 字 '.repeat(400).slice(0, length));
    await fc.assert(
      fc.property(fc.constantFrom(...DISGUISES), filler, filler, (secret, before, after) => {
        const text = `${before} ${secret}\n${after}`;
        const material = {
          firstPrompt: text,
          earlierSummary: text,
          messages: [{ kind: 'user', text }],
        };
        const prompt = buildPrompt(material, {});
        expect(prompt).not.toContain(SECRET.slice(0, 4));
        expect(prompt).not.toContain(SECRET.slice(-4));
      }),
      { seed: 7, numRuns: 400 },
    );
  });

  test('keeps ordinary talk of tokens, keys and addresses', () => {
    const text = 'The token expires; see task-management-overview and https://example.com/a@b.';
    expect(redact(text, { MAX_TOKENS: '4096', HOME: 'expires; see' })).toBe(text);
  });

  test('is the newest messages, within what one argument can carry', () => {
    const messages = Array.from({ length: 30 }, (_, at) => ({
      kind: 'agent',
      text: `#${at} \0${'字'.repeat(200_000)}`,
    }));
    const prompt = buildPrompt({ firstPrompt: 'Begin', earlierSummary: undefined, messages }, {});

    expect(prompt).toMatch(/First prompt: Begin.*#28 .*#29 /s);
    expect(prompt).not.toMatch(/#0 |\0/);
    expect(Buffer.byteLength(prompt)).toBeLessThan(128 * 1024);
  });
});

describe('the schedule', () => {
  beforeEach(() => void vi.useFakeTimers({ now: 100 * MINUTE_MS }));
  afterEach(() => void vi.useRealTimers());

  test('backs off from an agent that fails, holds up no other, and gives up in the end', async () => {
    const start = Date.now();
    const tries: string[] = [];
    const schedule = new Schedule(async (id) => {
      tries.push(`${id} at ${Math.floor((Date.now() - start) / MINUTE_MS)}`);
      schedule.record(id, id === 'pi');
      if (id !== 'pi') throw new Error('Over quota');
    });
    schedule.add('codex', 'codex');
    schedule.add('pi', 'pi');
    await vi.runAllTimersAsync();
    expect(tries).toEqual(['codex at 0', 'pi at 0', 'codex at 1', 'codex at 3']);

    schedule.add('codex', 'codex');
    await vi.advanceTimersByTimeAsync(5 * MINUTE_MS);
    expect(tries.slice(4)).toEqual(['codex at 7']);
  });

  test('writes one summary of a busy session every five minutes', async () => {
    const write = vi.fn(async () => {});
    const schedule = new Schedule(write);
    const writtenAt = Date.now();
    for (let turn = 0; turn < 4; turn++) {
      schedule.add('a', 'claude', writtenAt);
      await vi.advanceTimersByTimeAsync(MINUTE_MS);
    }
    expect(write).not.toHaveBeenCalled();

    await vi.runAllTimersAsync();
    expect(write).toHaveBeenCalledTimes(1);
    expect(schedule.isBusy).toBe(false);
  });
});
