// A server that offers what a JSON file lists, and answers at once: `node catalogue-server.mjs FILE`.
import { readFileSync } from 'node:fs';
import { serve } from './bare-server.mjs';

const { tools, resources, prompts, text } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const content = { type: 'text', text };

const RESULTS = {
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

const CAPABILITIES = { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {} };

serve('catalogue', CAPABILITIES, RESULTS);
