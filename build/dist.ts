// Packages the bundle with electron-builder.
import { execFileSync, spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import manifest from '../package.json';
import { ROOT, run, TOOLS } from './commands';

const RELEASE = join(ROOT, 'release');

const SYSTEMS = [
  { platform: 'linux', name: 'Linux', flag: '--linux', installers: ['AppImage', 'deb'] },
  { platform: 'darwin', name: 'macOS', flag: '--mac', installers: ['dmg'] },
  { platform: 'win32', name: 'Windows', flag: '--win', installers: ['nsis'] },
];

/** The app as electron-builder leaves it, before it goes into an installer. */
export function unpackedApp(): string {
  const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
  if (process.platform === 'darwin') return join(RELEASE, `mac${arch}`, 'Perch.app');
  return join(RELEASE, `${process.platform === 'win32' ? 'win' : 'linux'}${arch}-unpacked`);
}

/** Fails if electron-builder does. */
export function runBuilder(electron: string, args: string[]): void {
  run(process.execPath, builderCommand(electron, args));
}

/** Builds the unpacked app, tries each installer, and says what became of each. */
export function buildWhatIsPossible(electron: string): void {
  runBuilder(electron, ['--dir']);
  const lines = [`Built      the app, in ${relative(ROOT, unpackedApp())}`];

  for (const { platform, name, flag, installers } of SYSTEMS) {
    for (const installer of installers) {
      const obstacle =
        platform === process.platform
          ? tryInstaller(electron, flag, installer)
          : `it can be built only on ${name}`;
      lines.push(
        obstacle ? `Not built  ${installer}: ${obstacle}` : `Built      ${installer}, in release`,
      );
    }
  }

  const version = versionOf(electron);
  const wanted = Number.parseInt(manifest.devDependencies.electron.slice(1), 10);
  if (Number.parseInt(version, 10) !== wanted) {
    lines.push(
      '',
      `This build has Electron ${version}, not ${wanted}. It is for tests, not for release.`,
    );
  }
  console.log(`\n${lines.join('\n')}`);
}

/** Gives the reason if it fails. */
function tryInstaller(electron: string, system: string, installer: string): string | undefined {
  console.log(`Building the ${installer}`);
  const command = builderCommand(electron, [system, installer, '--prepackaged', unpackedApp()]);
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    cwd: ROOT,
    encoding: 'utf8',
  });
  if (status === 0) return undefined;

  const cause = causeIn(stripVTControlCharacters(stdout + stderr));
  return `${cause}\n           For more: npm run dist -- ${system} ${installer}`;
}

function causeIn(output: string): string {
  const cause = output.match(/(?<=⨯ ).+?(?= {2}|$)/gm)?.at(-1) ?? 'electron-builder failed';
  if (/ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|fetch failed|Response code/.test(cause)) {
    return `its tools could not be downloaded from GitHub (${cause})`;
  }
  if (cause.includes('homepage')) {
    return 'it must name a homepage, and this clone has no GitHub remote to take one from';
  }
  return cause;
}

function builderCommand(electron: string, args: string[]): string[] {
  const depth = process.platform === 'darwin' ? '../../..' : '.';
  return [
    TOOLS.builder,
    `--config.electronDist=${realpathSync(join(dirname(electron), depth))}`,
    `--config.electronVersion=${versionOf(electron)}`,
    ...args,
  ];
}

function versionOf(electron: string): string {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const args = ['--print', 'process.versions.electron'];
  return execFileSync(electron, args, { env, encoding: 'utf8' }).trim();
}
