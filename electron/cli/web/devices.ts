import { withCore } from '../core';
import { type JsonOption, print, report, table } from '../output';

export async function listDevices(options: JsonOption): Promise<void> {
  const { devices } = await withCore((core) => core.call('web.status'));
  const rows = devices.map(({ id, name, role, isConnected, seenAt }) => [
    id,
    name,
    role === 'owner' ? 'full' : 'sessions',
    isConnected ? 'now' : new Date(seenAt).toLocaleString(),
  ]);
  report(options, devices, () =>
    rows.length === 0
      ? 'No browser is paired.'
      : table([['ID', 'DEVICE', 'ACCESS', 'SEEN'], ...rows]),
  );
}

export async function revokeDevice(id: string): Promise<void> {
  await withCore((core) => core.call('web.revoke', { id }));
  print(`Revoked ${id}.`);
}
