import { table } from '../../electron/cli/output';

/** The value of `--NAME=VALUE` on the command line. */
export function option(name: string): string | undefined {
  const prefix = `--${name}=`;
  return process.argv.find((arg) => arg.startsWith(prefix))?.slice(prefix.length);
}

/** All generated input follows from it. */
export const SEED = Number(option('seed') ?? 20260601);

export interface Row {
  name: string;
  unit: 'ms' | 'MiB' | 'KB' | '%' | 'descriptors';
  measured: number;
  /** What it is held against, measured in the same run. */
  floor?: { name: string; value: number };
  /** The most that it should be: a multiple of the floor, or with no floor, a value in its unit. */
  target?: number;
}

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}

export const median = (values: number[]) => percentile(values, 0.5);

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the contenders in turn, several times over, so that all meet the same machine. */
export async function sideBySide<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders);
  const samples = entries.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, measure]] of entries.entries()) samples[index].push(await measure());
  }
  const medians = entries.map(([name], index) => [name, median(samples[index])]);
  return Object.fromEntries(medians);
}

const round = (value: number) => Number(value.toPrecision(3));

export class Bench {
  private readonly rows: Row[] = [];

  /** `flags` are the `--words` of the command line, for options that a subject defines. */
  constructor(readonly flags: string[]) {}

  report(row: Row): void {
    this.rows.push(row);
    console.error(`  ${row.name}: ${round(row.measured)} ${row.unit}`);
  }

  summary(): string {
    const rows = this.rows.map(({ name, unit, measured, floor, target }) => {
      const score = floor ? measured / floor.value : measured;
      return [
        name,
        `${round(measured)} ${unit}`,
        floor ? `${round(floor.value)} ${unit} (${floor.name})` : '',
        floor ? `${round(score)}x` : '',
        target === undefined ? '' : `${target}${floor ? 'x' : ` ${unit}`}`,
        target === undefined ? '' : score <= target ? 'met' : 'MISSED',
      ];
    });
    return table([['Work', 'Perch', 'Beside', 'Ratio', 'Target', ''], ...rows]);
  }
}
