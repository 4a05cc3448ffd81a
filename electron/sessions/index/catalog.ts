import { createHash } from 'node:crypto';
import { dirname, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LastTurn, TranscriptSummary } from '../../providers/transcript';
import type { TranscriptFormat } from '../../providers/transcript-format';
import { TRANSCRIPT_FORMATS } from '../../providers/transcript-formats';
import type { TranscriptFile } from './file-store';
import { addTo } from './groups';
import type { IndexChange } from './messages';

export interface Row {
  summary: TranscriptSummary;
  file: TranscriptFile;
}

/** The first `bytes` of a file, which a conversation shows from `position` on. */
export interface Segment {
  file: TranscriptFile;
  position: number;
  bytes: number;
}

/** The files that claim one id, and the rows that were last made of them. */
interface Namesakes {
  files: Set<TranscriptFile>;
  rows: Row[];
}

export function formatOf(file: TranscriptFile): TranscriptFormat {
  return TRANSCRIPT_FORMATS[file.root.provider];
}

/** Decides which files are sessions, and what each is called. */
export class Catalog {
  readonly rows = new Map<string, Row>();
  private readonly byAgentId = new Map<string, Namesakes>();
  private readonly places = new Map<TranscriptFile, Namesakes>();
  private readonly byKey = new Map<string, TranscriptFile[]>();
  /** Files that begin in another, whose rows can change when that one comes or goes. */
  private readonly continuations = new Set<TranscriptFile>();
  private readonly stale = new Set<Namesakes>();
  private haveFilesChanged = false;

  update(file: TranscriptFile): void {
    const agentId = agentIdOf(file);
    const namesakes = this.byAgentId.get(agentId) ?? { files: new Set(), rows: [] };
    if (this.places.get(file) !== namesakes) {
      this.remove(file);
      this.byAgentId.set(agentId, namesakes);
      this.places.set(file, namesakes);
      namesakes.files.add(file);
      addTo(this.byKey, formatOf(file).keyOf(file.path), file);
    }
    if (file.digest.origin.base) this.continuations.add(file);
    this.stale.add(namesakes);
  }

  remove(file: TranscriptFile): void {
    this.haveFilesChanged = true;
    const namesakes = this.places.get(file);
    if (!namesakes) return;

    namesakes.files.delete(file);
    this.places.delete(file);
    this.continuations.delete(file);
    this.stale.add(namesakes);

    const key = formatOf(file).keyOf(file.path);
    this.byKey.set(key, this.byKey.get(key)?.filter((other) => other !== file) ?? []);
  }

  /** Brings the rows up to date, and tells which have changed since the last call. */
  refresh(): IndexChange {
    if (this.haveFilesChanged) {
      for (const file of this.continuations) this.update(file);
    }
    this.haveFilesChanged = false;

    const change: IndexChange = { changed: [], removed: [] };
    for (const namesakes of this.stale) {
      const rows = this.makeRows([...namesakes.files]);
      for (const { summary } of namesakes.rows) {
        if (rows.some((row) => row.summary.id === summary.id)) continue;
        this.rows.delete(summary.id);
        change.removed.push(summary.id);
      }
      for (const row of rows) {
        const previous = this.rows.get(row.summary.id);
        const isSame =
          previous?.file === row.file && isDeepStrictEqual(previous.summary, row.summary);
        if (!isSame) change.changed.push(row.summary);
        this.rows.set(row.summary.id, row);
      }
      namesakes.rows = rows;
    }
    this.stale.clear();
    return change;
  }

  /** The parts of files that make up a conversation, in order. */
  segmentsOf(file: TranscriptFile): Segment[] {
    const segments = [{ file, position: 0, bytes: file.digest.end }];
    for (let { base } = file.digest.origin; base;) {
      const earlier = this.byKey.get(base.key)?.[0];
      if (!earlier || segments.some((segment) => segment.file === earlier)) break;

      segments.unshift({
        file: earlier,
        position: 0,
        bytes: Math.min(base.bytes, earlier.digest.end),
      });
      base = earlier.digest.origin.base;
    }

    let position = 0;
    for (const segment of segments) {
      segment.position = position;
      position += segment.bytes;
    }
    return segments;
  }

  /** The session that a file is part of: its own, the one that superseded it, or its parent's. */
  ownerOf(file: TranscriptFile): Row | undefined {
    const lineage = new Set([file]);
    for (const part of lineage) {
      const parent = this.parentOf(part);
      if (parent) lineage.add(parent);
      if (part.digest.origin.isChild) continue;

      const rows = this.places.get(part)?.rows ?? [];
      return rows.find((row) => row.file.digest.inode === part.digest.inode) ?? rows[0];
    }
    return undefined;
  }

  /** By session, all of the files that are part of it. */
  filesByOwner(): Map<string, TranscriptFile[]> {
    const owned = new Map<string, TranscriptFile[]>();
    for (const file of this.places.keys()) {
      const id = this.ownerOf(file)?.summary.id;
      if (id) addTo(owned, id, file);
    }
    return owned;
  }

  /** Whether two sessions have this one's id in the agent. */
  hasNamesake({ file }: Row): boolean {
    return (this.places.get(file)?.rows.length ?? 0) > 1;
  }

  private parentOf({ path, digest }: TranscriptFile): TranscriptFile | undefined {
    const namesakes = [...(this.byAgentId.get(digest.origin.parentId ?? '')?.files ?? [])];
    return namesakes.find((file) => path.startsWith(dirname(file.path) + sep)) ?? namesakes[0];
  }

  private makeRows(files: TranscriptFile[]): Row[] {
    const sessions = files.filter(isSession).sort(oldestFirst);
    // A folder that is a link to another shows the same files twice.
    const distinct = sessions.filter((file, at) =>
      formatOf(file).laterFileSupersedes
        ? at === sessions.length - 1
        : at === sessions.findIndex((other) => other.digest.inode === file.digest.inode),
    );
    return distinct
      .filter((file) => !file.digest.latest.isImport)
      .map((file, at) => ({ file, summary: this.summarize(file, at > 0) }));
  }

  private summarize(file: TranscriptFile, isIdTaken: boolean): TranscriptSummary {
    const { origin, latest, modifiedAt, end } = file.digest;
    const agentId = agentIdOf(file);
    const createdAt = createdAtOf(file);
    const activeAt = latest.activeAt ?? (latest.turn ? Math.floor(modifiedAt) : createdAt);
    const updatedAt = Math.max(createdAt, activeAt, latest.closedAt ?? 0);
    return {
      id: isIdTaken ? `${agentId}~${shortHash(file.path)}` : agentId,
      agentId,
      provider: file.root.provider,
      file: file.path,
      cwd: latest.cwd ?? origin.cwd ?? '',
      branch: latest.branch ?? null,
      firstPrompt: (origin.base ? this.inheritedPrompt(file) : origin.firstPrompt) ?? null,
      customTitle: latest.customTitle ?? null,
      lastTurn: lastTurnOf(file, updatedAt),
      resumable: origin.resumable ?? true,
      archived: file.root.archived ?? false,
      createdAt,
      updatedAt,
      bytes: end,
    };
  }

  /** A rewound thread keeps its first prompt. A fork has its own, once something is typed in it. */
  private inheritedPrompt(file: TranscriptFile): string | undefined {
    const prompted = this.segmentsOf(file).filter(
      ({ file, bytes }) => (file.digest.origin.firstPromptEnd ?? Infinity) <= bytes,
    );
    const own = prompted.find((segment) => agentIdOf(segment.file) === agentIdOf(file));
    return (own ?? prompted[0])?.file.digest.origin.firstPrompt;
  }
}

function agentIdOf(file: TranscriptFile): string {
  return file.digest.origin.agentId ?? formatOf(file).keyOf(file.path);
}

function isSession({ digest: { origin, latest } }: TranscriptFile): boolean {
  return !origin.isChild && (origin.cwd ?? latest.cwd) !== undefined;
}

function createdAtOf({ digest }: TranscriptFile): number {
  return digest.origin.createdAt ?? Math.floor(digest.modifiedAt);
}

/** A fork can copy even the time of its original's first record. */
export function oldestFirst(a: TranscriptFile, b: TranscriptFile): number {
  const byTime = createdAtOf(a) - createdAtOf(b) || a.digest.bornAt - b.digest.bornAt;
  return byTime || (a.path < b.path ? -1 : 1);
}

function lastTurnOf({ digest: { latest } }: TranscriptFile, updatedAt: number): LastTurn {
  const { turn, closedAt = 0 } = latest;
  // Nothing has been asked yet, so there is neither work nor a result to tell of.
  if (!turn) return { state: 'interrupted', detail: null, at: updatedAt };
  if (turn.state === 'working' && closedAt > turn.at) {
    return { state: 'finished', detail: null, at: closedAt };
  }
  return { ...turn, at: turn.at || updatedAt };
}

function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 6);
}
