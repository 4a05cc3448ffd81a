import { existsSync } from 'node:fs';
import { isWithin } from '../../core/paths';
import { repositoryRoot } from '../../gateway/projects/checkout';
import type { Setup } from '../setup';
import { settingsInUse } from './client-settings';
import { credentialPaths } from './credentials';
import { exceptionsOf, type Project, profileGrants } from './grants';
import { projectGuards, withOwnLimits } from './guards';
import { accessAround, combine, type Grants, optional, type Rule, realPath } from './rules';

/** Everything that a sandbox enforces, whichever system enforces it. */
export interface Policy extends Grants {
  warnings: string[];
}

/** The profile's grants, less credentials, with the user's exceptions and then Perch's own limits. */
export function policyFor(setup: Setup, codexState?: unknown): Policy {
  const { paths, directory, env, loginEnv = {}, settings } = setup;
  const project: Project = { path: realPath(directory), warnings: [] };

  const hidden = [realPath(paths.home), ...credentialPaths([env, loginEnv])];
  const exceptions = exceptionsOf(setup, project);
  const profile = profileGrants(setup, project, codexState);
  const base = withHidden(profile.rules, hidden, exceptions, project.path);

  const isWritingProfile = profile.rules.some(({ access }) => access === 'write');
  // Codex's own commands can make these, so placeholders would only be in the user's way.
  const needsPlaceholders = isWritingProfile && !profile.isInherited;
  const reserved = needsPlaceholders ? settingsInUse({ ...loginEnv, ...env }) : [];
  const guards = isWritingProfile ? projectGuards(project, base, exceptions, reserved) : [];
  const rules = withOwnLimits(setup, project.path, combine(base, guards, exceptions));

  const { network } = settings.sandbox;
  return {
    rules: simplify(rules),
    hasNetwork: network ? network === 'enabled' : profile.hasNetwork,
    warnings: project.warnings,
  };
}

/** For an installer, which runs a package's own code: the network, and only these to write. */
export function installerPolicy(policy: Policy, folders: string[]): Policy {
  const readOnly = policy.rules.map(
    (rule): Rule => (rule.access === 'write' ? { ...rule, access: 'read' } : rule),
  );
  const writable = folders.map((folder): Rule => ({ path: realPath(folder), access: 'write' }));
  return { rules: combine(readOnly, writable), hasNetwork: true, warnings: [] };
}

/**
 * A profile opens nothing that is hidden or that the user denies. The project itself may lie in a
 * hidden folder, as an agent's worktrees do, and then its whole checkout can be read.
 */
function withHidden(
  profile: Rule[],
  hidden: string[],
  exceptions: Rule[],
  project: string,
): Rule[] {
  const around = hidden.filter((path) => path !== project && isWithin(project, path));
  const denied = exceptions.filter(({ access }) => access === 'deny').map(({ path }) => path);
  const root = repositoryRoot(project) ?? project;
  const checkout = around.some((folder) => isWithin(folder, root)) ? project : root;

  function isOpen({ path }: Rule): boolean {
    const closing = [...hidden, ...denied].filter((folder) => isWithin(path, folder));
    return closing.every((folder) => around.includes(folder) && isWithin(path, checkout));
  }

  const readCheckout = around.length > 0 ? [optional(checkout, 'read')] : [];
  return [
    ...hidden.map((path) => optional(path, 'deny')),
    ...[...readCheckout, ...profile].filter(isOpen),
  ];
}

/** Leaves out rules that change nothing. An absent denial stays, since its path may yet appear. */
function simplify(rules: Rule[]): Rule[] {
  const binding = rules.filter(
    ({ path, access, onlyIfExists }) => !onlyIfExists || access === 'deny' || existsSync(path),
  );
  return binding.filter((rule) => rule.access !== accessAround(binding, rule));
}
