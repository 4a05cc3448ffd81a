// A made-up history with the proportions of a real one: most sessions are small, a few are huge,
// and tool output is nearly all of the bytes. The same options give the same sessions.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CACHE } from '../../build/commands';
import type { Provider } from '../../preload/contract/providers';
import { jsonl } from '../support/transcripts';
import { Prose } from './corpus-prose';
import { WRITERS } from './corpus-writers';
import { SEED } from './harness';

const MEDIAN_BYTES = 130_000;
const HUGE_BYTES = 46_000_000;
const ONE_HUGE_IN = 400;
const AGENTS: Provider[] = [
  'claude',
  'codex',
  'claude',
  'claude',
  'codex',
  'pi',
  'claude',
  'codex',
  'claude',
];
const DAY_MS = 86_400_000;
const FIRST_DAY = Date.parse('2026-06-01');

export interface CorpusSession {
  id: string;
  provider: Provider;
  cwd: string;
  firstPrompt: string;
  /** Said once, by the agent, in the middle of this session, and nowhere else. */
  word: string;
  file: string;
  bytes: number;
}

export interface Corpus {
  sessions: CorpusSession[];
  /** Stands for the user's home folder. */
  home: string;
  /** The folders that hold the transcripts. */
  folders: string[];
  /** Points Perch at the corpus: `Object.assign(perch.env, corpus.env)`. */
  env: Record<string, string>;
}

/** Writes the corpus on first use, about 1.1 GB for 2,000 sessions, and keeps it for later runs. */
export function loadCorpus(count = 2000): Corpus {
  const home = join(CACHE, `corpus-${count}-${SEED}`);
  const manifest = join(home, `sessions-${generatorVersion()}.json`);
  if (!fs.existsSync(manifest)) {
    console.error(`  Writing ${count} sessions to ${home}`);
    fs.rmSync(home, { recursive: true, force: true });
    const prose = new Prose();
    const sessions = Array.from({ length: count }, (_, number) => write(home, number, prose));
    fs.writeFileSync(manifest, JSON.stringify(sessions));
  }

  const env = {
    CODEX_HOME: join(home, '.codex'),
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    PI_CODING_AGENT_DIR: join(home, '.pi/agent'),
  };
  const sessions = JSON.parse(fs.readFileSync(manifest, 'utf8'));
  return { sessions, home, env, folders: Object.values(env) };
}

function generatorVersion(): string {
  const hash = createHash('sha256');
  for (const name of ['corpus.ts', 'corpus-prose.ts', 'corpus-writers.ts']) {
    hash.update(fs.readFileSync(new URL(name, import.meta.url)));
  }
  return hash.digest('hex').slice(0, 12);
}

function write(home: string, number: number, prose: Prose): CorpusSession {
  const provider = AGENTS[number % AGENTS.length];
  const isHuge = number % ONE_HUGE_IN === ONE_HUGE_IN / 2;
  const size = isHuge ? HUGE_BYTES : Math.min(prose.spread(MEDIAN_BYTES, 1.55), 15_000_000);
  const id = prose.uuid();
  const cwd = join(home, 'projects', prose.project());
  const firstPrompt = prose.prompt();
  const word = `qz${prose.hex(4)}x${number}x`;

  let time = FIRST_DAY + Math.floor(prose.random() * 180 * DAY_MS);
  const now = () => {
    time += 1500;
    return new Date(time).toISOString();
  };
  const writer = WRITERS[provider]({ id, cwd, now, prose });
  const chunks: string[] = [];
  let length = 0;
  const add = (records: object[]) => {
    chunks.push(jsonl(...records));
    length += chunks.at(-1).length;
  };

  add(writer.open());
  for (let isPlanted = false, turn = 0; !isPlanted || length < size; turn++) {
    add(writer.prompt(turn === 0 ? firstPrompt : prose.prompt()));
    for (let calls = prose.spread(6, 0.9); calls > 0 && !(isPlanted && length > size); calls--) {
      const plants = !isPlanted && length > size / 2;
      const remark = prose.random() < 0.35 ? prose.sentences(1) : '';
      const output = prose.output(Math.min(prose.spread(3000, 1.2), 60_000));
      add(writer.tool(plants ? `${prose.sentences(1)} It comes from ${word}.` : remark, output));
      isPlanted ||= plants;
    }
    add(writer.reply(prose.sentences(prose.spread(4, 0.6))));
  }

  const file = join(home, writer.path);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.mkdirSync(cwd, { recursive: true });
  fs.writeFileSync(file, chunks.join(''));
  fs.utimesSync(file, new Date(time), new Date(time));
  return { id, provider, cwd, firstPrompt, word, file, bytes: fs.statSync(file).size };
}
