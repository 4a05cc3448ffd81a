import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentFolder } from '../../providers/folders';
import { isTable, valueAt } from '../editor/data';
import { type Client, onlyVariables } from './client';
import { ancestry } from './folders';

const INHERITED = 'HOME PATH SHELL USER LOGNAME LANG LC_ALL TERM TMPDIR TZ'.split(' ');

const projectFile = (directory: string): string => join(directory, '.codex', 'config.toml');

export const codex: Client = {
  format: 'toml',
  programs: ['codex'],
  homeVariable: 'CODEX_HOME',
  userFile: (env) => join(agentFolder('codex', env), 'config.toml'),
  projectFile,
  serversPaths: () => [['mcp_servers']],
  mergesEntries: true,

  trustedProjects({ projects }) {
    const directories = Object.keys(isTable(projects) ? projects : {});
    return directories.filter((each) => valueAt(projects, [each, 'trust_level']) === 'trusted');
  },

  projectFilesFrom(directory, { project_root_markers: chosen }) {
    const markers = Array.isArray(chosen) ? chosen.map(String) : ['.git'];
    const folders = ancestry(directory);
    const root = folders.findIndex((each) => markers.some((mark) => existsSync(join(each, mark))));
    return folders.slice(0, Math.max(root, 0) + 1).map(projectFile);
  },

  nameFault(name) {
    if (name === 'codex_apps') return 'it is reserved';
    return /^[\w:@/.-]+$/.test(name) ? undefined : 'it takes only letters, digits and _ : @ / . -';
  },
  local: ({ command, args }) => ({ command, args }),
  remote: (url) => ({ url }),
  headersKey: 'http_headers',
  tokenFrom: (variable) => ({ bearer_token_env_var: variable }),
  visibility: (autoLoad) => ({ enabled: true, omit_tools_from: autoLoad ? ['deferred'] : [] }),
  sandboxArgs: ['--default-config', 'sandbox.profile=inherit_codex'],

  sendApproval({ file, name }, isApproved) {
    const path = ['mcp_servers', name, 'tools', 'send', 'approval_mode'];
    const value = isApproved ? 'approve' : 'prompt';
    return { file, format: 'toml', edits: [{ kind: 'set', path, value }] };
  },

  serverEnvironment: (env) => (process.platform === 'win32' ? env : onlyVariables(env, INHERITED)),
  hasCliMode: true,
  restart: 'Restart Codex.',
  projectTrust: "Codex reads a project's settings only once you trust the project.",
};
