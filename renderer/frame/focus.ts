import { flushSync } from 'react-dom';
import { useLayout } from '../stores/layout';

export const LIST_ID = 'session-list';
export const SEARCH_ID = 'session-search';

/** What takes the keyboard in a region, best first. */
const ENTRY_POINTS = ['[role="tree"]', 'textarea', 'button, input, select, [tabindex="0"]'];

export function isInList(): boolean {
  return document.activeElement?.id === LIST_ID;
}

export function focusList(): void {
  inSidebar(LIST_ID)?.focus();
}

/** Coming back to the list ends a maximised pane's turn. */
export function returnToList(): void {
  focusList();
  useLayout.setState({ maximised: null });
}

export function focusSearch(): void {
  const input = inSidebar(SEARCH_ID) as HTMLInputElement | null;
  input?.focus();
  input?.select();
}

/** A terminal keeps Tab for itself, so this is the way out of one. */
export function focusNextRegion(step: 1 | -1): void {
  const regions = [...document.querySelectorAll('[data-region]')];
  const current = regions.findIndex((region) => region.contains(document.activeElement));
  focusWithin(regions.at((current + step) % regions.length));
  if (isInList()) returnToList();
}

function focusWithin(region: Element | null | undefined): void {
  const candidates = ENTRY_POINTS.map((selector) => region?.querySelector<HTMLElement>(selector));
  candidates.find(Boolean)?.focus();
}

function inSidebar(id: string): HTMLElement | null {
  if (!useLayout.getState().showsSidebar) {
    flushSync(() => useLayout.setState({ showsSidebar: true }));
  }
  return document.getElementById(id);
}
