// The server that the conformance suite expects to find, for the gateway to stand in front of.
// `node conformance-server.mjs legacy|modern` serves it on stdio, in that era alone.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { ProtocolError, ResourceNotFoundError, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

export const WATCHED = 'test://watched-resource';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const SILENCE = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAAB9AAACABAAZGF0YQIAAAA=';
const IMAGE = { type: 'image', data: PIXEL, mimeType: 'image/png' };

const text = (value) => ({ type: 'text', text: value });
const says = (value) => ({ content: [text(value)] });
const embedded = (uri) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Embedded' },
});

const form = (message, properties = { name: { type: 'string' } }) => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties } },
});
const sample = (prompt) => ({
  method: 'sampling/createMessage',
  params: { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 },
});
const page = (elicitationId) => ({
  mode: 'url',
  message: 'Pay here',
  url: 'https://shop.example.test/pay',
  elicitationId,
});
const ROOTS = { method: 'roots/list', params: {} };

/** Asks until it has every answer. For a legacy client, the SDK turns that into requests. */
function asking({ inputResponses = {}, requestState }, inputRequests, { state, wrap = says } = {}) {
  if (state && ![undefined, state].includes(requestState())) {
    throw new ProtocolError(-32602, 'The state has been altered');
  }
  if (Object.keys(inputRequests).every((key) => key in inputResponses)) {
    return wrap(`state-ok ${JSON.stringify(inputResponses)}`);
  }
  return { resultType: 'input_required', inputRequests, requestState: state };
}

const choices = ['one', 'two'].map((value) => ({ const: value, title: value.toUpperCase() }));

const DEFAULTS = {
  name: { type: 'string', default: 'John Doe' },
  age: { type: 'integer', default: 30 },
  score: { type: 'number', default: 95.5 },
  status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
  verified: { type: 'boolean', default: true },
};

const ENUMS = {
  untitledSingle: { type: 'string', enum: ['one', 'two'] },
  titledSingle: { type: 'string', oneOf: choices },
  legacyEnum: { type: 'string', enum: ['one', 'two'], enumNames: ['One', 'Two'] },
  untitledMulti: { type: 'array', items: { type: 'string', enum: ['one', 'two'] } },
  titledMulti: { type: 'array', items: { anyOf: choices } },
};

async function logThrice({ log }) {
  for (const step of ['started', 'working', 'finished']) {
    await log('info', step);
  }
  return says('Logged');
}

const waitingToBeJoined = [];

const added = { tools: [], prompts: [] };

async function addTo(kind, server) {
  added[kind].push(`added_${added[kind].length}`);
  await server.notification({ method: `notifications/${kind}/list_changed` });
  return says('Added');
}

const TOOLS = {
  test_simple_text: () => says('This is a simple text response for testing.'),
  test_image_content: () => ({ content: [IMAGE] }),
  test_audio_content: () => ({
    content: [{ type: 'audio', data: SILENCE, mimeType: 'audio/wav' }],
  }),
  test_embedded_resource: () => ({ content: [embedded('test://embedded-resource')] }),
  test_multiple_content_types: () => ({ content: [text('All'), IMAGE, embedded('test://mixed')] }),
  test_error_handling: () => ({ ...says('This tool always fails'), isError: true }),
  test_tool_with_logging: logThrice,
  test_logging_tool: logThrice,
  async test_tool_with_progress({ notify, _meta: { progressToken } }) {
    for (const progress of [0, 50, 100]) {
      const params = { progressToken, progress, total: 100 };
      await notify({ method: 'notifications/progress', params });
    }
    return says('Finished');
  },

  test_sampling: (request, { prompt }) => asking(request, { reply: sample(prompt) }),
  test_missing_capability: (request) => asking(request, { reply: sample('Hello') }),
  test_elicitation: (request, { message }) => asking(request, { user: form(message) }),
  test_streaming_elicitation: (request) => asking(request, { user: form('Who?') }),
  test_elicitation_sep1034_defaults: (request) => asking(request, { user: form('Who?', DEFAULTS) }),
  test_elicitation_sep1330_enums: (request) => asking(request, { user: form('Which?', ENUMS) }),

  test_input_required_result_elicitation: (request) => asking(request, { user_name: form('Who?') }),
  test_input_required_result_sampling: (request) =>
    asking(request, { capital_question: sample('What is the capital of France?') }),
  test_input_required_result_list_roots: (request) => asking(request, { client_roots: ROOTS }),
  test_input_required_result_request_state: (request) =>
    asking(request, { confirm: form('Sure?', { ok: { type: 'boolean' } }) }, { state: 'asked' }),
  test_input_required_result_tampered_state: (request) =>
    asking(request, { confirm: form('Sure?', { ok: { type: 'boolean' } }) }, { state: 'asked' }),
  test_input_required_result_multiple_inputs(request) {
    const questions = { user_name: form('Who?'), greeting: sample('Greet'), client_roots: ROOTS };
    return asking(request, questions, { state: 'asked' });
  },
  test_input_required_result_multi_round(request) {
    if (!request.requestState()) return asking(request, { step1: form('Who?') }, { state: '1' });
    const second = { step2: form('Colour?', { color: { type: 'string' } }) };
    return asking({ ...request, requestState: () => '2' }, second, { state: '2' });
  },
  test_input_required_result_capabilities(request) {
    const { elicitation, sampling } =
      request.envelope['io.modelcontextprotocol/clientCapabilities'];
    return asking(request, {
      ...(elicitation && { user_name: form('Who?') }),
      ...(sampling && { greeting: sample('Greet') }),
    });
  },

  test_trigger_tool_change: (_, __, server) => addTo('tools', server),
  test_trigger_prompt_change: (_, __, server) => addTo('prompts', server),
  async ask_when_joined({ log, send }) {
    const joined = new Promise((resolve) => waitingToBeJoined.push(resolve));
    await log('info', 'Waiting');
    await joined;
    return says(JSON.stringify(await send(form('Late'))));
  },
  async join() {
    for (const release of waitingToBeJoined.splice(0)) release();
    await sleep(100);
    return says('Joined');
  },
  send_to_page: (request, { id }) =>
    asking(request, { visit: { method: 'elicitation/create', params: page(id) } }),
  refuse_until_visited(_, { id }) {
    throw new ProtocolError(-32042, 'Visit this first', { elicitations: [page(id)] });
  },
  async finish_page(_, { id }, server) {
    const params = { elicitationId: id };
    await server.notification({ method: 'notifications/elicitation/complete', params });
    return says('Finished');
  },
  async touch(_, __, server) {
    const isWanted = server.subscribed.has(WATCHED) || process.argv[2] === 'modern';
    if (isWanted) await server.sendResourceUpdated({ uri: WATCHED });
    return says(isWanted ? 'Told' : 'Nobody is watching');
  },
};

const fromUser = (...parts) => ({ messages: parts.map((content) => ({ role: 'user', content })) });

const PROMPTS = {
  test_simple_prompt: () => fromUser(text('This is a simple prompt for testing.')),
  test_prompt_with_arguments: (_, { arg1, arg2 }) => fromUser(text(`${arg1} and ${arg2}`)),
  test_prompt_with_embedded_resource: (_, { resourceUri }) => fromUser(embedded(resourceUri)),
  test_prompt_with_image: () => fromUser(IMAGE, text('Describe it.')),
  test_input_required_result_prompt(request) {
    const questions = { user_context: form('For what?', { context: { type: 'string' } }) };
    return asking(request, questions, { wrap: (answer) => fromUser(text(answer)) });
  },
};

const RESOURCES = {
  'test://static-text': { mimeType: 'text/plain', text: 'Static text' },
  'test://static-binary': { mimeType: 'image/png', blob: PIXEL },
  [WATCHED]: { mimeType: 'text/plain', text: 'Watched' },
};

export function createServer() {
  const capabilities = {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { subscribe: true },
    completions: {},
    logging: {},
  };
  const instructions = 'Call the tools one by one.';
  const server = new Server({ name: 'fixture', version: '1.0.0' }, { capabilities, instructions });
  server.subscribed = new Set();
  const describe = (name) => ({ name, description: `The ${name} of the suite` });

  const handlers = {
    'tools/list': () => ({
      tools: [...Object.keys(TOOLS), ...added.tools].map((name) => ({
        ...describe(name),
        inputSchema: { type: 'object' },
      })),
    }),
    'tools/call': ({ name, arguments: args }, request) => TOOLS[name](request, args, server),
    'prompts/list': () => ({ prompts: [...Object.keys(PROMPTS), ...added.prompts].map(describe) }),
    'prompts/get': ({ name, arguments: args }, request) => PROMPTS[name](request, args),
    'completion/complete': ({ argument }) => ({ completion: { values: [`${argument.value}is`] } }),
    'resources/list': () => ({
      resources: Object.keys(RESOURCES).map((uri) => ({ ...describe(uri), uri })),
    }),
    'resources/templates/list': () => ({
      resourceTemplates: [{ ...describe('data'), uriTemplate: 'test://template/{id}/data' }],
    }),
    'resources/read'({ uri }) {
      const id = /^test:\/\/template\/(\w+)\/data$/.exec(uri)?.[1];
      const content = id ? { text: `Data for ${id}` } : RESOURCES[uri];
      if (!content) throw new ResourceNotFoundError(uri);
      return { contents: [{ uri, ...content }] };
    },
    'resources/subscribe': ({ uri }) => server.subscribed.add(uri) && {},
    'resources/unsubscribe'({ uri }) {
      server.subscribed.delete(uri);
      return {};
    },
  };
  for (const [method, handle] of Object.entries(handlers)) {
    server.setRequestHandler(method, ({ params }, { mcpReq }) => handle(params, mcpReq));
  }
  return server;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  if (process.argv[2] === 'modern') serveStdio(createServer, { legacy: 'reject' });
  else await createServer().connect(new StdioServerTransport());
}
