// npm run bench -- [SUBJECT...] [--seed=NUMBER] [--FLAG...]
import { readdirSync } from 'node:fs';
import { Bench } from './harness';

const args = process.argv.slice(2);
const subjects = args.filter((arg) => !arg.startsWith('--'));
const bench = new Bench(args.filter((arg) => arg.startsWith('--')));

for (const file of readdirSync(import.meta.dirname).filter((name) => name.endsWith('.bench.ts'))) {
  if (subjects.length > 0 && !subjects.some((subject) => file.startsWith(subject))) continue;
  console.error(file);
  await (await import(`./${file}`)).default(bench);
}
console.log(`\n${bench.summary()}`);
