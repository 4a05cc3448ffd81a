import type { KeyPath, Table, Value } from '../editor/data';
import type { Format, KeyEdits } from '../editor/plan';

export type Env = NodeJS.ProcessEnv;

/** Fields of a server's entry. A table among them is merged into the user's, key by key. */
export type Fields = Record<string, Value>;

export interface Program {
  command: string;
  args: string[];
}

interface EntryPlace {
  file: string;
  name: string;
  directory?: string;
  env: Env;
}

/** All that differs between AI clients. */
export interface Client {
  format: Format;
  /** Its commands, any of which on PATH shows that it is installed. */
  programs: string[];
  /** The variable that moves its settings. */
  homeVariable?: string;
  /** A folder that only this client makes, where that is not the one that holds `userFile`. */
  ownFolder?(env: Env): string;
  userFile(env: Env): string;
  projectFile?(directory: string): string;
  /** The tables that list servers by name. A new entry goes in the first. */
  serversPaths(data: Table): [KeyPath, ...KeyPath[]];
  /** Where the user's file lists servers for one project alone. */
  privateServersPath?(directory: string): KeyPath;
  /** The project files that it reads in a directory, nearest first. By default, `projectFile`. */
  projectFilesFrom?(directory: string, userData: Table): string[];
  /** Whether a project's entry is merged with the user's of the same name, key by key. */
  mergesEntries?: boolean;
  /** The directories in which the user has let it read a project's files. */
  trustedProjects?(userData: Table): string[];

  /** Why it would not accept a name. By default, names are letters, digits, `-` and `_`. */
  nameFault?(name: string): string | undefined;
  local(program: Program): Fields;
  /** Absent if its file cannot hold a remote server. */
  remote?(url: string, file: string): Fields;
  /** The field that holds a remote server's headers, where that is not `headers`. */
  headersKey?: string;
  /** The field that holds a local server's variables, where that is not `env`. */
  envKey?: string;
  /** The fields that make it read a bearer token from a variable. Absent if it cannot. */
  tokenFrom?(variable: string): Fields;
  /** Written into a new entry, and the user's from then on. */
  initialFields?: Fields;
  /** The fields that show tools to the model at once, or leave them behind a search. */
  visibility?(autoLoad: boolean): Fields;
  /** Arguments that give the workbench this client's own sandbox policy. */
  sandboxArgs?: string[];
  /** Lets `send` run without a prompt, or insists on one. */
  sendApproval?(place: EntryPlace, isApproved: boolean): KeyEdits;
  /** A command of its own that adds an entry for every project. */
  addCommand?(name: string, entry: Fields): string[];

  /** What a server that it starts inherits from the user's shell. By default, everything. */
  serverEnvironment?(env: Env): Env;
  hasCliMode?: boolean;
  /** What the user must do before a change takes effect. */
  restart: string;
  /** And what more a project's entry needs. */
  projectTrust?: string;
}

export function plainNameFault(name: string): string | undefined {
  return /^[\w-]+$/.test(name) ? undefined : 'it takes only letters, digits, "-" and "_"';
}

export function bearerHeader(token: string): Fields {
  return { headers: { Authorization: `Bearer ${token}` } };
}

export function onlyVariables(env: Env, names: string[]): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => names.includes(name)));
}
