import type {
  CallToolResult,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
  Tool,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { noInput, noOutput, OWNER, text } from './define';

export type {
  CallToolResult,
  ContentBlock,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType as ResourceTemplate,
  Tool,
} from '@modelcontextprotocol/client';

export const authMode = z.enum(['auto', 'cimd', 'dcr']);
export const port = z.int().check(z.minimum(0), z.maximum(65_535));
/** A timer holds no more than 24 days, and nobody waits more than one. */
export const seconds = z.number().check(z.positive(), z.maximum(86_400));

const strings = z.record(text, z.string());

const serverStatus = z.object({
  /** The name in config.toml, or the URL of a server that is used without one. */
  name: z.string(),
  kind: z.enum(['local', 'remote']),
  /** The command line, or the URL without its query. */
  target: z.string(),
  state: z.enum(['idle', 'connecting', 'connected', 'needsSignIn', 'signingIn', 'failed']),
  lastError: z.nullable(z.object({ code: z.string(), message: z.string(), at: z.number() })),
  signedIn: z.boolean(),
  /** The page that a sign-in is waiting on. */
  signInUrl: z.nullable(z.string()),
  toolCount: z.nullable(z.number()),
  protocolVersion: z.nullable(z.string()),
  /** Names only: values never leave the core. */
  secrets: z.object({
    env: z.array(z.string()),
    headers: z.array(z.string()),
    clientSecret: z.boolean(),
  }),
});

/** Far past any key or certificate. The keychain takes a long one in many parts, which is slow. */
const MAX_SECRET_LENGTH = 64_000;

const fitsKeychain = z.maxLength(MAX_SECRET_LENGTH);
const secretStrings = z.record(text, z.string().check(fitsKeychain));

const serverSecrets = z.object({
  env: z.optional(secretStrings),
  headers: z.optional(secretStrings),
  clientSecret: z.optional(text.check(fitsKeychain)),
});

const newServer = z.object({
  name: text,
  url: z.optional(text),
  transport: z.optional(z.enum(['http', 'sse'])),
  command: z.optional(text),
  args: z.optional(z.array(z.string())),
  cwd: z.optional(text),
  /** These two are written to config.toml. Anything private belongs in `secrets`. */
  env: z.optional(strings),
  headers: z.optional(strings),
  secrets: z.optional(serverSecrets),
  auth: z.optional(authMode),
  clientId: z.optional(text),
  scopes: z.optional(z.array(text)),
  callbackPort: z.optional(port),
});

const secretStore = z.enum(['keychain', 'file']);

const secretStoreStatus = z.object({
  store: secretStore,
  /** Whether the encrypted file is waiting for its passphrase. */
  locked: z.boolean(),
});

const clientDocument = z.object({
  url: z.string(),
  clientName: z.string(),
  redirectUri: z.string(),
  /** The JSON to host at `url`. It holds the public key only. */
  content: z.string(),
});

const question = z.object({
  id: z.string(),
  server: z.string(),
  message: z.string(),
  schema: z.record(z.string(), z.unknown()),
});

const answer = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: z.optional(
    z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])),
  ),
});

export type AuthMode = z.infer<typeof authMode>;
export type ServerStatus = z.infer<typeof serverStatus>;
export type ServerSecrets = z.infer<typeof serverSecrets>;
export type NewServer = z.infer<typeof newServer>;
export type SecretStoreStatus = z.infer<typeof secretStoreStatus>;
export type ClientDocument = z.infer<typeof clientDocument>;
/** A server asking the user for input in the middle of a call. */
export type ServerQuestion = z.infer<typeof question>;
export type ServerAnswer = z.infer<typeof answer>;

/** A name from config.toml, or a URL. */
const byServer = z.object({ server: text });

const request = z.extend(byServer, {
  /** Chosen by the caller, to match progress to the request and to cancel it. */
  requestId: z.optional(text),
  timeoutSeconds: z.optional(seconds),
  /** Whether the caller will reply to `servers.question`. If not, questions are declined. */
  answersQuestions: z.optional(z.boolean()),
});

const signedOut = z.object({
  wasSignedIn: z.boolean(),
  /** Why the tokens, though deleted here, could not be revoked. */
  warning: z.nullable(z.string()),
});

function ownerCall<Input extends z.ZodMiniType, Output extends z.ZodMiniType>(
  input: Input,
  output: Output,
): { access: typeof OWNER; input: Input; output: Output } {
  return { access: OWNER, input, output };
}

export const serverCalls = {
  /** Connects to nothing, and does not open the keychain. */
  'servers.list': ownerCall(noInput, z.array(serverStatus)),
  'servers.add': ownerCall(newServer, noOutput),
  'servers.remove': ownerCall(byServer, signedOut),
  /** Replaces the secrets that are given, and keeps the others. */
  'servers.setSecrets': ownerCall(z.extend(byServer, { secrets: serverSecrets }), noOutput),
  /** Ends the connection or process. The next request starts another. */
  'servers.disconnect': ownerCall(byServer, noOutput),
  'servers.log': ownerCall(byServer, z.string()),

  /** Answers when the sign-in has finished, which it does even if the caller leaves. */
  'servers.signIn': ownerCall(
    z.extend(byServer, {
      auth: z.optional(authMode),
      port: z.optional(port),
      /** The CLI leaves this off and opens the browser itself, on `servers.authorize`. */
      openBrowser: z.optional(z.boolean()),
    }),
    noOutput,
  ),
  'servers.pasteRedirect': ownerCall(z.extend(byServer, { redirect: text }), noOutput),
  'servers.cancelSignIn': ownerCall(byServer, noOutput),
  /** With `forget`, also drops the remembered way of signing in. */
  'servers.signOut': ownerCall(z.extend(byServer, { forget: z.optional(z.boolean()) }), signedOut),

  'servers.tools': ownerCall(request, z.custom<Tool[]>()),
  'servers.callTool': ownerCall(
    z.extend(request, { name: text, args: z.record(z.string(), z.unknown()) }),
    z.custom<CallToolResult>(),
  ),
  'servers.resources': ownerCall(
    request,
    z.custom<{ resources: Resource[]; resourceTemplates: ResourceTemplateType[] }>(),
  ),
  'servers.readResource': ownerCall(
    z.extend(request, { uri: text }),
    z.custom<ReadResourceResult>(),
  ),
  'servers.prompts': ownerCall(request, z.custom<Prompt[]>()),
  'servers.getPrompt': ownerCall(
    z.extend(request, { name: text, args: strings }),
    z.custom<GetPromptResult>(),
  ),
  'servers.cancel': ownerCall(z.object({ requestId: text }), noOutput),
  'servers.answer': ownerCall(z.extend(answer, { id: text }), noOutput),

  'oauth.register': ownerCall(
    z.object({
      url: text,
      clientName: z.optional(text),
      redirectUri: z.optional(text),
      regenerateKeys: z.optional(z.boolean()),
    }),
    clientDocument,
  ),
  'oauth.document': ownerCall(noInput, z.nullable(clientDocument)),
  /** Fails with the reason, unless the hosted document is the registered one. */
  'oauth.checkDocument': ownerCall(noInput, noOutput),

  'secrets.status': ownerCall(noInput, secretStoreStatus),
  'secrets.unlock': ownerCall(z.object({ passphrase: text }), noOutput),
  /** Moves every secret to a store. `discard` leaves behind those that cannot be read. */
  'secrets.useStore': ownerCall(
    z.object({
      store: secretStore,
      passphrase: z.optional(text),
      discard: z.optional(z.boolean()),
    }),
    noOutput,
  ),
};

export const serverEvents = {
  'servers.changed': { access: OWNER, payload: z.array(serverStatus) },
  /** To a caller of `servers.signIn`. Only one of those who share a sign-in is told to open it. */
  'servers.authorize': {
    access: OWNER,
    payload: z.object({ url: z.string(), shouldOpen: z.boolean(), note: z.nullable(z.string()) }),
  },
  'servers.progress': {
    access: OWNER,
    payload: z.object({
      requestId: z.optional(z.string()),
      progress: z.number(),
      total: z.optional(z.number()),
      message: z.optional(z.string()),
    }),
  },
  'secrets.changed': { access: OWNER, payload: secretStoreStatus },
  'servers.question': { access: OWNER, payload: question },
};
