import type { Command } from 'commander';
import { addLaunchFlags } from '../launch-flags';

export function addWorkbenchCommands(program: Command): void {
  const warmup = program
    .command('warmup')
    .description('connect as a client would, check each language, and install its packages')
    .option('--timeout <seconds>', 'the limit for connecting, and for each language', '600')
    .option('--no-connect', 'check only the languages, and so start no core')
    .option('--json', 'print JSON');
  const warmupFlags = addLaunchFlags(warmup);
  warmup.action(async (options) => {
    const { runWarmup } = await import('../workbench/warmup');
    if (!(await runWarmup(options, warmupFlags))) process.exitCode = 1;
  });

  const sandbox = program
    .command('sandbox')
    .description("run a program under the workbench's sandbox")
    .usage('[options] -- <command...>')
    .argument('<command...>')
    .option('--config-env <name>', 'read the settings, as TOML or JSON, from this variable');
  const sandboxFlags = addLaunchFlags(sandbox);
  sandbox.action(async (command, { configEnv }) => {
    const { runSandboxed } = await import('../workbench/sandbox');
    process.exitCode = await runSandboxed(command, sandboxFlags, configEnv);
  });
}
