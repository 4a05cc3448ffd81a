import { randomUUID } from 'node:crypto';
import type { gatewayCalls } from '../../preload/contract/gateway';
import { Lazy } from '../core/lazy';
import type { Context, Handlers, Subject } from '../core/subject';
import { Servers } from '../mcp/servers';
import type { BuiltInTools, GatewayClient } from './client';
import { requireFile } from './controls/active-file';
import type { Controls } from './controls/controls';
import type { Gateway } from './gateway';
import { HttpPort } from './http/port';
import { ListFiles } from './list-files';

/** The servers and the gateway over them, each made when it is first needed. */
export interface GatewayParts {
  servers: Lazy<Servers>;
  gateway: Lazy<Promise<Gateway>>;
}

export function gatewayParts(context: Context, controls: Controls): GatewayParts {
  const servers = new Lazy(() => {
    const made = new Servers(context);
    const followFile = (): void => made.setActiveFile(controls.activeFile.path ?? undefined);
    controls.activeFile.changed.listen(followFile);
    followFile();
    // Here, since a login can change while the gateway is not loaded.
    made.credentialsChanged.listen((server) => new ListFiles(context).expire(server));
    return made;
  });
  const gateway = new Lazy(async () => {
    const { Gateway } = await import('./gateway');
    return new Gateway(context, servers.get(), controls);
  });
  return { servers, gateway };
}

export function gatewaySubject(
  context: Context,
  parts: GatewayParts,
  builtInFor?: (client: GatewayClient) => BuiltInTools | Promise<BuiltInTools>,
): Subject<typeof gatewayCalls> {
  const http = new HttpPort(context, parts.gateway.get);

  const handlers: Handlers<typeof gatewayCalls> = {
    async 'gateway.open'({ stream, options, ...launch }, caller) {
      const [gateway, { Session }, { serveStream }] = await Promise.all([
        parts.gateway.get(),
        import('./front/session'),
        import('./front/stream'),
      ]);
      context.config.refresh();

      const client: GatewayClient = {
        ...launch,
        id: randomUUID(),
        name: options.name ?? 'MCP client',
        options: { ...options, file: options.file && requireFile(options.file) },
        signal: caller.signal,
      };
      // Its flags, directory and variables would give code rights that it lacks itself.
      const builtIn = caller.isSandboxed ? undefined : await builtInFor?.(client);
      serveStream(new Session(gateway, client, builtIn), caller, stream);
    },
    'gateway.httpAccess': () => http.access(),
    'gateway.rotateToken': () => http.rotateToken(),
  };

  return {
    handlers,
    isBusy: () => http.isListening,
    async close() {
      await parts.servers.ifMade?.finishCalls();
      await http.close();
    },
  };
}
