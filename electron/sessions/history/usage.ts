import type { Tokens, UsageReport } from '../../../preload/contract/history';
import type { Provider } from '../../../preload/contract/providers';
import { localDay } from '../../../preload/contract/words';
import type { Catalog } from '../index/catalog';
import type { IndexDatabase } from '../index/database';
import type { TranscriptFile } from '../index/file-store';
import { countSpending, familyOf, type Spending } from './ledger';
import { add, noTokens, Tally } from './tally';

export function reportUsage(
  catalog: Catalog,
  spending: Map<TranscriptFile, Spending>,
  days: number | undefined,
): Omit<UsageReport, 'complete'> {
  const since = days === undefined ? 0 : startOfDay(1 - days);
  const total = noTokens();
  const quarters = new Map<Provider, Tally<number>>();
  const providers = new Tally<Provider>();
  const projects = new Tally<string>();
  const sessions = new Tally<string>();

  for (const [file, own] of spending) {
    const { provider } = file.root;
    const owner = catalog.ownerOf(file)?.summary;
    const byQuarter = quarters.getOrInsertComputed(provider, () => new Tally());

    const spent = noTokens();
    for (const [start, tokens] of own.byQuarter) {
      if (start < since) continue;
      add(spent, tokens);
      add(byQuarter.of(start), tokens);
    }
    add(total, spent);
    add(providers.of(provider), spent);
    add(projects.of(owner?.cwd ?? file.digest.origin.cwd ?? ''), spent);
    if (owner) add(sessions.of(owner.id), spent);
  }

  return {
    total,
    days: byDay(quarters),
    providers: providers.largestFirst().map(([provider, tokens]) => ({ provider, tokens })),
    projects: projects.largestFirst().map(([cwd, tokens]) => ({ cwd, tokens })),
    sessions: sessions.largestFirst().map(([id, tokens]) => ({ id, tokens })),
    rateLimits: latestRateLimits([...spending.keys()]),
  };
}

export async function sessionUsage(
  database: IndexDatabase,
  catalog: Catalog,
  files: TranscriptFile[],
  id: string,
): Promise<Tokens> {
  const own = catalog.filesByOwner().get(id) ?? [];
  const spending = await countSpending(database, familyOf(database, files, own));

  const total = noTokens();
  for (const file of own) {
    for (const tokens of spending.get(file)?.byQuarter.values() ?? []) add(total, tokens);
  }
  return total;
}

function byDay(quarters: Map<Provider, Tally<number>>): UsageReport['days'] {
  const rows = [...quarters].flatMap(([provider, byQuarter]) => {
    const days = new Tally<string>();
    for (const [start, tokens] of byQuarter) add(days.of(localDay(start)), tokens);
    return days.largestFirst().map(([day, tokens]) => ({ day, provider, tokens }));
  });
  return rows.sort((a, b) => (a.day + a.provider < b.day + b.provider ? -1 : 1));
}

function latestRateLimits(files: TranscriptFile[]): UsageReport['rateLimits'] {
  const latest = new Map<Provider, UsageReport['rateLimits'][number]>();
  for (const { root, digest } of files) {
    const seen = digest.latest.rateLimits;
    if (!seen || seen.at <= (latest.get(root.provider)?.at ?? 0)) continue;

    const windows = seen.windows.map((window) => {
      const hasReset = window.resetsAt !== null && window.resetsAt <= Date.now();
      return hasReset ? { ...window, usedPercent: 0, resetsAt: null } : window;
    });
    latest.set(root.provider, { provider: root.provider, at: seen.at, windows });
  }
  return [...latest.values()];
}

function startOfDay(daysFromToday: number): number {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + daysFromToday).getTime();
}
