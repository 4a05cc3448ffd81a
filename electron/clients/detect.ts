import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import which from 'which';
import { CLIENT_IDS, type ClientId } from '../../preload/contract/client-names';
import type { DetectedClient } from '../../preload/contract/clients';
import { hasCode } from '../../preload/contract/errors';
import type { Env } from './table/client';
import { CLIENTS } from './table/clients';

export function detectClients(env: Env): Promise<DetectedClient[]> {
  return Promise.all(CLIENT_IDS.map((id) => detect(id, env)));
}

/** Undefined for a layout that Perch does not edit, which is explained on an attempt to. */
export function userFileOf(id: ClientId, env: Env): string | undefined {
  try {
    return CLIENTS[id].userFile(env);
  } catch (error) {
    if (hasCode(error, 'unsupported_layout')) return undefined;
    throw error;
  }
}

/** A folder that is there once the client has been used. Empty if that cannot be told. */
export function ownFolderOf(id: ClientId, env: Env): string {
  const file = userFileOf(id, env);
  return CLIENTS[id].ownFolder?.(env) ?? (file ? dirname(file) : '');
}

async function detect(id: ClientId, env: Env): Promise<DetectedClient> {
  const client = CLIENTS[id];
  const file = userFileOf(id, env) ?? '';
  const programs = client.programs.map((name) => which(name, { path: env.PATH, nothrow: true }));
  const folder = ownFolderOf(id, env);
  return {
    client: id,
    foundAt: (await Promise.all(programs)).find(Boolean) ?? [folder, file].find(existsSync) ?? null,
    file,
    hasProjectScope: client.projectFile !== undefined,
    hasCliMode: client.hasCliMode ?? false,
  };
}
