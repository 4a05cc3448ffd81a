// A project's entry wins over the user's entry of the same name.
import { valueAt } from './editor/data';
import { realTarget } from './editor/disk';
import type { Planner } from './editor/plan';
import { type Place, type Slot, slotIn } from './place';

/** Warnings about what would hide the user's entry in `cwd`. */
export function shadowWarnings(planner: Planner, place: Place, user: Slot, cwd: string): string[] {
  const { client, link, label } = place;
  const warnings: string[] = [];

  const [nearest] = projectSlots(planner, place, user, cwd);
  if (nearest) {
    warnings.push(
      `${nearest.file} also has a server named ${link.name}, which ${label} may use instead. Remove that entry, or update it with --directory.`,
    );
  }
  const privatePath = client.privateServersPath?.(cwd);
  if (privatePath && valueAt(user.data, [...privatePath, link.name]) !== undefined) {
    warnings.push(
      `${user.file} also has a server named ${link.name} for ${cwd} alone, which ${label} will use there instead.`,
    );
  }
  return warnings;
}

/** The project entries of the link's name that the client would find from a directory. */
export function projectSlots(
  planner: Planner,
  place: Place,
  user: Slot,
  directory: string,
): Slot[] {
  const { projectFilesFrom, projectFile } = place.client;
  const files = projectFilesFrom?.(directory, user.data) ?? [projectFile?.(directory)];
  return files
    .filter((file): file is string => file !== undefined)
    .filter((file) => realTarget(file) !== realTarget(user.file))
    .map((file) => slotIn(planner, place, file))
    .filter(({ entry }) => entry !== undefined);
}
