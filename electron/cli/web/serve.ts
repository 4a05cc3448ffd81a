import { renderUnicodeCompact } from 'uqr';
import type { CoreClient } from '../../../preload/contract';
import { PerchError } from '../../../preload/contract/errors';
import type { WebFlags, WebStatus } from '../../../preload/contract/web';
import { withWebVariables } from '../../web/flags';
import { acrossHandovers } from '../core';
import { type JsonOption, print, report, warn } from '../output';

/** Its blocks are the light squares. In a light theme's own colours the code would be a negative. */
const WHITE_ON_BLACK = '\x1b[38;5;231;48;5;16m';
const RESET = '\x1b[0m';

/** The core serves for as long as this command stays connected to it. */
export async function serveWeb(flags: WebFlags, options: JsonOption = {}): Promise<void> {
  // Being told to stop is how this ends well, and a service manager reads the exit code.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
  await acrossHandovers((core) => holdOn(core, withWebVariables(flags), options));
}

async function holdOn(core: CoreClient, flags: WebFlags, options: JsonOption): Promise<never> {
  const first = await core.call('web.hold', flags);
  let shown = first.link;

  core.on('web.changed', (status) => {
    if (status.link === shown) return;
    shown = status.link;
    printAddress(status, options);
  });
  printAddress(first, options);

  await core.closed;
  throw new PerchError('disconnected', 'Perch has quit.');
}

export function printAddress({ serving, link, problem }: WebStatus, options: JsonOption): void {
  if (problem) warn(problem);
  if (!serving || !link) return;

  report(options, { ...serving, url: link }, () => `Perch is at ${link}`);
  if (serving.isExposed && !serving.isEncrypted) {
    warn('This is plain HTTP: anyone who can watch the network can take a shell on this machine.');
  } else if (serving.isExposed) {
    warn('Other machines can reach this, and whoever signs in has a shell on this one.');
  }
  if (options.json) return;

  if (serving.fingerprint) {
    print('Your browser will not know its certificate. Check that its SHA-256 fingerprint is');
    print(serving.fingerprint);
  }
  if (serving.isExposed && process.stdout.isTTY) printQrCode(link);
}

function printQrCode(link: string): void {
  const lines = renderUnicodeCompact(link, { border: 2 }).split('\n');
  process.stdout.write(`\n${lines.map((line) => WHITE_ON_BLACK + line + RESET).join('\n')}\n`);
}
