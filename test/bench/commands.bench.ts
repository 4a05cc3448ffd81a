// Each command of the CLI, from the start of its process to its exit, with the core running.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import pty from 'node-pty';
import { CLI } from '../support/perch';
import { COMMAND_TOURS, type Run } from './command-tours';
import { type Bench, elapsedMs } from './harness';
import { type Note, timeTours, type Way } from './tours';
import type { Workload } from './workload';

const EMPTY = 'empty start';

async function commandLine({ perch }: Workload, note: Note): Promise<Way<Run>> {
  const script = perch.write('empty.cjs', '');

  async function run(words: string, ...args: string[]): Promise<string> {
    const start = performance.now();
    const printed = await perch.cli(...words.split(' '), ...args);
    note(words, performance.now() - start);
    return printed;
  }

  const options = { cwd: perch.project, env: perch.env };

  run.fed = async (words: string, line: string) => {
    const start = performance.now();
    const { code, stderr } = await perch.run(words.split(' '), { input: `${line}\n` });
    assert.equal(code, 0, stderr);
    note(words, performance.now() - start);
  };

  run.answering = async (words: string, question: RegExp, line: string) => {
    const start = performance.now();
    const terminal = pty.spawn(process.execPath, [CLI, ...words.split(' ')], options);
    let printed = '';
    const watching = terminal.onData((data) => {
      printed = printed.slice(-100) + data;
      if (!question.test(printed)) return;
      watching.dispose();
      terminal.write(`${line}\r`);
    });
    const { exitCode } = await new Promise((resolve) => terminal.onExit(resolve));
    assert.equal(exitCode, 0, printed);
    note(words, performance.now() - start);
  };

  run.started = async (words: string) => {
    const start = performance.now();
    const child = spawn(process.execPath, [CLI, ...words.split(' ')], options);
    const exited = once(child, 'exit');
    await Promise.race([once(child.stdout, 'data'), exited]);
    assert.equal(child.exitCode, null, `perch ${words} ended`);
    note(`${words}, to its first line`, performance.now() - start);
    child.kill('SIGINT');
    await exited;
  };

  return {
    async begin() {
      note(EMPTY, await elapsedMs(() => perch.run([], { script })));
      return run;
    },
  };
}

export default async function commands(bench: Bench): Promise<void> {
  const times = await timeTours(COMMAND_TOURS, commandLine);
  const empty = { name: EMPTY, value: times.get(EMPTY).small };
  times.delete(EMPTY);

  for (const [words, { small, large }] of times) {
    const floor = { name: 'small', value: small };
    bench.report({ name: `perch ${words}, small`, unit: 'ms', measured: small, floor: empty });
    bench.report({ name: `perch ${words}, large`, unit: 'ms', measured: large, floor });
  }
}
