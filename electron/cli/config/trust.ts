import { resolve } from 'node:path';
import { PerchError } from '../../../preload/contract/errors';
import { withLastConfigFile } from '../../core/config/chosen-file';
import { loadSettings } from '../../core/config/load';
import { parseLayer } from '../../core/config/parse';
import { findProjectFile, trust } from '../../core/config/project';
import { PROJECT_KEYS } from '../../core/config/schema';
import { type Paths, perchPaths } from '../../core/paths';
import { ownRole } from '../core';
import { print } from '../output';

/** Settings can widen the sandbox, so an agent must not put any into effect by itself. */
export function mayApprove(paths: Paths): boolean {
  if (ownRole() === 'owner') return true;
  return loadSettings(withLastConfigFile(paths)).settings.agents_control_perch;
}

export function trustProject(directory: string): void {
  const paths = perchPaths();
  if (!mayApprove(paths)) {
    throw new PerchError(
      'forbidden',
      'An agent cannot approve a project. Run this in your own terminal.',
    );
  }
  const project = findProjectFile(paths, directory);
  if (!project) {
    throw new PerchError(
      'no_project',
      `There is no .perch/config.toml in or above ${resolve(directory)}.`,
    );
  }
  if (project.fault) throw new PerchError('invalid_config', project.fault);
  parseLayer(project.file, project.content, PROJECT_KEYS);
  trust(paths, project);
  print(`Trusted ${project.file} as it is now. A change to it will need approving again.`);
}
