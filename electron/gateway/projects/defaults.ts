import { parseLayer } from '../../core/config/parse';
import { findProjectFile, isTrusted } from '../../core/config/project';
import { PROJECT_KEYS, type Settings } from '../../core/config/schema';
import type { Paths } from '../../core/paths';
import type { Checkout } from './assignment';

export interface Defaults {
  selection?: Settings['selection'];
  notice?: string;
}

/** The servers that a checkout's own .perch/config.toml asks for. */
export function projectDefaults(paths: Paths, { path, workingDirectory }: Checkout): Defaults {
  const project = findProjectFile(paths, workingDirectory ?? path);
  if (!project) return {};
  if (project.fault) return { notice: project.fault };

  if (!isTrusted(paths, project)) {
    return {
      notice: `${project.file} is ignored until the user approves it with \`perch config trust\` in that project.`,
    };
  }
  const { selection } = parseLayer(project.file, project.content, PROJECT_KEYS);
  return { selection: selection as Settings['selection'] };
}
