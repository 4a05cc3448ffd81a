import { create } from 'zustand';
import { core, isApp } from '../core';
import { useSessions } from '../stores/sessions';
import { showError } from '../ui/toast';

/** Whether the first rows are on the screen. All else waits for that, in the page and in the app. */
export const useHasPainted = create(() => false);

const stopWaiting = useSessions.subscribe(() => {
  stopWaiting();
  // The second frame begins once the first has been handed to the screen.
  requestAnimationFrame(() => requestAnimationFrame(announce));
});

function announce(): void {
  useHasPainted.setState(true);
  if (isApp) core.call('desktop.painted').catch(showError);
}
