// A server whose tools talk back before they answer: `node asking-server.mjs legacy|modern FILE`.
// The file holds the text that they say.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

const [era, file] = process.argv.slice(2);
const text = readFileSync(file, 'utf8');
let cancelled;

/** For a legacy client, the SDK turns this into a request. */
const asking = (method, params) => (request) =>
  request.inputResponses?.only
    ? undefined
    : { resultType: 'input_required', inputRequests: { only: { method, params } } };

function progress({ notify, _meta: { progressToken } }, message) {
  const params = { progressToken, progress: 1, message };
  return notify({ method: 'notifications/progress', params });
}

const TOOLS = {
  elicitation: asking('elicitation/create', {
    message: text,
    requestedSchema: { type: 'object', properties: {} },
  }),
  sampling: asking('sampling/createMessage', {
    messages: [{ role: 'user', content: { type: 'text', text } }],
    maxTokens: 100,
  }),
  roots: asking('roots/list', {}),
  progress: (request) => progress(request, text),
  logging: (request) => request.log('info', text),
  async hang(request) {
    cancelled = once(request.signal, 'abort');
    await progress(request);
    await cancelled;
  },
  async cancelled() {
    await cancelled;
  },
};

function createServer() {
  const capabilities = { tools: {}, logging: {} };
  const server = new Server({ name: 'asking', version: '1' }, { capabilities });
  server.setRequestHandler('tools/list', () => ({
    tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } })),
  }));
  server.setRequestHandler(
    'tools/call',
    async ({ params }, { mcpReq }) => (await TOOLS[params.name](mcpReq)) ?? { content: [] },
  );
  return server;
}

if (era === 'modern') serveStdio(createServer, { legacy: 'reject' });
else await createServer().connect(new StdioServerTransport());
