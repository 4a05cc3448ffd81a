import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { PerchError } from '../../../preload/contract/errors';
import { readIfPresent } from '../files';
import { expandHome, type Paths } from '../paths';
import { parseAssignment, variableLayers } from './assignments';
import { assertChosenFileExists } from './chosen-file';
import { assertFits, type Layer, merge, parseExport, parseLayer, toSettings } from './parse';
import { findProjectFile, isTrusted } from './project';
import { PROJECT_KEYS, type Settings, settingsSchema } from './schema';
import type { Sources } from './sources';

export interface Loaded {
  settings: Settings;
  /** Only what the sources set. */
  explicit: Layer;
  warnings: string[];
}

interface Found {
  layers: Layer[];
  warnings: string[];
}

export function defaultSettings(): Settings {
  return z.parse(settingsSchema, {});
}

/**
 * Weakest first: default assignments, the global file, the project file of `directory` if that is
 * trusted, variables, and overriding assignments.
 */
export function loadSettings(paths: Paths, directory?: string, sources: Sources = {}): Loaded {
  const { defaults = [], env = {}, overrides = [] } = sources;
  const files = readChosen(directory, sources) ?? discover(paths, directory, sources);
  const explicit = [
    ...defaults.map((assignment) => parseAssignment('--default-config', assignment)),
    ...files.layers,
    ...variableLayers(env),
    ...overrides.map((assignment) => parseAssignment('-c', assignment)),
  ].reduce(merge, {});

  const settings = toSettings(explicit, () => 'The settings, once merged');
  return { settings, explicit, warnings: files.warnings };
}

export function readGlobalFile(paths: Paths): string {
  assertChosenFileExists(paths);
  return readSettings(paths.config) ?? '';
}

/** A file that is too large is refused unread. */
function readSettings(file: string): string | undefined {
  assertFits(file, statSync(file, { throwIfNoEntry: false })?.size ?? 0);
  return readIfPresent(file);
}

function readChosen(directory = '.', { file, variable }: Sources): Found | undefined {
  if (variable) return { layers: [parseExport(variable.name, variable.content)], warnings: [] };
  if (file === undefined) return undefined;

  const path = resolve(directory, expandHome(file));
  const content = readSettings(path);
  if (content === undefined) {
    throw new PerchError('invalid_config', `${path} does not exist. Check --config-file.`);
  }
  return { layers: [parseExport(path, content)], warnings: [] };
}

function discover(paths: Paths, directory: string | undefined, sources: Sources): Found {
  const layers: Layer[] = [];
  const warnings: string[] = [];
  if (!sources.skipsGlobal) {
    layers.push(parseLayer(paths.config, readGlobalFile(paths)));
  }

  const isWanted = directory !== undefined && !sources.skipsProject;
  const project = isWanted ? findProjectFile(paths, directory) : undefined;
  if (project?.fault) {
    warnings.push(project.fault);
  } else if (project && isTrusted(paths, project)) {
    layers.push(parseLayer(project.file, project.content, PROJECT_KEYS));
  } else if (project) {
    warnings.push(
      `${project.file} is ignored until you approve it. Read it, then run \`perch config trust\` in that project.`,
    );
  }
  return { layers, warnings };
}
