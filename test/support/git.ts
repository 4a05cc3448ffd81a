import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const GIT_CONFIG = `[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[gc]
auto = 0
`;

type Files = Record<string, string | Uint8Array>;

/** A checkout, handled as a person at a terminal would. `env.HOME` must hold GIT_CONFIG. */
export class Repo {
  constructor(
    readonly path: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  static create(path: string, env: NodeJS.ProcessEnv, files?: Files): Repo {
    writeFileSync(join(String(env.HOME), '.gitconfig'), GIT_CONFIG);
    mkdirSync(path, { recursive: true });
    const repo = new Repo(path, env);
    repo.git('init', '--template=');
    if (files) repo.commit('Begin', files);
    return repo;
  }

  at(path: string): Repo {
    return new Repo(path, this.env);
  }

  git(...args: string[]): string {
    const options = { cwd: this.path, env: this.env, stdio: 'pipe' as const, maxBuffer: 2 ** 28 };
    return execFileSync('git', args, options).toString().trimEnd();
  }

  write(files: Files, mode = 0o644): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), content, { mode });
    }
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), 'utf8');
  }

  commit(message: string, files: Files): void {
    this.write(files);
    this.git('add', '--', ...Object.keys(files));
    this.git('commit', '-m', message);
  }
}

export function numberedLines(count: number, word = 'line'): string {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');
}
