import { expect, test, vi } from 'vitest';
import { suggest } from '../../electron/cli/completion';
import { examplesOf } from '../../electron/cli/examples';
import { createProgram } from '../../electron/cli/program';
import { commandRunBy, titleOf, withDescendants } from '../support/command-line';

test('the help of every command ends in examples of that command, which parse', () => {
  for (const command of withDescendants(createProgram())) {
    const title = titleOf(command);
    const examples = examplesOf(command);
    expect(examples, `electron/cli/examples.ts has nothing for ${title}`).not.toEqual([]);

    const help: string[] = [];
    command.configureOutput({ writeOut: (text) => help.push(text) }).outputHelp();
    expect(help.join('')).toContain(`\nExamples:\n  ${examples.join('\n  ')}\n`);
    for (const line of examples) expect(`${commandRunBy(line)} `, line).toMatch(`${title} `);
  }
});

test('an example with a mistake would be caught', () => {
  expect(() => commandRunBy('perch sessions list --everything')).toThrow('unknown option');
  expect(() => commandRunBy('perch sessions send 3f2a')).toThrow('missing required argument');
});

test('Tab offers commands, options and choices, and leaves paths to the shell', () => {
  function offered(line: string): string[] {
    const lines: string[] = [];
    const record = (text) => lines.push(text.trim().split('\t')[0]) > 0;
    vi.spyOn(console, 'log').mockImplementation(record);
    vi.spyOn(process.stdout, 'write').mockImplementation(record);
    suggest(createProgram(), line.split(' '));
    vi.restoreAllMocks();
    return lines;
  }
  const [NO_FILES, FILES] = [':4', ':0'];

  expect(offered('com')).toEqual(['completion', NO_FILES]);
  expect(offered('sessions ar')).toEqual(['archive', NO_FILES]);
  expect(offered('sessions new --wor')).toEqual(['--worktree', NO_FILES]);
  expect(offered('sessions wait 3f2a --status w')).toEqual(['working', 'waiting', NO_FILES]);
  expect(offered('mode a')).toEqual(['allow', 'ask', NO_FILES]);
  expect(offered('hosts se')).toEqual([NO_FILES]);
  for (const line of ['sessions new claude --cwd ', 'file mo', 'sandbox -- python ']) {
    expect(offered(line), line).toEqual([FILES]);
  }
});
