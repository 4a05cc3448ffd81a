// xterm reads what an input method has typed in zero-delay timers. A busy page handles every queued
// key before any timer, and syllables then come twice or not at all. So each key first runs the
// timers that the last one set, as an idle page would have.
import type { Terminal } from '@xterm/xterm';

type Step = 'keydown' | 'compositionupdate' | 'compositionend';

interface Internals {
  _core: { _compositionHelper: Record<Step, (event: Event) => unknown> };
}

/** Call it once the terminal is open. */
export function keepInputMethodInOrder(xterm: Terminal): void {
  const helper = (xterm as unknown as Internals)._core._compositionHelper;
  const owed: (() => void)[] = [];

  function catchUp(): void {
    for (const callback of owed.splice(0)) callback();
  }

  for (const step of ['keydown', 'compositionupdate', 'compositionend'] as const) {
    const handle = helper[step].bind(helper);

    helper[step] = (event) => {
      if (step === 'keydown') catchUp();

      const setTimer = window.setTimeout;
      window.setTimeout = ((callback: () => void, delayMs?: number) => {
        if (delayMs) return setTimer(callback, delayMs);
        owed.push(callback);
        return setTimer(catchUp);
      }) as typeof setTimer;
      try {
        return handle(event);
      } finally {
        window.setTimeout = setTimer;
      }
    };
  }
}
