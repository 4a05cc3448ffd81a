// The PTY daemon. It outlives the app, runs from a copy of its own and knows nothing of agents.
import type { Server } from 'node:net';
import { basename } from 'node:path';
import { openLog } from '../../core/log';
import { perchPaths } from '../../core/paths';
import { connect } from '../../core/socket/connect';
import { listen } from '../../core/socket/listen';
import { readToken } from '../../core/socket/tokens';
import { DaemonServer } from './server';

const UNUSED_CHECK_MS = 30_000;

async function main(): Promise<void> {
  const paths = perchPaths();
  const token = readToken(paths, 'daemon');
  // Taking the socket of a live daemon would strand its terminals.
  if (!token || (await connect(paths, 'daemon'))) process.exit(1);

  // A fault in one terminal must not end the agents in all the others.
  const log = openLog(paths, 'daemon');
  process.on('uncaughtException', (error) => log('Uncaught error', error));

  const daemon = new DaemonServer(basename(__dirname), () => server.close());
  const tokens = new Map([['daemon', token]]);
  const server: Server = await listen(
    paths,
    paths.daemonSocket,
    tokens,
    (channel, { isSandboxed }) => (isSandboxed ? channel.close() : daemon.serve(channel)),
  );

  setInterval(() => daemon.isUnused && daemon.leave(), UNUSED_CHECK_MS);
}

void main();
