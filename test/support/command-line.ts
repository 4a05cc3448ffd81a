import type { Command } from 'commander';
import { split } from 'shlex';
import { createProgram } from '../../electron/cli/program';

export const withDescendants = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(withDescendants),
];

export const titleOf = (command: Command): string =>
  command.parent ? `${titleOf(command.parent)} ${command.name()}` : command.name();

/** The command that a line would run. Nothing runs, and a line that does not parse throws. */
export function commandRunBy(line: string): string {
  const program = createProgram();
  const reached: string[] = [];
  for (const command of withDescendants(program)) {
    command.exitOverride().configureOutput({ writeErr: () => {} });
    if (command.commands.length > 0 && command.options.length === 0) continue;
    if (command.parent) command.action(() => void reached.push(titleOf(command)));
  }
  const [, ...args] = split(line.replace(/ +[#<>] .*/, ''));
  program.parse(args, { from: 'user' });
  return reached.join();
}
