// A server with many tools, each of which answers at once: `node gateway-scale.mjs COUNT`.
import { serve } from './bare-server.mjs';

const tools = Array.from({ length: Number(process.argv[2]) }, (_, index) => ({
  name: `tool_${index}`,
  description: `Looks up record ${index}. ${'It explains itself at some length. '.repeat(8)}`,
  inputSchema: {
    type: 'object',
    properties: { text: { type: 'string', description: 'What to look for' } },
  },
}));

const RESULTS = {
  'tools/list': () => ({ tools }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: params.arguments.text }] }),
};

const CAPABILITIES = { tools: {} };

serve('many', CAPABILITIES, RESULTS);
