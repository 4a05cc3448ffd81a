// The least that an MCP server over stdio can do, so that a benchmark times what stands before it.
import { createInterface } from 'node:readline';

/** `results` gives, by method, a function from the request's parameters to its result. */
export function serve(name, capabilities, results) {
  const serverInfo = { name, version: '1' };
  const methods = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo }),
    ...results,
  };

  createInterface(process.stdin).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const result = methods[method]?.(params);
    const error = result ? undefined : { code: -32_601, message: 'Method not found' };
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result, error }));
  });
}
