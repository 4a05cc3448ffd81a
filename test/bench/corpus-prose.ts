import { SEED } from './harness';

const EVERYDAY_WORDS = `the a to of and in is it that for not with this test error file function
  request when should value cache build type return server retry timeout query branch schema queue
  login parser worker config token migration handler`.split(/\s+/);
const OPENINGS = ['Fix', 'Add', 'Explain', 'Review', 'Simplify', 'Profile', 'Document', 'Test'];
const OTHER_SCRIPTS = [
  '为什么请求会超时',
  'ログイン画面を直して',
  '테스트를 추가해 줘',
  'Größe prüfen',
];
const ONSETS = 'b br c ch d f g gl h j k l m n p pr r s sh st t th v w'.split(' ');
const RIMES = 'a an ar e el en er i in is o on or u un y'.split(' ');

/** Seeded text in which a few words are everywhere and most are rare. */
export class Prose {
  private state = SEED;
  private readonly words = [...EVERYDAY_WORDS, ...this.many(40_000, () => this.invent())];
  private readonly log = this.many(100_000, () => this.logLine()).join('\n');

  /** Uniform between 0 and 1, by the Lehmer generator. */
  random(): number {
    this.state = (this.state * 48271) % 2147483647;
    return this.state / 2147483647;
  }

  /** A log-normal whole number. */
  spread(median: number, sigma: number): number {
    const normal = this.many(12, () => this.random()).reduce((sum, term) => sum + term, -6);
    return Math.ceil(median * Math.exp(sigma * normal));
  }

  hex(length: number): string {
    return this.many(length, () => Math.floor(this.random() * 16).toString(16)).join('');
  }

  uuid(): string {
    return [8, 4, 4, 4, 12].map((length) => this.hex(length)).join('-');
  }

  word(among = this.words.length): string {
    return this.words[Math.floor(among ** this.random()) - 1];
  }

  project(): string {
    return `${this.word(60)}-service`;
  }

  prompt(): string {
    const opening = this.pick(this.random() < 0.08 ? OTHER_SCRIPTS : OPENINGS);
    return `${opening} ${this.phrase(this.spread(16, 0.9))}`;
  }

  sentences(count: number): string {
    return this.many(count, () => `${this.phrase(this.spread(12, 0.3))}.`).join(' ');
  }

  output(length: number): string {
    const start = Math.floor(this.random() * (this.log.length - length));
    return this.log.slice(start, start + length);
  }

  private phrase(words: number): string {
    return this.many(words, () => this.word()).join(' ');
  }

  private logLine(): string {
    return `src/${this.word()}.ts:${this.spread(80, 1)}\t${this.word()}("${this.phrase(4)}");`;
  }

  private invent(): string {
    const syllables = 2 + Math.floor(this.random() * 2);
    return this.many(syllables, () => this.pick(ONSETS) + this.pick(RIMES)).join('');
  }

  private pick(list: string[]): string {
    return list[Math.floor(this.random() * list.length)];
  }

  private many<Item>(count: number, make: () => Item): Item[] {
    return Array.from({ length: count }, make);
  }
}
