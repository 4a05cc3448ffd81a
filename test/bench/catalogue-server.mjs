// A server that offers what a JSON file lists, and answers at once: `node catalogue-server.mjs FILE`.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { tools, resources, prompts, text } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const content = { type: 'text', text };

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {} },
    serverInfo: { name: 'catalogue', version: '1' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  'tools/call': () => ({ content: [content] }),
  'resources/list': () => ({ resources }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text }] }),
  'resources/subscribe': () => ({}),
  'resources/unsubscribe': () => ({}),
  'prompts/list': () => ({ prompts }),
  'prompts/get': () => ({ messages: [{ role: 'user', content }] }),
  'completion/complete': () => ({ completion: { values: ['one'] } }),
};

createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = RESULTS[method]?.(params);
  const error = result ? undefined : { code: -32_601, message: 'Method not found' };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result, error }));
});
