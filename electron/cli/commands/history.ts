import { type Command, InvalidArgumentError } from 'commander';
import type { CoreClient } from '../../../preload/contract';
import type { Tokens, UsageReport } from '../../../preload/contract/history';
import { PROVIDER_NAMES } from '../../../preload/contract/providers';
import { shorten, withCommas } from '../../../preload/contract/words';
import { withCore } from '../core';
import { type JsonOption, report, showProgress, table, warn } from '../output';

/** What a person reads at a glance. JSON has every result unless a limit is given. */
const ROWS_FOR_PEOPLE = 50;
const TITLE_LENGTH = 32;
const GROUPINGS = ['day', 'agent', 'project', 'session'] as const;

interface SearchOptions extends JsonOption {
  limit?: number;
  local?: boolean;
}

interface UsageOptions extends JsonOption {
  days?: number;
  by: (typeof GROUPINGS)[number];
}

export function addHistoryCommands(program: Command, sessions: Command): void {
  sessions
    .command('search')
    .description('find sessions by what was said in them, or by name, directory, branch or status')
    .argument('<text...>', 'plain text; put -- before it if it begins with a dash')
    .option(
      '--limit <count>',
      `at most this many (${ROWS_FOR_PEOPLE}, or all as JSON)`,
      wholeNumber,
    )
    .option('--local', 'leave out other machines')
    .option('--json', 'print JSON')
    .action(searchSessions);

  const usage = program.command('usage').description('show the tokens that agents have used');
  usage
    .option('--days <count>', 'only the last days, today included', wholeNumber)
    .addOption(usage.createOption('--by <what>', 'what a row is').choices(GROUPINGS).default('day'))
    .option('--json', 'print JSON, with every grouping')
    .action(showUsage);
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

async function searchSessions(words: string[], options: SearchOptions): Promise<void> {
  const query = words.join(' ');
  const limit = options.limit ?? (options.json ? Number.MAX_SAFE_INTEGER - 1 : ROWS_FOR_PEOPLE);

  const { found, more } = await withProgress(async (core) => {
    const { hits, more, absentHosts } = await core.call('history.search', {
      query,
      limit,
      local: options.local,
      wait: true,
    });
    showProgress('');
    absentHosts?.forEach(warn);
    const withSessions = hits.map(async (hit) => {
      const { provider, cwd, title, updatedAt } = await core.call('sessions.get', { id: hit.id });
      return { ...hit, provider, cwd, title, updatedAt };
    });
    return { found: await Promise.all(withSessions), more };
  });

  report(options, found, () => {
    const rows = found.map((hit) => [
      hit.id,
      hit.provider,
      shorten(hit.title, TITLE_LENGTH),
      hit.snippet,
    ]);
    return rows.length > 0 ? table([['ID', 'AGENT', 'TITLE', 'MATCH'], ...rows]) : 'Nothing found.';
  });
  if (more && !options.json) warn(`These are the first ${limit}. Add --limit for more.`);
}

async function showUsage(options: UsageOptions): Promise<void> {
  const { days, by } = options;
  const usage = await withProgress((core) => core.call('history.usage', { days, wait: true }));
  report(options, usage, () => [describeTokens(usage, by), ...describeLimits(usage)].join('\n'));
}

function describeTokens(usage: UsageReport, by: UsageOptions['by']): string {
  const groups: Record<typeof by, [string, Tokens][]> = {
    day: usage.days.map(({ day, provider, tokens }) => [`${day} ${provider}`, tokens]),
    agent: usage.providers.map(({ provider, tokens }) => [PROVIDER_NAMES[provider], tokens]),
    project: usage.projects.map(({ cwd, tokens }) => [cwd, tokens]),
    session: usage.sessions.map(({ id, tokens }) => [id, tokens]),
  };
  if (groups[by].length === 0) return 'No tokens were used.';

  const counts = ({ input, output, cacheRead, cacheWrite }: Tokens): string[] =>
    [input, output, cacheRead, cacheWrite].map(withCommas);
  return table([
    [by.toUpperCase(), 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE'],
    ...groups[by].map(([name, tokens]) => [name, ...counts(tokens)]),
    ['Total', ...counts(usage.total)],
  ]);
}

function describeLimits({ rateLimits }: UsageReport): string[] {
  const lines = rateLimits.flatMap(({ provider, windows }) =>
    windows.map(({ usedPercent, windowMinutes, resetsAt }) => {
      const hours = Math.round(windowMinutes / 60);
      const span = hours > 24 ? `${Math.round(hours / 24)}-day` : `${hours}-hour`;
      const reset = resetsAt ? `, resets ${new Date(resetsAt).toLocaleString()}` : '';
      return `${PROVIDER_NAMES[provider]} ${span} limit: ${usedPercent}% used${reset}`;
    }),
  );
  return lines.length > 0 ? ['', ...lines] : [];
}

/** Runs work that waits for the index, and shows on a terminal how far that has come. */
function withProgress<Result>(work: (core: CoreClient) => Promise<Result>): Promise<Result> {
  return withCore(async (core) => {
    core.on('history.progressed', ({ doneBytes, totalBytes }) => {
      showProgress(`Indexing conversations: ${Math.floor((100 * doneBytes) / (totalBytes || 1))}%`);
    });
    try {
      return await work(core);
    } finally {
      showProgress('');
    }
  });
}
