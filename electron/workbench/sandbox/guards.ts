import { existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readProjectFile } from '../../core/files';
import { isWithin } from '../../core/paths';
import { repositoryRoot } from '../../gateway/projects/checkout';
import { cacheFolder, scratchRoot } from '../folders';
import type { Setup } from '../setup';
import { CLIENT_SETTINGS } from './client-settings';
import type { Project } from './grants';
import { accessAt, ancestorsOf, combine, optional, type Rule, realPath } from './rules';

/** What is written to these in a project later runs outside the sandbox. */
const PROTECTED_FOLDERS = ['.git', '.agents', '.codex', '.aws', '.claude', '.perch'];

/**
 * What stays read-only in a writable project, unless one of the user's exceptions lifts it. `reserved`
 * names the clients' settings that code must not make either.
 */
export function projectGuards(
  project: Project,
  base: Rule[],
  exceptions: Rule[],
  reserved: string[],
): Rule[] {
  const granted = combine(base, exceptions);
  if (accessAt(granted, project.path) !== 'write') return [];

  const folders = [...PROTECTED_FOLDERS, ...reserved].map((name) => join(project.path, name));
  const ifPresent = [
    ...CLIENT_SETTINGS.map((name) => join(project.path, name)),
    ...submoduleEntrances(repositoryRoot(project.path) ?? project.path),
  ];
  const guards: Rule[] = [
    ...ifPresent.map((path) => optional(realPath(path), 'read')),
    ...folders.map((path): Rule => ({ path: realPath(path), access: 'read' })),
  ];

  const isLifted = (path: string): boolean =>
    exceptions.some((rule) => rule.access === 'write' && rule.path === realPath(path));
  const link = folders.find((path) => isLink(path) && !isLifted(path));
  if (link) {
    guards.push(optional(project.path, 'read'));
    project.warnings.push(
      `${link} is a link, which the sandbox cannot stop code from replacing, so the project is read-only. To accept that risk, list its target under sandbox.filesystem.read_write.`,
    );
  }
  // Through a link, a guard could otherwise make a hidden path readable.
  return guards.filter(({ path }) => accessAt(granted, path) === 'write');
}

/**
 * `git status` goes into each submodule, and runs what the settings behind its .git name. One that
 * is not checked out has no .git to guard, so its empty folder is guarded instead.
 */
function submoduleEntrances(repository: string): string[] {
  const list = join(repository, '.gitmodules');
  const names = readProjectFile(list)?.match(/(?<=^[ \t]*path = ).+/gm) ?? [];
  const entrances = [...new Set(names)]
    .map((name) => join(repository, name.trim().replaceAll('"', '')))
    .filter((folder) => isWithin(dirname(folder), repository) && realPath(folder) === folder)
    .flatMap((folder) => {
      const link = join(folder, '.git');
      return existsSync(link) ? [link, ...submoduleEntrances(folder)] : [folder];
    });
  return [list, ...entrances];
}

/** No setting lifts these: each would let code give itself more at its next start. */
export function withOwnLimits(setup: Setup, project: string, rules: Rule[]): Rule[] {
  const { home, config, coreSocket, installs } = setup.paths;
  const closed = [home, dirname(coreSocket), scratchRoot()].map(realPath);
  const allowed = rules.filter(({ path }) => !closed.some((folder) => isWithin(path, folder)));

  // The settings that apply here may be a parent's, and another project may be writable too.
  const otherSettings = [...ancestorsOf(project), ...allowed.map(({ path }) => path)]
    .map((path) => join(path, '.perch'))
    .filter(existsSync);
  const writableSettings = [config, join(project, '.perch'), ...otherSettings]
    .map(realPath)
    .filter((path) => accessAt(allowed, path) === 'write');
  const readOnly = [realPath(cacheFolder(setup)), ...writableSettings];

  return combine(allowed, [
    ...closed.map((path): Rule => ({ path, access: 'deny' })),
    ...readOnly.map((path): Rule => ({ path, access: 'read' })),
    // An AppImage runs from here, and so does its SQL worker.
    optional(realPath(installs), 'read'),
  ]);
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}
