import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../preload/contract/sessions';
import { core } from '../core';
import { useSessions } from './sessions';

/** These share one header, and one button in the sidebar. */
export const GATEWAY_SCREENS = { servers: 'Servers', clients: 'Clients', activity: 'Activity' };

export type GatewayScreenName = keyof typeof GATEWAY_SCREENS;
export type ScreenName = 'sessions' | GatewayScreenName | 'usage' | 'settings' | 'setup';
export type OverlayName = 'new' | 'palette' | 'help' | 'answer' | 'remove_worktree' | 'file';

/** A session's main pane goes by the session's id, and a shell's by its terminal's. */
export type PaneId = string;

interface Layout {
  screen: ScreenName;
  overlay: OverlayName | null;
  /** The sessions on show: one, or two side by side. */
  shown: string[];
  /** The index in `shown` of the one that commands act on. */
  side: number;
  maximised: PaneId | null;
  /** The pane that last had the keyboard. */
  focused: PaneId | null;
  /** A pane that is to take the keyboard as soon as it exists. */
  wantsFocus: PaneId | null;
  /** The search hit that a conversation was opened at. */
  found: { sessionId: string; position: number; query: string } | null;
  /** Whether a conversation is shown beside its agent's terminal. */
  showsConversation: boolean;
  showsChanges: boolean;
  showsSidebar: boolean;
  sidebarWidth: number;
  /** The size of terminal text, as the width of a character in pixels. */
  cellWidth: number;
  screenReaderMode: boolean;
}

const initial: Layout = {
  screen: 'sessions',
  overlay: null,
  shown: [],
  side: 0,
  maximised: null,
  focused: null,
  wantsFocus: null,
  found: null,
  showsConversation: false,
  showsChanges: false,
  showsSidebar: true,
  sidebarWidth: 264,
  cellWidth: 8,
  screenReaderMode: false,
};

export const useLayout = create<Layout>()(
  persist(() => initial, {
    name: 'layout',
    partialize: ({ screen, overlay, maximised, focused, wantsFocus, found, ...kept }) => kept,
  }),
);

export function activeId({ shown, side } = useLayout.getState()): string | undefined {
  return shown[side];
}

/** The session that the user is looking at, if they are looking at one. */
export function activeSession(): Session | undefined {
  if (useLayout.getState().screen !== 'sessions') return undefined;
  return useSessions.getState().byId.get(activeId() ?? '');
}

/** Shows a session in place of the active one, and leaves the keyboard where it is. */
export function showSession(id: string, found: Layout['found'] = null): void {
  useLayout.setState(({ shown, side, maximised }) => ({
    screen: 'sessions',
    found,
    wantsFocus: null,
    maximised: id === shown[side] && !found ? maximised : null,
    ...(shown.includes(id) ? { side: shown.indexOf(id) } : { shown: shown.toSpliced(side, 1, id) }),
  }));
}

/** Shows a session, ready for typing. */
export function openSession(id: string): void {
  showSession(id);
  focusPane(id);
}

export function focusPane(pane: PaneId): void {
  useLayout.setState(({ maximised }) => ({
    wantsFocus: pane,
    maximised: maximised === pane ? pane : null,
  }));
}

/** Shows a session next to the active one. */
export function showBeside(id: string): void {
  const kept = activeId();
  if (kept !== undefined && kept !== id) useLayout.setState({ shown: [kept, id], side: 1 });
  openSession(id);
}

export function hideSession(id: string): void {
  useLayout.setState(({ shown }) => ({
    shown: shown.filter((other) => other !== id),
    side: 0,
    maximised: null,
  }));
}

export function toggleMaximised(pane: PaneId): void {
  useLayout.setState(({ maximised }) => ({
    maximised: maximised === pane ? null : pane,
    wantsFocus: pane,
  }));
}

export function showScreen(screen: ScreenName): void {
  useLayout.setState({ screen });
}

export function showOverlay(overlay: OverlayName | null): void {
  useLayout.setState({ overlay });
}

// After /clear, or once Codex names its thread, the same terminal belongs to another session.
core.on('sessions.changed', ({ moved }) => {
  for (const { from, to } of moved) {
    const follow = <Id>(id: Id): Id | string => (id === from ? to : id);
    useLayout.setState(({ shown, side, maximised, focused, wantsFocus }) => {
      const followed = [...new Set(shown.map(follow))];
      return {
        shown: followed,
        side: followed.length > 1 ? side : 0,
        maximised: follow(maximised),
        focused: follow(focused),
        wantsFocus: follow(wantsFocus),
      };
    });
  }
});
