import type { Input } from '../../preload/contract';
import { hasCode } from '../../preload/contract/errors';
import type { serverCalls } from '../../preload/contract/servers';
import type { Lazy } from '../core/lazy';
import { assertShallow } from '../core/nesting';
import { Queue } from '../core/queues';
import type { Caller, Context, Handlers, Subject } from '../core/subject';
import { noSignIn } from '../oauth/sign-in';
import type { Work } from './request';
import { Requests } from './requests';
import type { Servers } from './servers';
import { signInTo, urlOf } from './signing-in';

const METHOD_NOT_FOUND = '-32601';

export function serversSubject(
  context: Context,
  lazyServers: Lazy<Servers>,
): Subject<typeof serverCalls> {
  const servers = lazyServers.get;
  const requests = new Requests();
  const request = <Result>(
    input: Input<'servers.tools'>,
    caller: Caller,
    work: Work<Result>,
  ): Promise<Result> => requests.run(servers().find(input.server), input, caller, work);

  // Each of these changes both config.toml and the keychain.
  const changes = new Queue();
  const manage = () => import('./manage');
  const documents = () => import('../oauth/client-document');

  const handlers: Handlers<typeof serverCalls> = {
    'servers.list': () => {
      context.config.refresh();
      return servers().list();
    },
    'servers.add': (server) =>
      changes.run(async () => (await manage()).addServer(context, servers().broker, server)),
    'servers.remove': ({ server }) =>
      changes.run(async () => {
        const { removeServer } = await manage();
        return removeServer(context, servers().broker, servers().findNamed(server).server);
      }),
    'servers.setSecrets': ({ server, secrets }) =>
      changes.run(async () => {
        const upstream = servers().findNamed(server);
        await (await manage()).setSecrets(servers().broker, upstream.server, secrets);
        servers().useNewCredentials(upstream);
      }),
    'servers.disconnect': ({ server }) => servers().find(server).close(),
    'servers.log': ({ server }) => servers().find(server).log.read(),

    'servers.signIn': (input, caller) =>
      signInTo(context, servers().broker, servers().find(input.server), input, caller),
    'servers.pasteRedirect': ({ server, redirect }) => {
      const signIn = servers().broker.signInFor(urlOf(servers().find(server)));
      if (!signIn) throw noSignIn();
      signIn.paste(redirect);
    },
    'servers.cancelSignIn': ({ server }) => {
      const url = urlOf(servers().find(server));
      servers().broker.signInFor(url)?.cancel();
    },
    'servers.signOut': ({ server, forget }) =>
      servers().broker.signOut(urlOf(servers().find(server)), { forget }),

    'servers.tools': async (input, caller) => {
      const upstream = servers().find(input.server);
      const { tools } = await requests.run(upstream, input, caller, (client, options) =>
        client.listTools(undefined, options),
      );
      upstream.setToolCount(tools.length);
      return tools;
    },
    'servers.callTool': (input, caller) => {
      assertShallow(input.args, 'The request');
      return request(input, caller, (client, options) =>
        client.callTool({ name: input.name, arguments: input.args }, options),
      );
    },
    'servers.resources': (input, caller) =>
      request(input, caller, async (client, options) => {
        const { resources } = await client.listResources(undefined, options);
        const { resourceTemplates } = await client
          .listResourceTemplates(undefined, options)
          .catch((error) => {
            if (!hasCode(error, METHOD_NOT_FOUND)) throw error;
            return { resourceTemplates: [] };
          });
        return { resources, resourceTemplates };
      }),
    'servers.readResource': (input, caller) =>
      request(input, caller, (client, options) => client.readResource({ uri: input.uri }, options)),
    'servers.prompts': (input, caller) =>
      request(input, caller, async (client, options) => {
        return (await client.listPrompts(undefined, options)).prompts;
      }),
    'servers.getPrompt': (input, caller) =>
      request(input, caller, (client, options) =>
        client.getPrompt({ name: input.name, arguments: input.args }, options),
      ),
    'servers.cancel': ({ requestId }) => requests.cancel(requestId),
    'servers.answer': ({ id, ...answer }) => requests.answer(id, answer),

    'oauth.register': (input) =>
      changes.run(async () => (await documents()).register(context, servers().broker, input)),
    'oauth.document': async () => (await documents()).ownDocument(servers().broker),
    'oauth.checkDocument': async () => {
      await (await documents()).checkHostedDocument(servers().broker);
    },

    'secrets.status': () => servers().broker.secrets.status,
    'secrets.unlock': async ({ passphrase }) => {
      await servers().broker.secrets.unlock(passphrase);
      servers().secretStoreChanged();
    },
    'secrets.useStore': async ({ store, ...options }) => {
      await servers().broker.secrets.moveTo(store, options);
      servers().secretStoreChanged();
    },
  };

  return {
    handlers,
    isBusy: () => lazyServers.ifMade?.broker.isBusy ?? false,
    close: () => lazyServers.ifMade?.close(),
  };
}
