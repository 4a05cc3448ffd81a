// Someone at a page, whose every action is timed inside it: from the input event to the frame after
// the one that shows the result.
import type { Locator, Page } from '@playwright/test';
import { GIVE_UP_MS, type Note } from './tours';

export const ROW = '[role=treeitem]';
export const MESSAGES = '[role=log] > * > *';
export const QUESTION = 'fieldset pre';
export const NO_QUESTION = `body:not(:has(${QUESTION}))`;
export const label = (name: string) => `[aria-label="${name}"]`;
export const toast = (text: string): Sign => ['[role=status]', text];

/** A CSS selector, and any text that the element must hold. */
type Sign = string | [selector: string, text: string];

// A string, since a compiled function would call helpers that the page does not have.
const WATCH = `(selector, text = '') => {
  const isShown = () =>
    [...document.querySelectorAll(selector)].some((each) => each.textContent.includes(text));
  if (isShown()) throw new Error(selector + ' is shown before the action');

  let start;
  for (const type of ['pointerdown', 'keydown', 'input']) {
    addEventListener(type, (event) => (start ??= event.timeStamp), { capture: true, once: true });
  }
  window.timed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('Nothing matched ' + selector)), ${GIVE_UP_MS});
    (function look() {
      if (isShown()) setTimeout(() => resolve(performance.now() - (start ?? 0)));
      else requestAnimationFrame(look);
    })();
  });
}`;

/** Looks in every frame. A locator would look ever more seldom, and add that to the time. */
export async function shown(page: Page, selector: string): Promise<void> {
  await page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector);
}

export class ScreenUser {
  constructor(
    readonly page: Page,
    readonly kind: 'window' | 'browser' | 'phone',
    readonly note: Note,
  ) {
    page.setDefaultTimeout(GIVE_UP_MS);
  }

  /** Loads the page as if for the first time, so that each screen's code is yet to run. */
  async startOver(): Promise<this> {
    const { page } = this;
    await page.evaluate(`for (const key of ['layout', 'list']) localStorage.removeItem(key)`);
    await page.reload();
    if (this.kind === 'phone') await this.button('Sessions').click();
    await shown(page, ROW);
    return this;
  }

  async time(step: string, action: () => Promise<unknown>, sign: Sign): Promise<void> {
    await this.page.evaluate(`(${WATCH})(...${JSON.stringify([sign].flat())})`);
    await action();
    this.note(step, await this.page.evaluate('window.timed'));
  }

  click(step: string, name: string, sign: Sign): Promise<void> {
    return this.time(step, () => this.button(name).click(), sign);
  }

  fill(step: string, label: string, text: string, sign: Sign): Promise<void> {
    return this.time(step, () => this.field(label).fill(text), sign);
  }

  press(step: string, keys: string, sign: Sign): Promise<void> {
    return this.time(step, () => this.page.keyboard.press(keys), sign);
  }

  /** Runs a command from the palette. */
  async command(step: string, title: string, sign: Sign): Promise<void> {
    await this.page.keyboard.press('Control+Shift+K');
    await this.field('Command or session').fill(title);
    await this.press(step, 'Enter', sign);
  }

  /** Finds a session, and opens it. */
  async open(step: string, id: string, sign: Sign): Promise<void> {
    await this.field('Search sessions').fill(id);
    const row = this.page.locator(ROW, { hasText: id });
    await this.time(step, () => row.click(), sign);
  }

  tab(step: string, name: string, sign: Sign): Promise<void> {
    return this.time(step, () => this.page.getByRole('tab', { name }).click(), sign);
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true }).last();
  }

  field(label: string): Locator {
    return this.page.locator(`:is(input, textarea, select)[aria-label="${label}"]`).last();
  }
}
