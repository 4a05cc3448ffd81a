// Everything that the window can do. Keys, menus, the palette and help all come from here.

import type { Session } from '../../preload/contract/sessions';
import type { Terminal } from '../../preload/contract/terminals';
import { core, isApp, isOwner } from '../core';
import { focusNextRegion, focusSearch, returnToList } from '../frame/focus';
import { isPhone } from '../phone/is-phone';
import * as actions from '../session/actions';
import { showSettings } from '../settings/store';
import * as list from '../sidebar/navigation';
import {
  activeSession,
  hideSession,
  showOverlay,
  showScreen,
  toggleMaximised,
  useLayout,
} from '../stores/layout';
import * as terminals from '../terminal/actions';
import { copy } from '../ui/copy';
import { showError } from '../ui/toast';
import type { MenuName } from './menu-request';

export interface Command {
  title: string;
  /** A chord works everywhere, and any other key in the session list. */
  keys?: string[];
  /** Gives what running it would do now, or nothing where it does not apply. */
  prepare(): (() => unknown) | undefined;
}

type Preparation = Pick<Command, 'prepare'>;

function always(run: () => unknown): Preparation {
  return { prepare: () => run };
}

/** For a command that only the app, or only the owner, can run. */
function onlyIf(isPossible: boolean, run: () => unknown): Preparation {
  return { prepare: () => (isPossible ? run : undefined) };
}

/** For a command that needs a keyboard or several panes, which a phone does not have. */
function wide({ prepare }: Preparation): Preparation {
  return { prepare: () => (isPhone() ? undefined : prepare()) };
}

function on<Target>(find: () => Target | undefined) {
  return (
    run: (target: Target) => unknown,
    applies = (_: Target): unknown => true,
  ): Preparation => ({
    prepare() {
      const target = find();
      return target && applies(target) ? () => run(target) : undefined;
    },
  });
}

const onSession = on<Session>(activeSession);
const onShell = on<Terminal>(terminals.currentShell);
const onTerminal = on<Terminal>(terminals.currentTerminal);

const general = {
  palette: { title: 'Command palette', keys: ['Mod+K'], ...always(() => showOverlay('palette')) },
  new: { title: 'New session…', keys: ['Mod+N', 'n'], ...always(() => showOverlay('new')) },
  search: { title: 'Search sessions', keys: ['Mod+S', '/'], ...always(focusSearch) },
  next_alert: {
    title: 'Next session that needs you',
    keys: ['Mod+J', 'a'],
    ...always(actions.openNextAlert),
  },
  read_all: { title: 'Mark all as read', ...always(() => core.call('alerts.read')) },
  servers: { title: 'MCP servers', ...always(() => showScreen('servers')) },
  activity: { title: 'Activity of tool calls', ...always(() => showScreen('activity')) },
  active_file: { title: 'Choose the active file…', ...onlyIf(isOwner, () => showOverlay('file')) },
  clients: { title: 'AI clients', ...always(() => showScreen('clients')) },
  usage: { title: 'Token usage', ...always(() => showScreen('usage')) },
  settings: { title: 'Settings', keys: ['Mod+,'], ...always(() => showScreen('settings')) },
  devices: { title: 'Phones and browsers', ...always(() => showSettings('Devices')) },
  setup: { title: 'Set up Perch…', ...onlyIf(isOwner, () => showScreen('setup')) },
  help: {
    title: 'Keyboard shortcuts',
    keys: ['Mod+/', '?'],
    ...wide(always(() => showOverlay('help'))),
  },
  quit: { title: 'Quit Perch', keys: ['Mod+Q'], ...onlyIf(isApp, () => core.call('desktop.quit')) },
} satisfies Record<string, Command>;

const session = {
  resume: { title: 'Resume', keys: ['Mod+R'], ...onSession(actions.resume, actions.canResume) },
  answer: {
    title: 'Answer its question…',
    keys: ['Mod+Y'],
    ...onSession(
      () => showOverlay('answer'),
      ({ dialog }) => dialog,
    ),
  },
  stop: { title: 'Stop', ...onSession(actions.stop, ({ running }) => running === 'perch') },
  shell: { title: 'New shell', keys: ['Mod+T', 's'], ...onSession(terminals.openShell) },
  rename: { title: 'Rename…', keys: ['e'], ...onSession(actions.rename) },
  archive: {
    title: 'Archive',
    keys: ['x'],
    ...onSession(list.archiveAndMoveOn, ({ archived }) => !archived),
  },
  restore: {
    title: 'Restore',
    keys: ['x'],
    ...onSession(actions.restore, ({ archived }) => archived),
  },
  remove_worktree: {
    title: 'Remove its worktree…',
    ...onSession(() => showOverlay('remove_worktree'), actions.hasWorktree),
  },
  summarise: {
    title: 'Summarise',
    ...onSession(actions.summarise, ({ provider }) => provider !== 'shell'),
  },
  copy_id: { title: 'Copy session id', ...onSession(({ id }) => copy(id)) },
  copy_directory: { title: 'Copy directory', ...onSession(({ cwd }) => copy(cwd)) },
} satisfies Record<string, Command>;

const view = {
  focus_next: { title: 'Focus the next pane', keys: ['F6'], ...always(() => focusNextRegion(1)) },
  focus_previous: {
    title: 'Focus the previous pane',
    keys: ['Shift+F6'],
    ...always(() => focusNextRegion(-1)),
  },
  focus_list: { title: 'Focus the session list', keys: ['Mod+L'], ...always(returnToList) },
  sidebar: {
    title: 'Show or hide the sidebar',
    keys: ['Mod+B'],
    ...wide(
      always(() => useLayout.setState(({ showsSidebar }) => ({ showsSidebar: !showsSidebar }))),
    ),
  },
  conversation: {
    title: 'Show or hide the conversation',
    keys: ['Mod+G', 'c'],
    ...wide(onSession(actions.toggleConversation, actions.hasAgentTerminal)),
  },
  beside: {
    title: 'Open beside another session',
    keys: ['Mod+D', 'v'],
    ...wide(onSession(list.split)),
  },
  changes: {
    title: 'Show or hide the changes',
    keys: ['Mod+E', 'd'],
    ...wide(onSession(actions.toggleChanges)),
  },
  unsplit: {
    title: 'Close this side',
    ...onSession(
      ({ id }) => hideSession(id),
      () => useLayout.getState().shown.length > 1,
    ),
  },
  maximise: {
    title: 'Maximise or restore the pane',
    keys: ['Mod+Enter'],
    ...wide(onTerminal((terminal) => toggleMaximised(terminals.paneOf(terminal)))),
  },
  maximise_agent: {
    title: 'Maximise or restore the agent',
    keys: ['h'],
    ...onSession(({ id }) => toggleMaximised(id)),
  },
  maximise_shell: {
    title: 'Maximise or restore the shell',
    keys: ['m'],
    ...onShell(({ id }) => toggleMaximised(id)),
  },
  screen_reader: {
    title: 'Terminal screen reader mode',
    ...always(terminals.toggleScreenReader),
  },
  larger_text: { title: 'Larger terminal text', ...always(() => terminals.growText(1)) },
  smaller_text: { title: 'Smaller terminal text', ...always(() => terminals.growText(-1)) },
} satisfies Record<string, Command>;

const terminal = {
  copy: { title: 'Copy', keys: ['Mod+C'], ...onTerminal(terminals.copy, terminals.hasKeyboard) },
  paste: {
    title: 'Paste',
    keys: ['Mod+V', 'Shift+Insert'],
    ...onTerminal(terminals.paste, terminals.hasKeyboard),
  },
  select_all: {
    title: 'Select all',
    keys: ['Mod+A'],
    ...onTerminal(terminals.selectAll, terminals.hasKeyboard),
  },
  find: { title: 'Find in terminal', keys: ['Mod+F'], ...onTerminal(terminals.find) },
  copy_output: { title: 'Copy the shell’s last output', ...onShell(terminals.copyLastOutput) },
  stage_output: {
    title: 'Paste last output into the agent',
    ...onShell(terminals.stageLastOutput, terminals.hasRunningAgent),
  },
  rename_shell: { title: 'Rename shell…', ...onShell(terminals.renameShell) },
  close_shell: {
    title: 'Close shell',
    keys: ['Mod+W'],
    ...onShell(terminals.closeShell, ({ id }) => id === useLayout.getState().focused),
  },
} satisfies Record<string, Command>;

const sessionList = {
  down: { title: 'Down', keys: ['j', 'Down'], ...always(() => list.moveBy(1)) },
  up: { title: 'Up', keys: ['k', 'Up'], ...always(() => list.moveBy(-1)) },
  page_down: { title: 'Ten rows down', keys: ['PageDown'], ...always(() => list.moveBy(10)) },
  page_up: { title: 'Ten rows up', keys: ['PageUp'], ...always(() => list.moveBy(-10)) },
  first: { title: 'First row', keys: ['g g', 'Home'], ...always(() => list.moveBy(-Infinity)) },
  last: { title: 'Last row', keys: ['G', 'End'], ...always(() => list.moveBy(Infinity)) },
  open: { title: 'Open or resume', keys: ['Enter'], ...always(list.openRow) },
  fold: { title: 'Fold or unfold the group', keys: ['Space'], ...always(list.toggleGroup) },
  collapse: { title: 'Fold the group', keys: ['Left'], ...always(() => list.foldGroup(true)) },
  expand: { title: 'Unfold the group', keys: ['Right'], ...always(() => list.foldGroup(false)) },
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 7, 8, 9].map((place) => [
      `session_${place}`,
      { title: `Session ${place}`, keys: [`Mod+${place}`], ...always(() => list.openNth(place)) },
    ]),
  ),
} satisfies Record<string, Command>;

const commands = { ...general, ...session, ...view, ...terminal, ...sessionList };

export const COMMANDS: Record<string, Command> = commands;

export const SECTIONS: { label: string; ids: string[]; keysOnly?: boolean }[] = [
  { label: 'General', ids: Object.keys(general) },
  { label: 'Session', ids: Object.keys(session) },
  { label: 'View', ids: Object.keys(view) },
  { label: 'Terminal', ids: Object.keys(terminal) },
  { label: 'Session list', ids: Object.keys(sessionList), keysOnly: true },
];

/** Each menu is groups of commands, of which it shows those that apply. */
export const MENUS: Record<MenuName, (keyof typeof commands)[][]> = {
  app: [
    ['palette', 'new', 'next_alert', 'read_all'],
    ['sidebar', 'settings', 'devices', 'setup', 'help'],
    ['quit'],
  ],
  session: [
    ['resume', 'answer', 'shell', 'conversation', 'changes', 'beside', 'unsplit'],
    ['rename', 'summarise', 'copy_id', 'copy_directory'],
    ['archive', 'restore', 'stop', 'remove_worktree'],
  ],
  terminal: [
    ['copy', 'paste', 'select_all', 'find'],
    ['copy_output', 'stage_output'],
    ['maximise', 'shell', 'rename_shell', 'close_shell'],
  ],
};

/** Runs a prepared command, and shows its failure. */
export async function perform(run: (() => unknown) | undefined): Promise<void> {
  try {
    await run?.();
  } catch (error) {
    showError(error);
  }
}

export function runCommand(id: string): void {
  void perform(COMMANDS[id]?.prepare());
}
