/** The AI clients whose MCP settings Perch can write. */
export const CLIENT_IDS = [
  'codex',
  'claude',
  'pi',
  'claude-desktop',
  'cursor',
  'vscode',
  'gemini',
  'opencode',
  'zed',
  'windsurf',
  'copilot',
] as const;

export type ClientId = (typeof CLIENT_IDS)[number];

export const CLIENT_NAMES: Record<ClientId, string> = {
  codex: 'Codex',
  claude: 'Claude Code',
  pi: 'pi',
  'claude-desktop': 'Claude Desktop',
  cursor: 'Cursor',
  vscode: 'VS Code',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
  zed: 'Zed',
  windsurf: 'Windsurf',
  copilot: 'Copilot CLI',
};

/** What clients call themselves in an MCP handshake, where that is not their usual name. */
const HANDSHAKE_NAMES = new Map<string, ClientId>([
  ['codex-mcp-client', 'codex'],
  ['claude-code', 'claude'],
  ['claude-ai', 'claude-desktop'],
  ['cursor-vscode', 'cursor'],
  ['Visual Studio Code', 'vscode'],
  ['gemini-cli-mcp-client', 'gemini'],
  ['opencode', 'opencode'],
  ['windsurf-client', 'windsurf'],
  ['github-copilot-developer', 'copilot'],
]);

export function usualClientName({ name, title }: { name: string; title?: string }): string {
  const known = HANDSHAKE_NAMES.get(name);
  return known ? CLIENT_NAMES[known] : title || name;
}

export const CLIENT_TRANSPORTS = ['bridge', 'http', 'stdio'] as const;

export type ClientTransport = (typeof CLIENT_TRANSPORTS)[number];

/** What Perch's entry is called in a client, unless the user chooses. */
export const DEFAULT_ENTRY_NAME = 'perch';

export const CLIENT_STATE_WORDS = {
  connected: 'Connected',
  drifted: 'Drifted',
  broken: 'Broken',
} as const;
