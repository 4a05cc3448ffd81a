// The manual cannot drift from the program: its commands parse, its settings load and its links lead somewhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../../electron/cli/program';
import { parseLayer } from '../../electron/core/config/parse';
import manifest from '../../package.json';
import { commandRunBy, titleOf } from '../support/command-line';
import { ROOT } from '../support/perch';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const CODE_BLOCK = /^```(\w*)\n(.*?)^```/gms;

const program = createProgram();
const groups = program.commands.filter(({ commands }) => commands.length > 0);

/** Tables and sentences often leave `perch` off a command of two words. */
const MENTION = new RegExp(`^(perch |(${groups.map((group) => group.name()).join('|')}) [a-z])`);

const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, it]) => it);
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(CODE_BLOCK, '');

function blocksOf(page: string, language: string): string[] {
  const blocks = [...read(page).matchAll(CODE_BLOCK)];
  return blocks.filter((block) => block[1] === language).map((block) => block[2]);
}

/** For a mention or a synopsis, which may leave arguments out: its command and its flags must exist. */
function checkMention(mention: string): void {
  const [own] = mention.split(/ \[?-- /);
  const named = (parent, word) => parent.commands.find((each) => each.name() === word);

  let command = program;
  for (const word of own
    .replace(/^perch( --auth MODE)?/, '')
    .split(' ')
    .filter(Boolean)) {
    if (command.commands.length === 0 || !/^[a-z][a-z-]*$/.test(word)) break;
    if (!named(command, word)) throw new Error(`${titleOf(command)} has no command ${word}`);
    command = named(command, word);
  }

  // `perch` alone takes the flags of `perch open`.
  const options = [
    ...program.options,
    ...(command.parent ? command : named(program, 'open')).options,
  ];
  const flags = ['--help', ...options.flatMap(({ long, short }) => [long, short])];
  const unknown = found(own, /[ [(](--?[a-z][a-z-]*)/g).find((flag) => !flags.includes(flag));
  if (unknown) throw new Error(`${titleOf(command)} has no flag ${unknown}`);
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return found(proseOf(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

describe.each(PAGES)('%s', (page) => {
  const prose = proseOf(page);
  const spans = found(prose, /`([^`]+)`/g).map((span) => span.replaceAll('\n', ' '));

  test('has only commands that exist', () => {
    const script = blocksOf(page, 'sh').join('');
    const lines = found(script, /^(?:\w+=\$\()?(perch +[^#\s].*?)\)?$/gm);
    for (const line of lines) {
      const check = line.includes(' [--') ? checkMention : commandRunBy;
      expect(() => check(line), line).not.toThrow();
    }

    for (const span of spans.filter((each) => MENTION.test(each))) {
      expect(() => checkMention(span), span).not.toThrow();
    }

    for (const name of found(read(page), /npm run ([\w:]+)/g)) {
      expect(Object.keys(manifest.scripts)).toContain(name);
    }
  });

  test('has only settings that load', () => {
    for (const sample of blocksOf(page, 'toml')) {
      expect(() => parseLayer(page, sample), sample).not.toThrow();
    }
  });

  test('links to pages, headings and source files that exist', () => {
    for (const link of found(prose, /(?:\]\(|src=")(?!https:)([^)"]+)/g)) {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(join(ROOT, target)), link).toBe(true);
      if (anchor) expect(anchorsOf(target), link).toContain(anchor);
    }

    const sources = spans.filter((span) =>
      /^(electron|preload|renderer|test)\/[\w./-]*$/.test(span),
    );
    expect(sources.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  });
});

test('the README leads to every page', () => {
  const readme = read('README.md');
  expect(PAGES.filter((page) => page !== 'README.md' && !readme.includes(`](${page})`))).toEqual(
    [],
  );
});

test('a mention with a mistake would be caught', () => {
  expect(() => checkMention('perch sessions begin ID')).toThrow('no command begin');
  expect(() => checkMention('servers list [--everything]')).toThrow('no flag --everything');
});
