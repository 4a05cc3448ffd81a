import { parseArgs } from 'node:util';
import { PerchError } from '../../preload/contract/errors';
import type { WebFlags } from '../../preload/contract/web';

const OPTIONS = {
  host: { type: 'string' },
  port: { type: 'string' },
  auth: { type: 'string' },
  'no-tls': { type: 'boolean' },
  'no-web': { type: 'boolean' },
} as const;

/** Whether a command line has nothing but the web server's flags, as in `perch --port 8080`. */
export function hasOnlyWebFlags(args: string[]): boolean {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  return tokens.every((token) => token.kind === 'option' && token.name in OPTIONS);
}

/** Picks the web server's flags out of the app's own command line, which has Chromium's too. */
export function webFlagsIn(args: string[]): WebFlags {
  const { values } = parseArgs({ args, options: OPTIONS, strict: false });
  const textOf = (name: string): string | undefined => values[name]?.toString();
  return webFlags({
    host: textOf('host'),
    port: textOf('port'),
    auth: textOf('auth'),
    tls: !values['no-tls'],
    web: !values['no-web'],
  });
}

export interface WebOptions {
  host?: string;
  port?: string;
  auth?: string;
  tls?: boolean;
  web?: boolean;
}

/** Holds only what was given. Giving anything but `--no-web` asks for the server. */
export function webFlags({ host, port, auth, tls, web }: WebOptions): WebFlags {
  const given = {
    ...(host !== undefined && { host }),
    ...(port !== undefined && { port: portOf(port, '--port') }),
    ...(auth !== undefined && { auth }),
    ...(tls === false && { tls }),
  };
  if (web === false) return { ...given, enabled: false };
  return Object.keys(given).length > 0 ? { ...given, enabled: true } : {};
}

/**
 * The core may have been started from another environment, so the variables travel as flags. They
 * say how to serve, and do not ask for the server.
 */
export function withWebVariables(flags: WebFlags): WebFlags {
  const { PERCH_WEB_HOST: host, PERCH_WEB_PORT: port, PERCH_WEB_AUTH: auth } = process.env;
  return {
    ...(host && { host }),
    ...(port && { port: portOf(port, 'PERCH_WEB_PORT') }),
    ...(auth && { auth }),
    ...flags,
  };
}

function portOf(text: string, source: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new PerchError('invalid_input', `${source} takes a number up to 65535, not "${text}".`);
}
