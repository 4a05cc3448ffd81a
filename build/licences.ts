// Libraries are bundled, which leaves their licence files behind. Their terms ask that these go along.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';
import { ROOT } from './commands';

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** Style sheets bring these in, so the bundler does not see them as modules. */
const FONTS = ['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];

export class Licences {
  private readonly folders = new Set(FONTS.map((name) => join(ROOT, 'node_modules', name)));

  /** Notes the packages that a bundle draws on. */
  readonly plugin: Plugin = {
    name: 'licences',
    renderChunk: (_code, { moduleIds }) => {
      for (const id of moduleIds) {
        const [folder] = PACKAGE_FOLDER.exec(id) ?? [];
        if (folder) this.folders.add(folder);
      }
    },
  };

  text(): string {
    return [...new Set([...this.folders].map(noticeOf))].sort().join('\n\n\n');
  }
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license = 'see below' } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`== ${name} ${version} (${license}) ==`, ...files.map(read)].join('\n\n');
}
