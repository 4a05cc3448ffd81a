import * as z from 'zod/mini';
import { ANYONE, byId, noOutput, OWNER, PEOPLE, routedId, text } from './define';

const MAX_MESSAGE_LENGTH = 60_000;

const message = z.string().check(z.maxLength(MAX_MESSAGE_LENGTH));

const changedFile = z.object({
  /** From the top of the checkout, with forward slashes. */
  path: z.string(),
  /** Where a renamed file was. */
  from: z.nullable(z.string()),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** Only text has lines. A `repository` is a submodule, or a clone inside the checkout. */
  kind: z.enum(['text', 'binary', 'huge', 'repository']),
  added: z.number(),
  removed: z.number(),
  /** Null for a deleted file. */
  bytes: z.nullable(z.number()),
  /** Differs once the file's patch may. */
  stamp: z.string(),
});

const changes = z.object({
  root: z.string(),
  /** Null when HEAD is detached. */
  branch: z.nullable(z.string()),
  /** What the work is held against: a branch, or `HEAD` where there is no other. */
  base: z.string(),
  /** Where the work left the base. */
  commit: z.string(),
  files: z.array(changedFile),
  /** How many more files changed than a list may hold. */
  omitted: z.number(),
});

/** Work that has not landed. Each list is cut short, and its count is not. */
export const pending = z.object({
  branch: z.nullable(z.string()),
  base: z.string(),
  uncommitted: z.object({ count: z.number(), some: z.array(z.string()) }),
  /** The subjects of commits that the base lacks, newest first. */
  unmerged: z.object({ count: z.number(), some: z.array(z.string()) }),
});

export type ChangedFile = z.infer<typeof changedFile>;
export type Changes = z.infer<typeof changes>;
export type Pending = z.infer<typeof pending>;

const comparison = z.object({ id: routedId, base: z.optional(text) });

/** What has changed in the checkout that a session runs in. `base` overrides the session's own. */
export const changeCalls = {
  'changes.list': { access: ANYONE, input: comparison, output: changes },
  /** In git's format: every file, or those at or under `paths`. */
  'changes.patch': {
    access: ANYONE,
    input: z.extend(comparison, { paths: z.optional(z.array(text)) }),
    output: z.object({ patch: z.string() }),
  },
  /** A patch for each of several files. A file that was moved is named by both of its paths. */
  'changes.filePatches': {
    access: ANYONE,
    input: z.extend(comparison, { files: z.array(z.array(text).check(z.minLength(1))) }),
    output: z.object({ patches: z.array(z.string()) }),
  },
  /**
   * Answers with a new mark once a file or commit may have changed since `mark`, and with the same
   * one after a quiet while. The checkout is watched for as long as someone keeps asking.
   */
  'changes.wait': {
    access: PEOPLE,
    input: z.object({ id: routedId, mark: z.optional(text) }),
    output: z.object({ mark: z.string() }),
    isEndless: true,
  },
  'changes.open': {
    isLocal: true,
    access: OWNER,
    input: z.object({ id: routedId, path: text, line: z.optional(z.int().check(z.minimum(1))) }),
    output: noOutput,
  },
  'changes.pending': { access: PEOPLE, input: byId, output: pending },
  /** Commits everything, new files included. */
  'changes.commit': {
    access: PEOPLE,
    input: z.object({ id: routedId, message }),
    output: z.object({ commit: z.string() }),
  },
  /** Fails with `conflict`, having changed nothing, if the two do not merge cleanly. */
  'changes.merge': {
    access: PEOPLE,
    input: byId,
    output: z.object({ base: z.string(), commit: z.string() }),
  },
  /** Pushes the branch, and opens a pull request unless it has one. With no title, commits fill it. */
  'changes.pullRequest': {
    access: PEOPLE,
    input: z.object({
      id: routedId,
      title: z.optional(message),
      body: z.optional(message),
      draft: z.optional(z.boolean()),
    }),
    output: z.object({ url: z.string(), isNew: z.boolean() }),
  },
};
