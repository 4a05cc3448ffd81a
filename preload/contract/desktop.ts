import * as z from 'zod/mini';
import { noInput, noOutput, OWNER, text } from './define';

/** What the tray, a menu or a notification wants the main window to do. */
const request = z.object({
  sessionId: z.optional(text),
  /** An id from the window's command table. */
  command: z.optional(text),
});

const menuSection = z.object({
  label: text,
  items: z.array(z.object({ command: text, label: text, accelerator: z.optional(text) })),
});

/** Why a preference is not in force, or null where it is. */
const problems = z.object({
  shortcut: z.nullable(z.string()),
  startAtLogin: z.nullable(z.string()),
});

export type WindowRequest = z.infer<typeof request>;
export type MenuSection = z.infer<typeof menuSection>;
export type DesktopProblems = z.infer<typeof problems>;

/** Answered by the app alone; a headless core refuses them with `needs_app`. */
export const desktopCalls = {
  'desktop.show': {
    access: OWNER,
    input: z.extend(request, { window: z.enum(['main', 'quick']) }),
    output: noOutput,
  },
  /** The page's first rows are on the screen, so the rest of the app may start. */
  'desktop.painted': { access: OWNER, input: noInput, output: noOutput },
  'desktop.hideQuick': { access: OWNER, input: noInput, output: noOutput },
  /** A request waits to be taken, since the window that it is for may still be loading. */
  'desktop.takeRequest': { access: OWNER, input: noInput, output: z.nullable(request) },
  'desktop.choosePath': {
    access: OWNER,
    input: z.object({ kind: z.enum(['directory', 'file']), title: text }),
    output: z.object({ path: z.nullable(z.string()) }),
  },
  /** Fills the menu bar, where the system has one. */
  'desktop.setMenu': {
    access: OWNER,
    input: z.object({ sections: z.array(menuSection) }),
    output: noOutput,
  },
  'desktop.problems': { access: OWNER, input: noInput, output: problems },
  /** Quits, first saying what keeps running. */
  'desktop.quit': { access: OWNER, input: noInput, output: noOutput },
};

export const desktopEvents = {
  'desktop.requested': { access: OWNER, payload: z.null() },
  'desktop.problemsChanged': { access: OWNER, payload: problems },
};
