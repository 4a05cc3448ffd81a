import { existsSync } from 'node:fs';
import { PerchError } from '../../preload/contract/errors';
import { withLastConfigFile } from '../core/config/chosen-file';
import { type LocalRole, reachCore } from '../core/core-client';
import { install } from '../core/install';
import { perchPaths } from '../core/paths';
import { connect } from '../core/socket/connect';
import {
  GREETING_WORD,
  type Greeting,
  LINK_PROTOCOL,
  QUIT_EXIT_CODE,
  SILENCE_MS,
} from './protocol';

/** What another machine runs here through ssh: joins standard input and output to the core. */
export async function serveLink(role: LocalRole, mayUndoQuit: boolean): Promise<void> {
  const paths = perchPaths();
  if (!mayUndoQuit && existsSync(paths.quitMark)) process.exit(QUIT_EXIT_CODE);

  // ssh runs no interactive rc file, which is where PERCH_CONFIG is usually set.
  (await reachCore(paths.isConfigChosen ? paths : withLastConfigFile(paths), role)).close();
  const link = await connect(paths, role);
  if (!link) throw new PerchError('no_core', 'Perch quit just as it was reached.');

  const socket = link.channel.release();
  const greeting: Greeting = { protocol: LINK_PROTOCOL, version: install.version };
  process.stdout.write(`${GREETING_WORD} ${JSON.stringify(greeting)}\n`);
  process.stdin.pipe(socket).pipe(process.stdout);

  const silence = setTimeout(() => process.exit(), SILENCE_MS);
  process.stdin.on('data', () => silence.refresh());
  socket.on('close', () => process.exit());
}
