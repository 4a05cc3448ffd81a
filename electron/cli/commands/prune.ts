import { createInterface } from 'node:readline';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { PerchError } from '../../../preload/contract/errors';
import type { KeptSession, PrunePreview } from '../../../preload/contract/maintenance';
import { DEFAULT_PRUNE_DAYS, describeSize } from '../../../preload/contract/maintenance-text';
import { counted, localDay } from '../../../preload/contract/words';
import { withCore } from '../core';
import { type JsonOption, print, report, showProgress, warn } from '../output';

interface PruneOptions extends JsonOption {
  days: number;
  all?: boolean;
  dryRun?: boolean;
}

export function addPruneCommand(program: Command): void {
  program
    .command('prune-archived')
    .description('delete old archived sessions for good, after a preview and a typed phrase')
    .addOption(
      new Option('--days <count>', 'those with no activity for more than this many days')
        .argParser(wholeDays)
        .default(DEFAULT_PRUNE_DAYS)
        .conflicts('all'),
    )
    .option('--all', 'every archived session')
    .option('--dry-run', 'only show the preview')
    .addOption(new Option('--json', 'only print the preview, as JSON').implies({ dryRun: true }))
    .action(prune);
}

function wholeDays(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of days from 1, or use --all.');
}

async function prune(options: PruneOptions): Promise<void> {
  if (!options.dryRun && !(process.stdin.isTTY && process.stdout.isTTY)) {
    throw new PerchError(
      'not_interactive',
      'Deleting needs a terminal to confirm in. Use --dry-run for the preview alone.',
    );
  }

  const days = options.all ? null : options.days;
  const preview = await withCore((core) => core.call('prune.preview', { days }));
  report(options, preview, describePreview);
  if (options.dryRun || preview.sessions.length === 0) return;

  const phrase = await readLine(`\nThis cannot be undone. Type ${preview.phrase} to go on: `);
  if (phrase !== preview.phrase) throw new PerchError('cancelled', 'Nothing was deleted.');

  const { deleted, failed, problems } = await withCore((core) => {
    core.on('prune.progressed', ({ done, total }) =>
      showProgress(`Deleting ${done + 1} of ${total}`),
    );
    return core.call('prune.delete', { days, digest: preview.digest, phrase });
  }).finally(() => showProgress(''));

  print(`Deleted ${counted(deleted.length, 'session')}.`);
  for (const problem of [...failed.map(describeKept), ...problems]) warn(problem);
  if (failed.length + problems.length > 0) process.exitCode = 1;
}

function describePreview({ sessions, skipped, bytes }: PrunePreview): string {
  const listed = sessions.flatMap(({ id, provider, updatedAt, title, paths, bytes }) => [
    `${id}  ${provider}  ${localDay(updatedAt)}  ${describeSize(bytes)}  ${title.slice(0, 60)}`,
    ...paths.map((path) => `    ${path}`),
  ]);
  const total =
    sessions.length === 0
      ? 'There is nothing to delete.'
      : `To delete: ${counted(sessions.length, 'session')}, ${describeSize(bytes)}, with what the agents' prompt histories and databases and Perch itself hold of them.`;
  const blocks = [listed.join('\n'), skipped.map(describeKept).join('\n'), total];
  return blocks.filter(Boolean).join('\n\n');
}

function describeKept({ id, title, reason }: KeptSession): string {
  return `Kept ${id} (${title.slice(0, 40)}): ${reason}`;
}

/** Undefined if the input ends or is interrupted first. */
function readLine(question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    terminal.on('close', () => resolve(undefined));
    terminal.question(question, (answer) => {
      resolve(answer);
      terminal.close();
    });
  });
}
