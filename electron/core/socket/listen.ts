import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import type { Channel } from '../../../preload/contract/channel';
import { makeSocketFolder, type Paths } from '../paths';
import { Connection } from './connection';
import { type Standing, welcome } from './hello';

/** Serves callers who prove a token. The caller of this must know that nothing else listens there. */
export async function listen<Role extends string>(
  paths: Paths,
  path: string,
  tokens: ReadonlyMap<Role, string>,
  onCaller: (channel: Channel, standing: Standing<Role>) => void,
): Promise<Server> {
  const isFile = process.platform !== 'win32';
  makeSocketFolder(path);
  if (isFile) rmSync(path, { force: true });

  const server = createServer((socket) => {
    const connection = new Connection(socket);
    welcome(paths, connection, tokens).then(
      (standing) => onCaller(connection, standing),
      () => connection.close(),
    );
  });
  await once(server.listen(path), 'listening');
  if (isFile) chmodSync(path, 0o600);
  return server;
}
