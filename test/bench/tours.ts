// A tour goes through one feature as a user does, times each step, and leaves things as it found them.
// --only=PATTERN chooses tours by name, and --rounds=N repeats each.
import { median, option } from './harness';
import { SIZES, Workload } from './workload';

export const GIVE_UP_MS = 30_000;

export type Tours<Visitor> = Record<string, (visitor: Visitor, work: Workload) => Promise<void>>;
export type Note = (step: string, ms: number) => void;

/** How tours reach Perch through one interface. */
export interface Way<Visitor> {
  /** Gives a visitor who stands at the start. */
  begin(): Promise<Visitor>;
  close?(): Promise<void>;
}

/** By step, the median time on each size of workload. */
export async function timeTours<Visitor>(
  tours: Tours<Visitor>,
  open: (work: Workload, note: Note) => Promise<Way<Visitor>>,
  usualRounds = 3,
): Promise<Map<string, Record<keyof typeof SIZES, number>>> {
  const only = new RegExp(option('only') ?? '');
  const chosen = Object.entries(tours).filter(([name]) => only.test(name));
  const rounds = Number(option('rounds') ?? usualRounds);
  const samples = new Map<string, { small: number[]; large: number[] }>();

  for (const [name, size] of Object.entries(SIZES)) {
    const work = new Workload(size);
    let way: Way<Visitor>;
    try {
      await work.start();
      way = await open(work, (step, ms) => {
        if (!samples.has(step)) samples.set(step, { small: [], large: [] });
        samples.get(step)[name].push(ms);
      });
      for (const [title, tour] of chosen) {
        try {
          for (let round = 0; round < rounds; round++) await tour(await way.begin(), work);
        } catch (error) {
          // The other tours' figures still stand.
          console.error(`  FAILED: ${title}, ${name}: ${error.message.split('\n', 4).join(' ')}`);
          process.exitCode = 1;
        }
      }
    } finally {
      await way?.close?.();
      await work.dispose();
    }
  }

  return new Map(
    [...samples]
      .filter(([, { small, large }]) => small.length > 0 && large.length > 0)
      .map(([step, { small, large }]) => [step, { small: median(small), large: median(large) }]),
  );
}
