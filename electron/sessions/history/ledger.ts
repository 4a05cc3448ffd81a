import { oldestFirst } from '../index/catalog';
import type { IndexDatabase } from '../index/database';
import type { TranscriptFile } from '../index/file-store';
import { paced } from '../index/pace';
import { filesWithResponse, loadResponses } from '../index/responses';
import { add, Tally } from './tally';

/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER_HOUR_MS = 15 * 60_000;
/** Finding one file's relatives takes about a tenth as long as counting everything. */
const MAX_RECOUNTS = 8;

/** The tokens of a file's own responses. */
export interface Spending {
  /** By the time at which each quarter of an hour starts. */
  byQuarter: Tally<number>;
  countedTo: number;
}

type Accounts = Map<TranscriptFile, Spending>;

/** Remembers what each file has spent, so that a report counts only those that have grown since. */
export class Ledger {
  private kept: Accounts = new Map();

  constructor(private readonly database: IndexDatabase) {}

  /** Until the index is complete, a copied response may yet turn up in an older file. */
  async read(files: TranscriptFile[], isIndexComplete: boolean): Promise<Accounts> {
    const { database, kept } = this;
    const grown = files.filter((file) => kept.get(file)?.countedTo !== file.scannedTo);
    // A file that comes, goes or has relatives can change which of the others a response counts in.
    const areOthersAsKept =
      files.length === kept.size &&
      grown.length <= MAX_RECOUNTS &&
      grown.every((file) => kept.has(file) && familyOf(database, files, [file]).length === 1);

    const accounts = areOthersAsKept
      ? new Map([...kept, ...(await countSpending(database, grown))])
      : await countSpending(database, files);
    if (isIndexComplete) this.kept = accounts;
    return accounts;
  }
}

/** The files of one session, and those that they may share responses with. */
export function familyOf(
  database: IndexDatabase,
  files: TranscriptFile[],
  own: TranscriptFile[],
): TranscriptFile[] {
  // A fork begins with its copy, so whatever it was copied from holds its first response too.
  const [first] = own.toSorted(oldestFirst).flatMap((file) => loadResponses(database, file.id));
  const relatives = new Set(first && filesWithResponse(database, first[0]));
  return files.filter((file) => own.includes(file) || relatives.has(file.id));
}

/** A response that forks have copied counts in the oldest file that holds it. */
export async function countSpending(
  database: IndexDatabase,
  files: TranscriptFile[],
): Promise<Accounts> {
  const accounts: Accounts = new Map();
  const counted = new Set<string>();
  await paced(files.toSorted(oldestFirst), (file) => {
    const byQuarter = new Tally<number>();
    for (const [key, at, input, output, cacheRead, cacheWrite] of loadResponses(
      database,
      file.id,
    )) {
      if (counted.has(key)) continue;
      counted.add(key);
      add(byQuarter.of(at - (at % QUARTER_HOUR_MS)), { input, output, cacheRead, cacheWrite });
    }
    accounts.set(file, { byQuarter, countedTo: file.scannedTo });
  });
  return accounts;
}
