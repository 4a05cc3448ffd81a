import { Command } from 'commander';
import { install } from '../core/install';
import { mendLauncher } from '../core/launcher';
import { perchPaths } from '../core/paths';
import { hasOnlyWebFlags } from '../web/flags';
import { addAppCommands } from './commands/app';
import { addAttachCommand } from './commands/attach';
import { addCliModeCommands } from './commands/cli-mode';
import { addCliSetupCommand } from './commands/cli-setup';
import { addClientCommands } from './commands/clients';
import { addCompletionCommand } from './commands/completion';
import { addConfigCommands } from './commands/config';
import { addControlCommands } from './commands/controls';
import { addDoctorCommand } from './commands/doctor';
import { addGatewayCommands } from './commands/gateway';
import { addHistoryCommands } from './commands/history';
import { addHostCommands } from './commands/hosts';
import { addMcpCommands } from './commands/mcp';
import { addPruneCommand } from './commands/prune';
import { addQuitCommand } from './commands/quit';
import { addSelectionCommands } from './commands/selection';
import { addSessionCommands } from './commands/sessions';
import { addSummarizeCommand } from './commands/summarize';
import { addWebCommands } from './commands/web';
import { addWorkbenchCommands } from './commands/workbench';
import { addWorktreeCommands } from './commands/worktrees';
import { examplesHelp } from './examples';

/** Every command is declared on each run, so an action imports anything heavy itself. */
export function createProgram(): Command {
  const program = new Command('perch')
    .description('Shows which coding agent needs you, and keeps them all alive.')
    .version(install.version)
    .addHelpText('afterAll', ({ command }) => examplesHelp(command))
    .showHelpAfterError('Add --help for usage.');

  program.commandsGroup('The app:');
  addAppCommands(program);
  addWebCommands(program);
  addQuitCommand(program);

  program.commandsGroup('Agents:');
  const sessions = program.command('sessions').description('list, start and drive agent sessions');
  addSessionCommands(sessions);
  addAttachCommand(program);
  addHistoryCommands(program, sessions);
  addSummarizeCommand(sessions);
  addWorktreeCommands(program, sessions);
  addPruneCommand(program);
  addHostCommands(program);

  program.commandsGroup('MCP servers:');
  addMcpCommands(program);

  program.commandsGroup('AI clients and the gateway:');
  addClientCommands(program);
  addGatewayCommands(program);
  addControlCommands(program);
  addSelectionCommands(program);

  program.commandsGroup("Tools from an agent's shell:");
  addCliModeCommands(program);
  addCliSetupCommand(program);

  program.commandsGroup('The workbench:');
  addWorkbenchCommands(program);

  program.commandsGroup('Settings and help:').helpCommand(true);
  addConfigCommands(program);
  addDoctorCommand(program);
  addCompletionCommand(program);
  // Declared for --help; index.ts runs it.
  program.command('hook <provider>').description("pass an agent's hook event, on stdin, to Perch");
  return program;
}

export async function runProgram(): Promise<void> {
  const program = createProgram();
  const args = process.argv.slice(2);
  if (args[0] === 'complete') return (await import('./completion')).suggest(program, args.slice(2));

  mendLauncher(perchPaths());
  if (hasOnlyWebFlags(args)) args.unshift('open');
  // These two have an --auth of their own, which the program's would otherwise take.
  program.enablePositionalOptions(args[0] === 'open' || args[0] === 'web');
  await program.parseAsync(args, { from: 'user' });
}
