// The top of the session list, kept apart so that a window can show it before the worker has started.
import { join } from 'node:path';
import { readCache, writeOwnFile } from '../../core/files';
import { install } from '../../core/install';
import type { Paths } from '../../core/paths';
import type { TranscriptSummary } from '../../providers/transcript';

/** More than fill a tall window, whose list shows the newest few of each directory. */
const DIRECTORIES = 12;
const ROWS_PER_DIRECTORY = 6;

export function loadFirstRows(paths: Paths): TranscriptSummary[] {
  const saved = readCache<{ version: string; rows: TranscriptSummary[] }>(fileOf(paths));
  return saved?.version === install.version ? saved.rows : [];
}

export function saveFirstRows(paths: Paths, summaries: Iterable<TranscriptSummary>): void {
  const newestFirst = [...summaries].sort((a, b) => b.updatedAt - a.updatedAt);
  const groups = [...Map.groupBy(newestFirst, ({ cwd }) => cwd).values()];
  const rows = groups.slice(0, DIRECTORIES).flatMap((group) => group.slice(0, ROWS_PER_DIRECTORY));
  writeOwnFile(fileOf(paths), JSON.stringify({ version: install.version, rows }));
}

function fileOf(paths: Paths): string {
  return join(paths.run, 'first-rows.json');
}
