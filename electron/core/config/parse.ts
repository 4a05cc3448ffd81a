import { parse, TomlError } from 'smol-toml';
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import { PerchError } from '../../../preload/contract/errors';
import { isTable } from '../../clients/editor/data';
import { SHORTHANDS } from '../../workbench/settings';
import { lineOfKey } from './key-lines';
import { type Settings, settingsSchema } from './schema';

const MAX_SETTINGS_BYTES = 1024 * 1024;

/** What one source sets, and nothing else. A null clears what the sources under it set. */
export type Layer = Record<string, unknown>;

/** Names the place where a key was set, for an error. */
type Locate = (key: PropertyKey[]) => string;

/** Checks one file against the schema, and returns only what it sets. */
export function parseLayer(file: string, content: string, allowedKeys?: readonly string[]): Layer {
  assertFits(file, Buffer.byteLength(content));
  const source = content.replace(/^\uFEFF/, '');
  const layer = parseToml(file, source);
  const locate: Locate = (key) => `${file}, line ${lineOfKey(source, key)}`;

  const barred = Object.keys(layer).find((key) => allowedKeys && !allowedKeys.includes(key));
  if (barred) throw fault(locate, [barred], `a project can set only ${allowedKeys?.join(', ')}`);

  const expanded = expandShorthands(layer);
  toSettings(expanded, locate);
  return expanded;
}

/** The same for text that `perch config resolve` printed, which may also be JSON. */
export function parseExport(name: string, content: string): Layer {
  if (!content.trimStart().startsWith('{')) return parseLayer(name, content);

  assertFits(name, Buffer.byteLength(content));
  let layer: Layer;
  try {
    layer = JSON.parse(content.trimStart());
  } catch {
    throw new PerchError('invalid_config', `${name} begins like JSON, but is not valid JSON.`);
  }
  return checkLayer(layer, () => name);
}

/** Checks the keys that a layer sets. What it leaves out may yet come from another layer. */
export function checkLayer(layer: Layer, locate: Locate): Layer {
  const expanded = expandShorthands(layer);
  const issue = validate(expanded).error?.issues.find((each) => !isAboutAbsence(each));
  if (issue) throw faultOf(issue, locate);
  return expanded;
}

/** Whether a layer has something else where the schema wants a string. */
export function lacksString(layer: Layer): boolean {
  const issues = validate(layer).error?.issues ?? [];
  return issues.some(
    (issue) =>
      issue.code === 'invalid_type' && issue.expected === 'string' && !isAboutAbsence(issue),
  );
}

export function toSettings(layer: Layer, locate: Locate): Settings {
  const result = validate(layer);
  if (result.success) return result.data;
  throw faultOf(result.error.issues[0] as z.core.$ZodIssue, locate);
}

/** Tables merge by key; any other value, an array included, replaces what is under it. */
export function merge(under: Layer, over: Layer): Layer {
  const merged = new Map(Object.entries(under));
  for (const [key, value] of Object.entries(over)) {
    const below = merged.get(key);
    if (value === null) merged.delete(key);
    else merged.set(key, isTable(value) ? merge(isTable(below) ? below : {}, value) : value);
  }
  return Object.fromEntries(merged);
}

export function assertFits(name: string, bytes: number): void {
  if (bytes > MAX_SETTINGS_BYTES) {
    throw new PerchError('invalid_config', `${name} cannot be larger than 1 MiB.`);
  }
}

function expandShorthands(layer: Layer): Layer {
  const expanded = { ...layer };
  for (const [key, inner] of Object.entries(SHORTHANDS)) {
    if (typeof layer[key] === 'string') expanded[key] = { [inner]: layer[key] };
  }
  return expanded;
}

function validate(layer: Layer): z.core.util.SafeParseResult<Settings> {
  return z.safeParse(settingsSchema, layer, { error: en().localeError, reportInput: true });
}

function isAboutAbsence(issue: z.core.$ZodIssue): boolean {
  return issue.code === 'custom' || issue.input === undefined || issue.input === null;
}

function parseToml(file: string, source: string): Layer {
  try {
    return parse(source);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const [reason = ''] = error.message.split('\n');
    throw new PerchError('invalid_config', `${file}, line ${error.line}: ${reason}`);
  }
}

function faultOf(issue: z.core.$ZodIssue, locate: Locate): PerchError {
  if (issue.code !== 'unrecognized_keys') return fault(locate, issue.path, issue.message);
  return fault(locate, [...issue.path, ...issue.keys.slice(0, 1)], 'no such setting');
}

function fault(locate: Locate, key: PropertyKey[], reason: string): PerchError {
  return new PerchError('invalid_config', `${locate(key)}: ${key.join('.')}: ${reason}`);
}
