import * as z from 'zod/mini';
import { ANYONE, hostName, noInput, noOutput, OWNER, PEOPLE, text } from './define';
import { PROVIDERS } from './providers';

/** Linux starts no program that has a longer argument, counting the zero byte that ends it. */
const MAX_ARGUMENTS_BYTES = 128 * 1024;

const fitsCommandLine = z.refine<string[]>(
  (args) => new TextEncoder().encode(args.join(' ')).length < MAX_ARGUMENTS_BYTES,
  'together they must be under 128 KiB. Give a long text as the prompt, or in a file',
);

export const provider = z.enum(PROVIDERS);

/** Chosen per launch, and kept when the session is resumed. */
export const launchOptions = z.object({
  model: z.optional(text),
  permissionMode: z.optional(text),
  args: z.optional(z.array(z.string()).check(fitsCommandLine)),
});

const preset = z.object({ name: text, provider, options: launchOptions });

const agentChoice = z.object({
  provider,
  /** Null when the program is in none of the `searched` folders. */
  path: z.nullable(z.string()),
  searched: z.array(z.string()),
  permissionModes: z.array(z.string()),
});

export type LaunchOptions = z.infer<typeof launchOptions>;
export type Preset = z.infer<typeof preset>;
export type AgentChoice = z.infer<typeof agentChoice>;

export const launchCalls = {
  /** The enabled agents, for a launch form. */
  'launch.agents': {
    access: ANYONE,
    input: z.object({ host: hostName }),
    output: z.array(agentChoice),
  },
  /** Directories that complete a partly typed path, which may begin with `~`. */
  'launch.completeDirectory': {
    access: PEOPLE,
    input: z.object({ host: hostName, prefix: z.string() }),
    output: z.array(z.string()),
  },
  'launch.presets': { access: PEOPLE, input: noInput, output: z.array(preset) },
  'launch.savePreset': {
    access: OWNER,
    input: z.extend(preset, { host: hostName }),
    output: noOutput,
  },
  'launch.removePreset': { access: OWNER, input: z.object({ name: text }), output: noOutput },
  /** Makes an agent run from the given program, for one that is not on the PATH. */
  'launch.locate': { access: OWNER, input: z.object({ provider, path: text }), output: noOutput },
};
