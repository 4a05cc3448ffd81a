import fs from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect } from 'vitest';
import { test } from '../support/fixtures';

test('config resolve applies the layers in order, and its export reads back the same', async ({
  perch,
}) => {
  const sets = (layer: string, names: string) =>
    [...names].map((name) => `environment.${name}="${layer}"`);
  perch.write(
    '.perch/config.toml',
    `\uFEFFlanguages = ["r"] # mine\r\n${sets('global', 'BCD').join('\r\n')}`,
  );
  perch.write('project/.perch/config.toml', `r = "/opt/R"\n${sets('project', 'CD').join('\n')}`);
  const defaults = sets('default', 'ABCD').flatMap((each) => ['--default-config', each]);
  const resolve = async (...flags: string[]) => {
    const { stdout } = await perch.run([
      ...defaults,
      'config',
      'resolve',
      '--format',
      'json',
      ...flags,
    ]);
    return Object.values(JSON.parse(stdout).environment).join(' ');
  };

  expect((await perch.run(['config', 'resolve'])).stderr).toContain('perch config trust');
  expect(await resolve()).toBe('default global global global');
  await perch.cli('config', 'trust');
  expect(await resolve('-c', 'environment.D=flag')).toBe('default global project flag');
  expect(await resolve('--no-project-config')).toBe('default global global global');
  expect(await resolve('--no-global-config')).toBe('default default project project');
  expect(await resolve('--no-config')).toBe('default default default default');

  const env = { PERCH_LANGUAGES: '[python, sql]', PERCH_SANDBOX_PROFILE: 'workspace' };
  const flags = [
    '-c',
    'environment=null',
    '-c',
    'sandbox.profile=read_only',
    '-c',
    'r.vanilla=true',
    '--writable-root',
    'out',
  ];
  const exported = (await perch.run(['config', 'resolve', ...flags], { env })).stdout;
  expect(parse(exported)).toEqual({
    languages: ['python', 'sql'],
    r: { executable: '/opt/R', vanilla: true },
    sandbox: { filesystem: { read_write: ['out'] } },
  });

  const file = perch.write('session.toml', exported);
  const full = await perch.cli('config', 'resolve', '--config-file', file, '--full', '--json');
  expect(JSON.parse(full).sandbox.profile).toBe('read_only');
  expect(
    await perch.cli('config', 'resolve', '--config-file', perch.write('full.json', full)),
  ).toBe(exported);
  expect(await perch.json('config', 'resolve', '--no-config')).toEqual({});
  expect((await perch.json('status')).core).toBeNull();
});

test('config init writes a starter that is trusted, and never overwrites', async ({ perch }) => {
  const file = join(perch.project, '.perch/config.toml');
  const flags = ['-c', 'r.resolution=disabled', 'config', 'init', '-c', 'r.packages=[]'];

  const preview = await perch.cli(...flags, '--dry-run');
  expect(fs.readdirSync(perch.project)).toEqual([]);
  await perch.cli(...flags);
  const content = fs.readFileSync(file, 'utf8');
  expect(preview).toContain(content);
  expect(parse(content)).toEqual({
    sandbox: { profile: 'workspace' },
    r: { resolution: 'disabled', packages: [] },
  });
  expect(await perch.json('config', 'resolve')).toMatchObject({
    sandbox: { profile: 'workspace' },
  });

  const refusals = {
    'already exists': ['--dry-run'],
    'cannot be used with': ['--global', '--directory', '.'],
    'not a directory': ['--directory', 'absent'],
    'unknown option': ['--global', '--no-config'],
    'no such setting': ['--global', '-c', 'sandbox.profil=workspace'],
  };
  for (const [reason, args] of Object.entries(refusals)) {
    const refused = await perch.run(['config', 'init', ...args]);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  }
  expect(fs.readFileSync(file, 'utf8')).toBe(content);

  // What an agent writes could widen its own sandbox, so it waits for the user.
  const asAgent = { cwd: join(perch.write('other/file', ''), '..'), env: { PERCH_AGENT: '1' } };
  expect((await perch.run(['config', 'init', '--global'], asAgent)).code).toBe(1);
  await perch.run(['config', 'init'], asAgent);
  expect((await perch.run(['config', 'resolve'], asAgent)).stderr).toContain('is ignored');

  await perch.cli('config', 'init', '--global');
  expect(fs.statSync(perch.paths.config).mode & 0o777).toBe(0o600);
});

test('a project file that is too large is ignored, and the notice says why', async ({ perch }) => {
  perch.write('project/.perch/config.toml', `r = "/opt/R"\n#${'x'.repeat(1024 * 1024)}`);
  const notice = expect.stringContaining('is ignored, because it is larger than 1 MiB');

  expect(await perch.run(['config', 'trust'])).toMatchObject({ code: 1, stderr: notice });
  expect(await perch.run(['config', 'resolve', '--json'])).toMatchObject({
    stdout: '{}\n',
    stderr: notice,
  });
});

test('PERCH_CONFIG names the file that is read and edited, also by a core that a client starts', async ({
  perch,
}) => {
  const usual = perch.write('.perch/config.toml', '');
  const chosen = perch.write('project/my settings.toml', '');
  const using = (file: string, ...args: string[]) =>
    perch.run(args, { env: { PERCH_CONFIG: file } });

  expect((await using('typo.toml', 'config', 'resolve')).stderr).toContain('Check PERCH_CONFIG');
  // A slip leaves no core behind, which would refuse the command once it is put right.
  expect((await using('typo.toml', 'mode')).stderr).toContain('Check PERCH_CONFIG');
  await using('my settings.toml', 'servers', 'add', 'notes', '--', 'true');
  expect(fs.readFileSync(chosen, 'utf8')).toContain('[servers.notes]');
  expect(fs.readFileSync(usual, 'utf8')).toBe('');

  await perch.cli('quit');
  await perch.run(['mode'], { env: { PERCH_AGENT: '1' } });
  expect(await using(usual, 'servers', 'list')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Perch is running with ${chosen}`),
  });

  await perch.cli('quit');
  expect(await perch.json('servers', 'list')).toEqual([]);
});
