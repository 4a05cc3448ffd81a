import fs from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { test } from '../support/library';
import { CWD, claude, codex, copyRecordings } from '../support/transcripts';

const A = '11111111-1111-4111-8111-111111111111';
const B = '22222222-2222-4222-8222-222222222222';

function tokenCount(totalOutput: number, fields?: object) {
  const last_token_usage = { input_tokens: 100, cached_input_tokens: 60, output_tokens: 7 };
  const info = { total_token_usage: { output_tokens: totalOutput }, last_token_usage };
  return codex.event('token_count', { info, ...fields });
}

test('in the recordings, forks add only their own and subagents count', async ({ history }) => {
  copyRecordings(history.home);
  await history.index();
  const report = await history.library.usage(undefined, true);
  const output = Object.fromEntries(report.sessions.map(({ id, tokens }) => [id, tokens.output]));

  expect(output).toMatchObject({
    'search-plan': 160,
    '01a2d5af-f819-72a3-bae2-ad00265edc39': 4 * 30,
    '01a2d5b0-21bc-7783-bd66-02a53e240aa3': 30,
    // Two turns before the rewind, and one after.
    '01a2d5b1-fd4c-7221-bd74-471615626a56': 3 * 30,
    '01a2d5b0-923e-7fb0-a365-764441794e38': 3 * 30 + 30,
    'b6e50ad5-4981-4389-9537-9ce9ac8087df': 120 + 80,
  });
  expect(output).not.toHaveProperty('01a2d5b5-8585-71b6-bdc6-6e09929f60d2');

  for (const { id, tokens } of report.sessions) {
    expect(await history.library.sessionUsage(id)).toEqual(tokens);
  }
  for (const rows of [report.days, report.providers, report.projects, report.sessions]) {
    expect(rows.reduce((sum, { tokens }) => sum + tokens.output, 0)).toBe(report.total.output);
  }
});

test('a copied response counts in the fork once the original is deleted', async ({ history }) => {
  const shared = [claude.prompt('Go'), claude.reply('Done')];
  const original = history.write(claude.path(A), shared);
  history.write(claude.path(B), [...shared, claude.reply('More')]);
  await history.index();
  expect((await history.library.sessionUsage(B)).output).toBe(5);

  fs.rmSync(original);
  await history.index();
  expect((await history.library.sessionUsage(B)).output).toBe(10);
});

test('a report keeps up as sessions grow, are forked and go', async ({ history }) => {
  const output = async () => {
    await history.index();
    return (await history.library.usage(undefined, true)).total.output;
  };
  const shared = [claude.prompt('Go'), claude.reply('Done')];
  const original = history.write(claude.path(A), shared);
  expect(await output()).toBe(5);

  history.append(claude.path(A), claude.reply('More'));
  expect(await output()).toBe(10);

  history.write(claude.path(B), shared);
  expect(await output()).toBe(10);

  // The fork is read first, and the original then turns out to hold the same response.
  const late = claude.reply('Late');
  for (const id of [B, A]) {
    history.append(claude.path(id), late);
    expect(await output()).toBe(15);
  }

  fs.rmSync(original);
  expect(await output()).toBe(10);
});

test("an older Codex's repeated and copied counts add nothing", async ({ history }) => {
  history.write(codex.path(A), [codex.header(A), tokenCount(7), tokenCount(7), tokenCount(14)]);
  const fork = codex.header(B, { forked_from_id: A });
  history.write(codex.path(B), [fork, tokenCount(7), tokenCount(14), tokenCount(21)]);
  await history.index();

  const { projects } = await history.library.usage(undefined, true);
  expect(projects).toEqual([
    { cwd: CWD, tokens: { input: 120, output: 21, cacheRead: 180, cacheWrite: 0 } },
  ]);
});

test('a report that closing cuts short fails, and the next start completes it', async ({
  history,
}) => {
  history.write(claude.path(A), [claude.prompt('Go'), claude.reply('Done')]);
  await history.start();

  const report = history.library.usage(undefined, true);
  history.library.close();
  await expect(report).rejects.toThrow('closed before');

  await history.start();
  expect((await history.library.usage(undefined, true)).total.output).toBe(5);
});

test('days are local, and a span of days begins at midnight', async ({ history }) => {
  vi.stubEnv('TZ', 'Asia/Kathmandu');
  vi.setSystemTime('2026-03-02T10:00:00+05:45');
  onTestFinished(() => void vi.unstubAllEnvs().useRealTimers());
  history.write(claude.path(A), [
    claude.reply('Before', { timestamp: '2026-03-01T23:59:00+05:45' }),
    claude.reply('After', { timestamp: '2026-03-02T00:01:00+05:45' }),
  ]);
  await history.index();

  const days = async (count?: number) =>
    (await history.library.usage(count, true)).days.map(({ day }) => day);
  expect(await days()).toEqual(['2026-03-01', '2026-03-02']);
  expect(await days(1)).toEqual(['2026-03-02']);
});

test('rate limits are the latest seen, and one that has reset is empty', async ({ history }) => {
  const later = Math.floor(Date.now() / 1000) + 3600;
  const limits = (used_percent: number) => ({
    rate_limits: {
      primary: { used_percent, window_minutes: 300, resets_at: 1000 },
      secondary: { used_percent, window_minutes: 10080, resets_at: later },
    },
  });
  history.write(codex.path(B), [codex.header(B), tokenCount(7, limits(10))]);
  history.write(codex.path(A), [codex.header(A), tokenCount(7, limits(40)), tokenCount(14)]);
  await history.index();

  const [{ windows }] = (await history.library.usage(undefined, true)).rateLimits;
  expect(windows).toEqual([
    { usedPercent: 0, windowMinutes: 300, resetsAt: null },
    { usedPercent: 40, windowMinutes: 10080, resetsAt: later * 1000 },
  ]);
});
