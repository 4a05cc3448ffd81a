import { join as commandLine } from 'shlex';
import type { LaunchOptions, Link, Snippet } from '../../preload/contract/clients';
import { loadSettings } from '../core/config/load';
import { refreshLauncher } from '../core/launcher';
import type { Paths } from '../core/paths';
import { ensureHttpToken } from '../gateway/http/access';
import type { Table } from './editor/data';
import { readData, textOf } from './editor/plan';
import { assertName, entryFields } from './launch';
import { assertDirectory, fileOf, type Machine, type Place, placeOf } from './place';

/** The entry that set-up would write, for the user to paste. */
export function snippetFor({ paths, env }: Machine, link: Link, options: LaunchOptions): Snippet {
  const place = placeOf(env, link);
  const { client } = place;
  assertName(place);
  assertDirectory(place.link);
  refreshLauncher(paths);

  const file = fileOf(place);
  const fields = entryFields(paths, { place, file, options }, () => ensureHttpToken(paths));
  const value = { ...fields, ...client.initialFields };
  const [table] = client.serversPaths(presentData(place, file));
  const command = link.directory ? undefined : client.addCommand?.(link.name, value);

  const httpSteps = options.transport === 'http' ? httpAdvice(paths) : [];
  return {
    client: link.client,
    file,
    text: textOf(client.format, [{ kind: 'set', path: [...table, link.name], value }]),
    command: command ? commandLine(command) : null,
    nextStep: [...httpSteps, client.restart].join(' '),
  };
}

function httpAdvice(paths: Paths): string[] {
  const { http, persistent_token } = loadSettings(paths).settings.gateway;
  return [
    ...(http ? [] : [`Set http = true under [gateway] in ${paths.config}.`]),
    ...(persistent_token
      ? []
      : ['The token changes each time Perch starts, so make this entry while it runs.']),
  ];
}

/** Pasting by hand is the way out when a file is broken, so that must not stop this. */
function presentData({ client }: Place, file: string): Table {
  try {
    return readData(file, client.format);
  } catch {
    return {};
  }
}
