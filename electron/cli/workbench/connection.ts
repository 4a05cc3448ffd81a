import { Client } from '@modelcontextprotocol/client';
import { messageOf, PerchError } from '../../../preload/contract/errors';
import { install } from '../../core/install';
import { StdioTransport } from '../../mcp/stdio-transport';

/** Starts the bridge as a client would, and names the tools that it offers. */
export async function offeredTools(
  flags: string[],
  options: { signal: AbortSignal; timeout: number },
): Promise<string[]> {
  const transport = new StdioTransport({
    command: process.execPath,
    args: [install.script('cli'), 'bridge', ...flags],
    cwd: process.cwd(),
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    onStderr: (text) => process.stderr.write(text),
  });
  const client = new Client(
    { name: 'perch warmup', version: install.version },
    { versionNegotiation: { mode: 'legacy' } },
  );

  try {
    await client.connect(transport, options);
    const { tools } = await client.listTools(undefined, options);
    return tools.map(({ name }) => name);
  } catch (error) {
    options.signal.throwIfAborted();
    const cause = transport.ending ? `the bridge ${transport.ending}.` : messageOf(error);
    throw new PerchError('no_connection', `A client could not connect: ${cause}`);
  } finally {
    await transport.close();
  }
}
