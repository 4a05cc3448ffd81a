// Codex merges a project's entry into the user's, and loads no settings at all unless the result has
// exactly one of a command and a URL. So a change to one file can break it in another's project.
import { hasCode, PerchError } from '../../preload/contract/errors';
import type { SetupDraft } from './draft';
import { programOf, urlOf } from './entries';
import { type Place, type Slot, slotIn } from './place';
import { projectSlots } from './shadows';

/** An entry must be of the same kind as any that it could be merged with. */
export function assertMergeable(draft: SetupDraft, place: Place, isRemote: boolean): void {
  const { client, link, label } = place;
  const ownFile = link.directory
    ? client.projectFile?.(link.directory)
    : client.userFile(place.env);
  const clash = mergedSlots(draft, place)
    .flat()
    .find(({ file, entry }) => file !== ownFile && (isRemote ? programOf(entry) : urlOf(entry)));
  if (!clash) return;
  throw new PerchError(
    'entry_clash',
    `${clash.file} has a ${isRemote ? 'local' : 'remote'} server named ${link.name}. ${label} would merge the two and fail to start. Choose another name with --name, or remove that one.`,
  );
}

/** For after a removal: no project may be left adjusting an entry that is not there. */
export function assertNoneStranded(draft: SetupDraft, place: Place): void {
  const isWhole = ({ entry }: Slot): boolean => Boolean(programOf(entry) ?? urlOf(entry));
  const stranded = mergedSlots(draft, place)
    .filter((slots) => !slots.some(isWhole))
    .flat()
    .find(({ entry }) => entry !== undefined);
  if (!stranded) return;
  throw new PerchError(
    'entry_clash',
    `${stranded.file} adjusts the server ${place.link.name} without saying how to start it, so ${place.label} would fail to start there. Remove "${stranded.path.join('.')}" from that file first. No file was changed.`,
  );
}

/** What the client merges in each known project that a link applies to. */
function mergedSlots({ planner, records, options }: SetupDraft, place: Place): Slot[][] {
  const { client, link, env } = place;
  if (!client.mergesEntries || link.mode !== 'mcp') return [];

  const user = slotIn(planner, place, client.userFile(env));
  const slotsIn = (directory: string): Slot[] => [
    user,
    ...projectSlots(planner, place, user, directory),
  ];
  if (link.directory !== undefined) return [slotsIn(link.directory)];

  const connected = records.all.flatMap((each) =>
    each.link.client === link.client ? (each.link.directory ?? []) : [],
  );
  const trusted = client.trustedProjects?.(user.data) ?? [];
  return [options.cwd ?? [], connected, trusted]
    .flat()
    .map((directory) => ifReadable(() => slotsIn(directory)));
}

/** A project whose file is broken already cannot be made worse. */
function ifReadable(read: () => Slot[]): Slot[] {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'unreadable_file')) return [];
    throw error;
  }
}
