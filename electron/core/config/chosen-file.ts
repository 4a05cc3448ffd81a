// Only the process that starts a core can give it PERCH_CONFIG, so the core leaves word of its file.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PerchError } from '../../../preload/contract/errors';
import { readIfPresent, writeOwnFile } from '../files';
import { type Paths, perchPaths } from '../paths';

export function recordConfigFile(paths: Paths): void {
  if (paths.isConfigChosen) writeOwnFile(recordOf(paths), paths.config);
  else rmSync(recordOf(paths), { force: true });
}

/** Agents strip the variables of what they start, so their tools go by the file of the last core. */
export function withLastConfigFile(paths: Paths): Paths {
  return perchPaths({ PERCH_HOME: paths.home, PERCH_CONFIG: readIfPresent(recordOf(paths)) });
}

/** Only the usual file may be absent: a slip in PERCH_CONFIG must not bring the defaults. */
export function assertChosenFileExists({ config, isConfigChosen }: Paths): void {
  if (!isConfigChosen || statSync(config, { throwIfNoEntry: false })?.isFile()) return;
  throw new PerchError(
    'invalid_config',
    `There is no file ${config}. Check PERCH_CONFIG, or start Perch without it.`,
  );
}

/** A command that names one file must not quietly read or change another. */
export function assertCoreUsesConfigFile(paths: Paths): void {
  if (!paths.isConfigChosen) return;

  const { config } = withLastConfigFile(paths);
  if (config === paths.config) return;
  throw new PerchError(
    'invalid_config',
    `Perch is running with ${config}, not ${paths.config}. Run \`perch quit\` first, or unset PERCH_CONFIG.`,
  );
}

function recordOf(paths: Paths): string {
  return join(paths.run, 'config-file');
}
