// Plans Perch's entry in a client's file.
import type { LaunchOptions } from '../../preload/contract/clients';
import { PerchError } from '../../preload/contract/errors';
import { loadSettings } from '../core/config/load';
import { redact } from '../providers/redact';
import { planApproval, sendStatusOf } from './approval';
import { takeBack, wholeRemoval } from './disconnect';
import type { SetupDraft } from './draft';
import { isTable, sameData, type Table } from './editor/data';
import type { Edit } from './editor/edit';
import type { FileEdit, WaysBack } from './editor/plan';
import { approvesEveryTool, programOf, urlOf } from './entries';
import { entryEdits } from './entry-edits';
import { assertName, entryFields, holdsToken, leavesOf, TOKEN_VARIABLE } from './launch';
import { assertMergeable } from './merging';
import { leadsToPerch } from './ownership';
import { assertDirectory, fileOf, modeOf, type Place, type Slot, slotIn } from './place';
import type { LinkRecord } from './records';
import { shadowWarnings } from './shadows';
import type { Fields } from './table/client';

/** What was done for a link, to be told to the user. */
export interface Written {
  place: Place;
  file: string;
  fields: Fields;
  options: LaunchOptions;
  hasWorkbench: boolean;
  /** Undefined where no rule about `send` was written. */
  isSendApproved?: boolean;
}

export function connect(draft: SetupDraft, place: Place, options: LaunchOptions): Written {
  const { paths, planner, records } = draft;
  const { client, link } = place;
  assertName(place);
  assertDirectory(link);

  const file = fileOf(place);
  const fields = entryFields(paths, { place, file, options }, draft.options.token);
  const url = urlOf(fields);
  const send = sendStatusOf(paths, place, options);
  assertMergeable(draft, place, url !== undefined);

  // A client can come to read another file, as Windsurf did when it was renamed.
  const moved = records.find(link);
  if (moved && moved.file !== file) takeBack(draft, place, moved);

  const record = records.find(link);
  const slot = slotIn(planner, place, file);
  const isOwn = leadsToPerch(paths, slot.entry, record);
  const wasTakenOver = isOwn ? record?.wasTakenOver : isAnotherServer(slot.entry);
  if (wasTakenOver && !isOwn) assertReplaceable(slot);
  if (wasTakenOver && url !== undefined) throw nameTaken(slot, "another program's server");

  const back = planner.edit({
    file,
    format: client.format,
    edits: entryEdits(slot, fields, client.initialFields),
    mode: modeOf(place),
  });
  const removal = isOwn ? ownRemoval(place, slot, back, record) : firstRemoval(place, slot, back);
  const approval = planApproval(draft, place, send, { file, record, isOwn });
  records.put({ link, options, file, url, removal, wasTakenOver, approval });

  if (url !== undefined) serveHttp(draft, place, file);
  if (wasTakenOver && !isOwn) {
    draft.warnings.add(`${file} has another server named ${link.name}, which this replaces.`);
  }
  advise(draft, place, slot);
  draft.own([client.initialFields, leavesOf(fields).filter((leaf) => !holdsToken(place, leaf))]);
  return {
    place,
    file,
    fields,
    options,
    hasWorkbench: send !== 'off',
    isSendApproved: approval?.isApproved,
  };
}

function isAnotherServer(entry: Table | undefined): boolean {
  return urlOf(entry) !== undefined || programOf(entry) !== undefined;
}

function nameTaken({ file, path }: Slot, other: string): PerchError {
  return new PerchError(
    'name_taken',
    `"${path.at(-1)}" in ${file} is the name of ${other}. Choose another with --name, or remove that one. No file was changed.`,
  );
}

function assertReplaceable(slot: Slot): void {
  const { entry = {} } = slot;
  if (urlOf(entry) !== undefined) throw nameTaken(slot, 'a remote server');
  // Every tool of the gateway would inherit that.
  if (approvesEveryTool(entry))
    throw nameTaken(slot, 'a server whose tools all run without asking');
}

/** For an entry that was missing, or was not Perch's. */
function firstRemoval(place: Place, slot: Slot, { inverse }: WaysBack): FileEdit[] {
  // What was replaced is kept for good, which a secret must not be. The backup has it for a while.
  const replaced = inverse
    .flatMap(({ edits }) => edits)
    .flatMap((edit) => ('value' in edit ? edit.value : []));
  const words = replaced.map((each) => (isTable(each) ? JSON.stringify(each) : each)).join(' ');
  return redact(words, {}) === words ? inverse : [wholeRemoval(place, slot)];
}

/** For an entry that already led to Perch. */
function ownRemoval(place: Place, slot: Slot, back: WaysBack, record?: LinkRecord): FileEdit[] {
  if (!record) return [wholeRemoval(place, slot)];
  if (!record.wasTakenOver) return record.removal;

  const isKnown = (edit: FileEdit): boolean => record.removal.some((each) => sameData(each, edit));
  return [...back.removal.filter((edit) => !isKnown(edit)), ...record.removal];
}

function serveHttp(draft: SetupDraft, { link, label }: Place, file: string): void {
  const { paths, planner } = draft;
  if (!loadSettings(paths).settings.gateway.persistent_token) {
    throw new PerchError(
      'unsupported_transport',
      'With gateway.persistent_token = false, a written token would last only until Perch restarts. Use the bridge transport.',
    );
  }
  const switchOn: Edit = { kind: 'set', path: ['gateway', 'http'], value: true };
  planner.edit({ file: paths.config, format: 'toml', edits: [switchOn] });

  draft.nextSteps.add('Over http, Perch must be running before the client starts.');
  if (link.directory === undefined) {
    draft.warnings.add(`${file} will hold the gateway's token. Do not share or commit it.`);
  } else {
    draft.nextSteps.add(
      `Start ${label} with ${TOKEN_VARIABLE} set to the output of \`perch token show\`.`,
    );
  }
}

function advise(draft: SetupDraft, place: Place, slot: Slot): void {
  const { client, link } = place;
  const { cwd } = draft.options;
  draft.nextSteps.add(client.restart);

  if (link.directory !== undefined) {
    if (client.projectTrust) draft.nextSteps.add(client.projectTrust);
  } else if (cwd !== undefined) {
    for (const each of shadowWarnings(draft.planner, place, slot, cwd)) draft.warnings.add(each);
  }
}
