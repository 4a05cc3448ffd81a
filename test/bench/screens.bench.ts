// Each screen and its main actions. --in=window, --in=browser or --in=phone chooses one of the three.
import { setTimeout as sleep } from 'node:timers/promises';
import { DESKTOP, launchChromium, NO_WEBGL, PHONE } from '../support/chromium';
import { ROOT } from '../support/perch';
import { serve } from '../support/web';
import { type Bench, elapsedMs, option } from './harness';
import { READING_TOURS } from './reading-tours';
import { RunningApp } from './running-app';
import { ScreenUser, shown } from './screen-user';
import { SETUP_TOURS } from './setup-tours';
import { type Note, timeTours, type Way } from './tours';
import { WORKING_TOURS } from './working-tours';
import type { Workload } from './workload';

/** A round takes over a minute in each of the three. */
const ROUNDS = 1;

/** Nobody acts in the frame in which the list appears. */
const GLANCE_MS = 400;

const TOURS = { ...READING_TOURS, ...WORKING_TOURS, ...SETUP_TOURS };

async function inWindow(work: Workload, note: Note): Promise<Way<ScreenUser>> {
  const app = new RunningApp(ROOT, work.perch.env);
  const user = new ScreenUser(await app.page(), 'window', note);
  // The app has taken over from the headless core.
  work.core = await work.perch.connect();
  return { begin: () => user.startOver().then(() => sleep(GLANCE_MS, user)) };
}

function inChromium(kind: 'browser' | 'phone') {
  return async ({ perch }: Workload, note: Note): Promise<Way<ScreenUser>> => {
    const web = await serve(perch);
    const browser = await launchChromium(...NO_WEBGL);
    const page = await browser.newPage(kind === 'phone' ? PHONE : DESKTOP);
    const user = new ScreenUser(page, kind, note);
    const signInMs = await elapsedMs(async () => {
      await page.goto(web.link);
      await shown(page, 'main h1');
    });
    note('Sign in by a link, and load', signInMs);
    return {
      async begin() {
        note('Load the list', await elapsedMs(() => user.startOver()));
        return sleep(GLANCE_MS, user);
      },
      async close() {
        await browser.close();
        await web.stop();
      },
    };
  };
}

const WAYS = { window: inWindow, browser: inChromium('browser'), phone: inChromium('phone') };

export default async function screens(bench: Bench): Promise<void> {
  for (const kind of option('in')?.split(',') ?? Object.keys(WAYS)) {
    for (const [step, { small, large }] of await timeTours(TOURS, WAYS[kind], ROUNDS)) {
      const floor = { name: 'small', value: small };
      bench.report({ name: `${step}: ${kind}, large`, unit: 'ms', measured: large, floor });
    }
  }
}
