// The context that `perch bootstrap` hands to a session or a subagent.
import { assignmentCommands, playbook } from './playbook';

/** Both agents cut a hook's context at about 10,000 characters. */
const MAX_CONTEXT_LENGTH = 9000;
const MAX_INSTRUCTIONS_BYTES = 32 * 1024;
const MAX_GAP_LENGTH = 1000;

export interface Briefing {
  client: string;
  event: string;
  launcher: string;
  projects: string[];
  projectSet?: string;
}

export interface Findings {
  /** The text of `perch instructions`, which begins with the playbook. */
  instructions?: string;
  /** Why there are none. */
  gap?: string;
  /** Servers that the instructions name, but could say nothing of yet. */
  starting?: string[];
  /** Whether the reader has yet to choose its checkout. */
  isUnresolved?: boolean;
  /** Whether the gap is a fault in its assignment, which it must then not be told to use. */
  isMisassigned?: boolean;
}

/** Never more than the budget. A part that does not fit is left out whole, and said to be missing. */
export function contextOf(briefing: Briefing, findings: Findings): string {
  const withinBudget = (text: string): boolean => text.length <= MAX_CONTEXT_LENGTH;
  const { instructions, isUnresolved, isMisassigned } = findings;
  const assignment = isMisassigned ? undefined : assignmentOf(briefing);

  const isHuge = Buffer.byteLength(instructions ?? '') > MAX_INSTRUCTIONS_BYTES;
  const whole = compose(briefing, findings, assignment);
  if (!isHuge && withinBudget(whole)) return whole;

  const limit = isHuge ? '32 KiB' : '9,000 characters';
  const tooLong = `The servers' instructions take more than ${limit}.`;
  const gap = instructions === undefined ? findings.gap : tooLong;
  const general = compose(briefing, { gap, isUnresolved }, assignment);
  if (withinBudget(general)) return general;

  const omitted =
    'Your assignment is too long to repeat here. Recover the original --project and --project-set from your dispatch instructions.';
  return compose(briefing, { gap, isUnresolved: true }, omitted);
}

function compose(
  { client, launcher }: Briefing,
  { instructions, gap, starting = [], isUnresolved }: Findings,
  assignment: string | undefined,
): string {
  const parts = [
    instructions ?? `=== PLAYBOOK ===\n${playbook(launcher)}`,
    assignment,
    gap &&
      `COVERAGE GAP: ${gap.slice(0, MAX_GAP_LENGTH)}\nSo this is only the general playbook. Run \`perch instructions\`, and resolve what it reports, before you use a tool.`,
    starting.length > 0 &&
      `COVERAGE GAP: Still starting: ${starting.join(', ')}. Run \`perch inspect SERVER\` for the instructions of one.`,
    isUnresolved &&
      `COVERAGE GAP: Project selection is unresolved. Do not assume your parent's checkout. Before any tool that works on a checkout, run one of these with what your dispatch instructions name, or ask for it:\n${assignmentCommands(client)}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

function assignmentOf({ projects, projectSet }: Briefing): string | undefined {
  const args = [
    ...(projectSet === undefined ? [] : ['--project-set', projectSet]),
    ...projects.flatMap((project) => ['--project', project]),
  ];
  if (args.length === 0) return undefined;
  return `Your assignment, as arguments to add to every \`perch instructions\`, \`inspect\` and \`run\`: ${JSON.stringify(args)}`;
}
