// The app beside a blank Electron app, on 2,000 sessions, and its terminals beside tmux.
// `--launch`, `--memory`, `--flood` and `--echo` run those parts alone.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { spawn as spawnInTerminal } from 'node-pty';
import { Perch, ROOT } from '../support/perch';
import { loadCorpus } from './corpus';
import { type Bench, elapsedMs, percentile, sideBySide } from './harness';
import { RunningApp, writeBlankApp } from './running-app';

const SETTLE_MS = 20_000;
const IDLE_MS = 15_000;
const FLOOD_BYTES = 50_000_000;
const KEY_PRESSES = 150;
const FRAME_MS = 1000 / 60;
const BLANK = 'blank Electron app';

export default async function (bench: Bench): Promise<void> {
  const parts = { '--launch': launch, '--memory': memory, '--flood': flood, '--echo': echo };
  const chosen = Object.entries(parts).filter(([flag]) => bench.flags.includes(flag));

  const perch = new Perch();
  try {
    Object.assign(perch.env, loadCorpus().env);
    perch.write('.bash_profile', "PS1='$ '\n");
    perch.write('.bashrc', "PS1='$ '\n");
    // A search waits for the index, which every later start then finds complete.
    await perch.cli('sessions', 'search', 'anything');
    await perch.cli('quit');
    for (const [, part] of chosen.length > 0 ? chosen : Object.entries(parts)) {
      await part(bench, perch);
    }
  } finally {
    await perch.dispose();
  }
}

async function withApp<Result>(
  perch: Perch,
  folder: string,
  use: (app: RunningApp) => Promise<Result>,
): Promise<Result> {
  const app = new RunningApp(folder, perch.env);
  return use(app).finally(() => app.quit());
}

async function launch(bench: Bench, perch: Perch): Promise<void> {
  const blankApp = writeBlankApp(perch);
  const { own, blank } = await sideBySide(15, {
    own: () => withApp(perch, ROOT, (app) => app.launchMs()),
    blank: () => withApp(perch, blankApp, (app) => app.launchMs()),
  });
  bench.report({
    name: 'Launch to a window with real rows',
    unit: 'ms',
    measured: own,
    floor: { name: BLANK, value: blank },
    target: 1.5,
  });
}

async function memory(bench: Bench, perch: Perch): Promise<void> {
  async function measure(app: RunningApp) {
    await sleep(SETTLE_MS);
    const windowCpu = await app.cpuPercent(IDLE_MS);
    const windowMemory = app.memoryMib();
    await (await app.page()).close();
    await sleep(SETTLE_MS);
    const trayCpu = await app.cpuPercent(IDLE_MS);
    return {
      'with a window': { cpu: windowCpu, mib: windowMemory },
      'tray only': { cpu: trayCpu, mib: app.memoryMib() },
    };
  }
  const own = await withApp(perch, ROOT, measure);
  const blank = await withApp(perch, writeBlankApp(perch), measure);

  for (const [state, { cpu, mib }] of Object.entries(own)) {
    const floor = { name: BLANK, value: blank[state].mib };
    bench.report({ name: `Memory, ${state}`, unit: 'MiB', measured: mib, floor, target: 1.5 });
    const name = `Idle CPU, ${state} (${BLANK}: ${blank[state].cpu.toFixed(2)}%)`;
    bench.report({ name, unit: '%', measured: cpu, target: 1 });
  }
}

/** Runs `use` in a window that shows a new shell session, ready for typing. */
function withShell(perch: Perch, use: (page: Page) => Promise<void>): Promise<void> {
  return withApp(perch, ROOT, async (app) => {
    const page = await app.page();
    const core = await perch.connect();
    const { id } = await core.call('sessions.new', { provider: 'shell', cwd: perch.home });
    await core.call('desktop.show', { window: 'main', sessionId: id });
    await page.locator('.xterm-rows', { hasText: '$' }).waitFor();
    await use(page);
    await core.call('terminals.closeAll');
  });
}

function writeFlood(perch: Perch): void {
  const line = `\x1b[32mok\x1b[0m ${'the quick brown fox jumps over the lazy dog '.repeat(2)}\n`;
  perch.write('flood', line.repeat(FLOOD_BYTES / line.length));
}

const FLOOD_COMMAND = 'clear; cat flood; echo FINI""SHED';

function flood(bench: Bench, perch: Perch): Promise<void> {
  writeFlood(perch);
  return withShell(perch, async (page) => {
    async function inWindow(): Promise<number> {
      await page.keyboard.type('clear\n');
      await page.locator('.xterm-rows', { hasText: 'FINISHED' }).waitFor({ state: 'detached' });
      await page.keyboard.type(FLOOD_COMMAND);
      const ms = await elapsedMs(async () => {
        await page.keyboard.press('Enter');
        await page.waitForFunction(
          () => document.querySelector('.xterm-rows').textContent.includes('FINISHED'),
          null,
          { polling: 20, timeout: 0 },
        );
      });
      // The scrollback follows once the flood has passed, and must not slow the next contender.
      await sleep(2000);
      return ms;
    }

    const { own, tmux } = await sideBySide(3, { own: inWindow, tmux: () => inTmux(perch) });
    bench.report({
      name: '50 MB flood, drawn in the window',
      unit: 'ms',
      measured: own,
      floor: { name: 'tmux attached, drawn nowhere', value: tmux },
      target: 1,
    });
  });
}

async function inTmux({ home, env }: Perch): Promise<number> {
  const server = ['-S', join(home, 'tmux.sock')];
  const script = `echo READY; read; ${FLOOD_COMMAND}; read`;
  const size = { cols: 113, rows: 38 };
  const client = spawnInTerminal('tmux', [...server, 'new', script], { cwd: home, env, ...size });
  const printed = (word: string) =>
    new Promise<void>((resolve) => {
      let tail = '';
      client.onData((data) => {
        if ((tail + data).includes(word)) resolve();
        tail = data.slice(-word.length);
      });
    });

  await printed('READY');
  const ms = await elapsedMs(() => {
    client.write('\r');
    return printed('FINISHED');
  });
  execFileSync('tmux', [...server, 'kill-server']);
  await new Promise((resolve) => client.onExit(resolve));
  return ms;
}

function echo(bench: Bench, perch: Perch): Promise<void> {
  writeFlood(perch);
  return withShell(perch, async (page) => {
    await page.keyboard.press('Control+Shift+T');
    await page.locator('.xterm-rows').nth(1).filter({ hasText: '$' }).waitFor();
    const idle = await echoP95(page);

    await page.keyboard.press('Shift+F6');
    await page.keyboard.type('while :; do cat flood; done\n');
    await page.keyboard.press('F6');
    await sleep(1000);
    const flooded = await echoP95(page);

    bench.report({
      name: 'Key to echo while another pane floods, p95',
      unit: 'ms',
      measured: flooded,
      floor: { name: 'idle', value: idle },
      target: Math.max(2, Number((FRAME_MS / idle).toFixed(1))),
    });
  });
}

/** From the key event's own time stamp until the lower pane has drawn the character. */
async function echoP95(page: Page): Promise<number> {
  await page.evaluate(`{
    const rows = document.querySelectorAll('.xterm-rows')[1];
    window.nextEcho = () => new Promise((resolve) => {
      const before = rows.textContent.split('z').length;
      let pressedAt;
      addEventListener('keydown', (event) => { pressedAt = event.timeStamp; }, { capture: true, once: true });
      new MutationObserver((_, observer) => {
        if (rows.textContent.split('z').length === before) return;
        observer.disconnect();
        resolve(performance.now() - pressedAt);
      }).observe(rows, { childList: true, subtree: true });
    });
  }`);

  const samples: number[] = [];
  for (let count = 0; count < KEY_PRESSES; count++) {
    await page.evaluate('void (window.echoed = nextEcho())');
    // Out of step with the frames, as a typist is.
    await sleep(40 + ((count * 7) % 17));
    await page.keyboard.press('z');
    samples.push(await page.evaluate('echoed'));
  }
  await page.keyboard.press('Control+u');
  return percentile(samples, 0.95);
}
