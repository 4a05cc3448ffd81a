import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { expandHome, isWithin } from '../../core/paths';
import type { Setup } from '../setup';
import { codexGrants } from './codex';
import { type Access, type Grants, optional, type Rule, realPath } from './rules';

/** The client's directory, and what the user should know of the policy for it. */
export interface Project {
  path: string;
  warnings: string[];
}

export function profileGrants(
  setup: Setup,
  project: Project,
  codexState: unknown,
): Grants & { isInherited: boolean } {
  const inherited = codexState ? codexGrants(codexState, project.path, setup.env) : undefined;
  if (codexState && !inherited) {
    project.warnings.push("Codex's permissions could not be understood, so the fallback applies.");
  }

  const { profile } = setup.settings.sandbox;
  const ownName = typeof profile === 'object' ? profile.inherit_codex.fallback : profile;
  const own = ownName === 'workspace' ? [optional(project.path, 'write')] : [];

  const rules = (inherited?.rules ?? own).flatMap((rule): Rule[] => {
    const path = realPath(rule.path);
    if (rule.access !== 'write') return [{ ...rule, path }];

    if (path === project.path && holdsHome(path)) project.warnings.push(tooWide(path));
    return holdsHome(path) || leavesProject(rule.path, project) ? [] : [optional(path, 'write')];
  });
  return {
    rules,
    hasNetwork: inherited?.hasNetwork ?? false,
    isInherited: inherited !== undefined,
  };
}

/** The rules of `[sandbox.filesystem]` and `--writable-root`. */
export function exceptionsOf({ settings, launch }: Setup, project: Project): Rule[] {
  const { filesystem } = settings.sandbox;

  function rulesOf(entries: string[], access: Access, onlyIfExists: boolean): Rule[] {
    return entries.flatMap((entry) => {
      const fault = access === 'deny' ? undefined : grantFault(expandHome(entry), access, project);
      if (fault) project.warnings.push(fault);
      const path = realPath(resolve(project.path, expandHome(entry)));
      return fault ? [] : [{ path, access, onlyIfExists }];
    });
  }

  return [
    ...rulesOf(filesystem.read_only, 'read', false),
    ...rulesOf(filesystem.read_only_if_exists, 'read', true),
    ...rulesOf(filesystem.deny, 'deny', false),
    ...rulesOf(filesystem.deny_if_exists, 'deny', true),
    ...rulesOf([...filesystem.read_write, ...launch.writableRoots], 'write', true),
  ];
}

function grantFault(entry: string, access: Access, project: Project): string | undefined {
  const path = resolve(project.path, entry);
  if (leavesProject(path, project)) {
    return `${path} is a link out of the project, so it is ignored. Name its target.`;
  }
  if (access !== 'write') return undefined;
  if (!existsSync(path)) return `${path} does not exist, so it cannot be made writable.`;
  return !isAbsolute(entry) && holdsHome(realPath(path)) ? tooWide(path) : undefined;
}

/** A link in the project may have come with a clone, or from code that ran here before. */
function leavesProject(path: string, project: Project): boolean {
  return isWithin(path, project.path) && !isWithin(realPath(path), project.path);
}

function holdsHome(path: string): boolean {
  return isWithin(realPath(homedir()), path);
}

function tooWide(path: string): string {
  return `${path} holds your home folder, so it stays read-only. Start in a project's folder to write there.`;
}
