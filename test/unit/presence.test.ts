import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lineageOf } from '../../electron/core/processes';
import { Follower } from '../../electron/sessions/follower';
import { Presence } from '../../electron/sessions/status/presence';

/** A process named pi, in a directory of its own. */
async function startPi() {
  const cwd = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'perch-')));
  fs.symlinkSync('/bin/sh', join(cwd, 'pi'));
  const child = spawn(join(cwd, 'pi'), ['-c', 'echo; read line'], { cwd });
  onTestFinished(() => {
    child.kill();
    fs.rmSync(cwd, { recursive: true });
  });
  await once(child.stdout, 'data');
  const label = { kind: 'main', provider: 'pi', sessionId: 'own', identifiedAt: 0 };
  return { id: 'terminal', pid: child.pid, exitCode: null, exitedAt: null, label, cwd };
}

test('just after a restart, a pi of Perch’s is not taken for an outside one', async () => {
  const terminal = await startPi();
  const neighbour = { id: 'other', provider: 'pi', cwd: terminal.cwd, updatedAt: Date.now() };
  const index = { summaries: new Map([['other', neighbour]]) };
  const context = { environment: Promise.resolve({ HOME: terminal.cwd }), log: console.error };

  async function sightingsWhenDaemonHolds(held: object[]) {
    let known: object[] = [];
    // The daemon answers a turn of the event loop after the look is asked for.
    const ready = setImmediate().then(() => {
      known = held;
    });
    const terminals = { link: { ready }, all: () => known, runningAgents: () => known };
    const presence = new Presence(context, index, terminals);
    await presence.refresh(['pi']);
    presence.close();
    return presence.all();
  }

  expect(await sightingsWhenDaemonHolds([terminal])).toEqual([]);
  expect(await sightingsWhenDaemonHolds([])).toMatchObject([{ sessionId: 'other', isGuess: true }]);
});

test('a guess never moves a terminal', async () => {
  const terminal = await startPi();
  const follower = new Follower({}, { runningAgents: () => [terminal] }, {}, {});
  const follow = vi.spyOn(follower, 'follow').mockResolvedValue();
  const sighting = { provider: 'pi', sessionId: 'other', at: 1, lineage: lineageOf(terminal.pid) };

  await follower.followSightings([{ ...sighting, isGuess: true }]);
  expect(follow).not.toHaveBeenCalled();
  await follower.followSightings([sighting]);
  expect(follow).toHaveBeenCalledWith('terminal', 'other', 1);
});
