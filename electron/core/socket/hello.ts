// Daemons and bridges outlive upgrades, so the three frames of this exchange never change. Each
// side proves that it holds the token without sending it, and the listener proves it first.
import { createHmac, randomBytes } from 'node:crypto';
import { PerchError } from '../../../preload/contract/errors';
import { install } from '../install';
import type { Paths } from '../paths';
import type { Connection } from './connection';
import { leaveMark, takeMark } from './marks';
import { isSameSecret } from './tokens';

/** Versions of what follows the hello. The highest that both sides know is used. */
const PROTOCOLS = [1];

interface Greeting {
  protocols: number[];
  role: string;
  nonce: string;
}

/** Who is listening. */
export interface Peer {
  pid: number;
  version: string;
  /** Null when the two sides share no protocol. */
  protocol: number | null;
}

interface Welcome extends Peer {
  nonce: string;
  proof: string;
}

/** What a caller has proved. */
export interface Standing<Role> {
  role: Role;
  /** It could read its token, but not write beside it. */
  isSandboxed: boolean;
}

export async function greet(
  paths: Paths,
  connection: Connection,
  role: string,
  token: string,
): Promise<Peer> {
  const nonce = newNonce();
  connection.sendHello({ protocols: PROTOCOLS, role, nonce } satisfies Greeting);

  const welcome = await connection.readHello<Welcome>();
  const exchange = [role, nonce, welcome.nonce];
  if (!isProof(welcome.proof, token, 'listener', exchange)) {
    throw new PerchError('impostor', "What listens on Perch's socket does not hold Perch's token.");
  }
  leaveMark(paths, String(welcome.nonce));
  connection.sendHello({ proof: prove(token, 'caller', exchange) });

  const { pid, version, protocol } = welcome as Welcome;
  return { pid, version, protocol };
}

export async function welcome<Role extends string>(
  paths: Paths,
  connection: Connection,
  tokens: ReadonlyMap<Role, string>,
): Promise<Standing<Role>> {
  const greeting = await connection.readHello<Greeting>();
  const role = greeting.role as Role;
  const token = tokens.get(role);
  if (!token || !Array.isArray(greeting.protocols)) throw refused();

  const nonce = newNonce();
  const exchange = [role, greeting.nonce, nonce];
  const protocol = PROTOCOLS.findLast((version) => greeting.protocols?.includes(version)) ?? null;
  connection.sendHello({
    pid: process.pid,
    version: install.version,
    protocol,
    nonce,
    proof: prove(token, 'listener', exchange),
  } satisfies Welcome);

  const { proof } = await connection.readHello<{ proof: string }>().catch(() => ({ proof: '' }));
  const isSandboxed = !takeMark(paths, nonce);
  if (!isProof(proof, token, 'caller', exchange) || protocol === null) throw refused();
  return { role, isSandboxed };
}

function newNonce(): string {
  return randomBytes(16).toString('hex');
}

type Side = 'caller' | 'listener';

function prove(token: string, side: Side, exchange: unknown[]): string {
  return createHmac('sha256', token)
    .update(JSON.stringify([side, ...exchange]))
    .digest('hex');
}

function isProof(claim: unknown, token: string, side: Side, exchange: unknown[]): boolean {
  return isSameSecret(String(claim), prove(token, side, exchange));
}

function refused(): PerchError {
  return new PerchError('refused', 'The caller did not prove its token.');
}
