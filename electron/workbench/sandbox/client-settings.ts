// What AI clients read in a project. These name commands that the client runs, with no sandbox.
import { existsSync } from 'node:fs';
import type { ClientId } from '../../../preload/contract/client-names';
import { ownFolderOf } from '../../clients/detect';

const READERS: Record<string, ClientId[]> = {
  '.pi': ['pi'],
  '.cursor': ['cursor'],
  '.vscode': ['vscode', 'cursor', 'windsurf'],
  '.gemini': ['gemini'],
  '.zed': ['zed'],
  '.devin': ['windsurf'],
  '.opencode': ['opencode'],
};

/** A placeholder is an empty folder, which breaks a client that expects one of these files. */
const GUARDED_ONLY_IF_PRESENT = [
  '.mcp.json',
  'opencode.json',
  'opencode.jsonc',
  '.github/mcp.json',
];

export const CLIENT_SETTINGS = [...Object.keys(READERS), ...GUARDED_ONLY_IF_PRESENT];

/** Those that a client of this user's would obey, and that are therefore worth a placeholder. */
export function settingsInUse(env: NodeJS.ProcessEnv): string[] {
  const isUsed = (client: ClientId): boolean => existsSync(ownFolderOf(client, env));
  return Object.entries(READERS)
    .filter(([, readers]) => readers.some(isUsed))
    .map(([name]) => name);
}
