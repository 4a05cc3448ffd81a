import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { electronFlags } from '../../electron/core/electron-runtime';
import { isAlive } from '../support/perch';
import { freePort } from '../support/web';
import { expect, test, type User } from './user';

const MAX_TRAY_ICON_PX = 64;

/** Starts the app in a folder, and waits until it has taken the core's place. */
async function launch(user: User, folder: string, env = {}) {
  const port = await freePort();
  const args = [...electronFlags(), `--remote-debugging-port=${port}`];
  const before = (await user.machine.json('status')).core?.pid;
  const child = user.start(join(folder, 'perch-app'), args, env);
  for (const output of [child.stdout, child.stderr]) output.resume();
  const exited = once(child, 'exit');

  await expect(async () => {
    const status = await user.perch('status');
    expect(status).toContain('running (app');
    expect(status).not.toContain(`app, pid ${before})`);
  }).toPass({ timeout: 60_000 });

  async function window() {
    const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts();
    return context.pages()[0] ?? context.waitForEvent('page');
  }
  return { pid: (await user.status()).core.pid, exited, window };
}

/** An icon in the tray is a small window of the app's. */
function hasTrayIcon(): boolean {
  const search = ['search', '--onlyvisible', '--class', 'perch', 'getwindowgeometry', '%@'];
  const { stdout } = spawnSync('xdotool', search, { encoding: 'utf8' });
  return [...stdout.matchAll(/Geometry: (\d+)x/g)].some(([, width]) => +width <= MAX_TRAY_ICON_PX);
}

test('the unpacked app does the main job, through a move and an upgrade', async ({ user }) => {
  let folder = user.install('older-app', "Tom's 应用");
  expect(hasTrayIcon()).toBe(false);
  const first = await launch(user, folder);
  await user.setUpGateway();
  const agent = await user.startAgent();
  const { daemon } = await user.status();
  const client = await user.openClient();

  await test.step('tray, window, keychain, bridge and workbench', async () => {
    await expect.poll(hasTrayIcon).toBe(true);
    await agent.expectShownIn(await first.window());
    await user.expectGateway(client);
    expect(await client.text('send', { python: 'print(6 * 7)' })).toContain('42');
    const findings = JSON.parse(await user.perch('doctor', '--json'));
    for (const name of ['Keychain', 'Launcher', 'Terminal daemon']) {
      expect(findings).toContainEqual(expect.objectContaining({ name, result: 'ok' }));
    }
  });

  await test.step('moved while it runs, and started from there', async () => {
    folder = user.move(folder, 'moved');
    await expect(user.perch('status')).rejects.toThrow('Start it once from its new place');
    await launch(user, folder);
    await first.exited;
    await agent.expectAlive();
    await user.expectGateway();
    await user.expectGateway(client);
  });

  await test.step('a bridge from before the move starts a core', async () => {
    await user.perch('quit');
    await user.expectGateway(client);
  });

  await test.step('`perch` opens the app', async () => {
    await user.perch();
    expect(await user.perch('status')).toContain('running (app');
  });

  await test.step('replaced by a newer build, which takes over', async () => {
    const older = (await user.status()).core.pid;
    const newer = await launch(user, user.install('newer-app', 'moved'));
    await expect.poll(() => isAlive(older)).toBe(false);
    await agent.expectShownIn(await newer.window());
    await agent.expectAlive();
    await user.expectGateway(client);
  });

  await test.step('an older build only shows the newer one', async () => {
    const before = await user.status();
    const older = user.start(join(user.install('older-app', 'old'), 'perch-app'), electronFlags());
    expect(await once(older, 'exit')).toEqual([0, null]);
    expect(await user.status()).toMatchObject({ core: before.core, daemon });
    expect(fs.readFileSync(user.command, 'utf8')).toContain(folder);
  });
});

test('as an AppImage, nothing depends on the mount', async ({ user, perch }) => {
  /** What the AppImage's runtime and start script do, but for FUSE. */
  async function launchMounted(build: string, name: string) {
    const mount = user.install(build, name);
    const app = await launch(user, mount, {
      APPIMAGE: join(perch.home, 'Perch.AppImage'),
      APPDIR: mount,
      PATH: `${mount}:${mount}/usr/sbin:${perch.env.PATH}`,
      LD_LIBRARY_PATH: `${mount}/usr/lib`,
    });
    await app.exited;
    fs.rmSync(mount, { recursive: true });
    return app;
  }
  const readProcess = (pid: number, file: string) =>
    fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');

  fs.appendFileSync(perch.paths.config, '\n[app]\nstart_at_login = true\n');
  const first = await launchMounted('older-app', '.mount_first');
  await user.setUpGateway();
  const agent = await user.startAgent();
  const client = await user.openClient();
  await agent.expectShownIn(await first.window());
  const { pid } = (await user.status()).daemon;
  expect(readProcess(pid, 'maps')).not.toContain('.mount_');
  expect(await user.run('ls', ['-l', `/proc/${pid}/fd`])).not.toContain('.mount_');
  expect(readProcess(agent.pid, 'environ')).not.toMatch(/\.mount_|AppImage/);

  await user.perch('quit');
  await user.expectGateway();

  await launchMounted('newer-app', '.mount_second');
  await expect.poll(() => fs.readdirSync(perch.paths.installs)).toHaveLength(1);
  const [copy] = fs.readdirSync(perch.paths.installs);
  const loginItem = join(perch.home, '.config/autostart/perch.desktop');
  await expect.poll(() => fs.readFileSync(loginItem, 'utf8')).toContain(`/${copy}/perch-app`);
  await agent.expectAlive();

  await user.perch('quit');
  await user.expectGateway(client);
});
