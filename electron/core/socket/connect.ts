import { once } from 'node:events';
import { createConnection } from 'node:net';
import { hasCode } from '../../../preload/contract/errors';
import type { Paths } from '../paths';
import { Connection } from './connection';
import { greet, type Peer } from './hello';
import { readToken, type TokenName } from './tokens';

export interface Link {
  channel: Connection;
  peer: Peer;
}

/** Connects to the daemon, or to the core in a role. Gives undefined when nothing is listening. */
export async function connect(paths: Paths, role: TokenName): Promise<Link | undefined> {
  const socket = createConnection(role === 'daemon' ? paths.daemonSocket : paths.coreSocket);
  const connection = new Connection(socket);
  try {
    await once(socket, 'connect');
    return {
      channel: connection,
      peer: await greet(paths, connection, role, readToken(paths, role) ?? ''),
    };
  } catch (error) {
    const hungUp = socket.destroyed;
    socket.destroy();
    if (hasCode(error, 'ENOENT', 'ENOTSOCK', 'ECONNREFUSED', 'ECONNRESET')) return undefined;
    // A listener on its way out closes without a word.
    if (hasCode(error, 'no_hello') && hungUp) return undefined;
    throw error;
  }
}
