// Whatever goes wrong here, the agent still gets the playbook, and is told what it lacks.
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf } from '../../../preload/contract/errors';
import type { ScopeInput } from '../../../preload/contract/selection';
import { BOOTSTRAP_EVENTS, CLI_CLIENTS } from '../../clients/cli-setup/names';
import { perchPaths } from '../../core/paths';
import { type Briefing, contextOf, type Findings } from '../../gateway/cli-mode/briefing';
import { instructionsText } from '../../gateway/cli-mode/instructions-text';
import { BOOTSTRAP, oneOf, parse } from './flags';
import { runningCore, startCore } from './reach';
import { inheritedSelection } from './scope';
import { jsonObject, readStdin } from './stdin';

const MAX_INPUT_BYTES = 64 * 1024;
const INPUT_DEADLINE_MS = 1000;
const RUNTIME_DEADLINE_MS = 5000;
/** Well inside the deadline, so that one slow server does not cost the agent all the others. */
const SERVER_WAIT_MS = 2000;

export async function bootstrap(words: string[]): Promise<void> {
  const { values: flags } = parse(BOOTSTRAP, words);
  const briefing: Briefing = {
    client: oneOf('client', flags.client, CLI_CLIENTS),
    event: oneOf('event', flags.event, BOOTSTRAP_EVENTS),
    launcher: perchPaths().launcher,
    projects: flags.project ?? [],
    projectSet: flags['project-set'],
  };

  const findings = await find(briefing).catch((error) =>
    hasCode(error, 'invalid_project') ? misassigned(messageOf(error)) : { gap: messageOf(error) },
  );
  const hookSpecificOutput = {
    hookEventName: briefing.event,
    additionalContext: contextOf(briefing, findings),
  };
  // A read or a call that ran out of time may still be pending.
  process.stdout.write(`${JSON.stringify({ hookSpecificOutput })}\n`, () => process.exit(0));
}

async function find({ event, projects, projectSet }: Briefing): Promise<Findings> {
  const path = projectSet ?? projects[0];
  const isAssigned = path !== undefined;
  const input = await hookInput(isAssigned);

  if (isAssigned && !isAbsolute(path))
    return misassigned('The assignment must be an absolute path.');
  // The hook's directory is the parent's, and says nothing of where a subagent is to work.
  if (!isAssigned && event === 'SubagentStart') return { isUnresolved: true };

  const cwd = typeof input.cwd === 'string' ? input.cwd : process.cwd();
  const scope = { ...inheritedSelection(), ...(isAssigned ? { projects, projectSet } : { cwd }) };
  const late = { gap: `Perch did not list its servers within ${RUNTIME_DEADLINE_MS / 1000} s.` };
  return Promise.race([fetchInstructions(scope, isAssigned), sleep(RUNTIME_DEADLINE_MS, late)]);
}

function misassigned(gap: string): Findings {
  return { gap, isUnresolved: true, isMisassigned: true };
}

async function hookInput(isOptional: boolean): Promise<Record<string, unknown>> {
  // A busy client can be slow to close stdin after it has written everything.
  const reading = readStdin(MAX_INPUT_BYTES, (soFar) => jsonObject(soFar) !== undefined);
  const text = await Promise.race([reading, sleep(INPUT_DEADLINE_MS)]);
  // A subagent runs this from its shell, which may leave stdin open.
  if (text === undefined && isOptional) return {};
  if (text === undefined) throw new Error("The hook's input did not end within a second.");

  const input = text.trim() === '' ? {} : jsonObject(text);
  if (!input) throw new Error("The hook's input is not a JSON object.");
  return input;
}

/** As a hook it starts no core, so that Quit stays quit. Run by a subagent, it is a command. */
async function fetchInstructions(scope: ScopeInput, mayStart: boolean): Promise<Findings> {
  const core = (await runningCore()) ?? (mayStart ? await startCore() : undefined);
  if (!core) return { gap: 'Perch is not running.' };

  const request = { scope, patienceMs: SERVER_WAIT_MS };
  const { data, notices } = await core.call('cliMode.instructions', request);
  return {
    instructions: [instructionsText(data), ...notices].join('\n\n'),
    starting: data.servers.filter(({ status }) => status === 'starting').map(({ name }) => name),
    isUnresolved: data.unresolved.length > 0,
  };
}
