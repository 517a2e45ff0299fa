// An MCP server on standard input and output, with a hundred wordy tools that do nothing.
import { createInterface } from 'node:readline';

const tools = Array.from({ length: 100 }, (_, index) => ({
  name: `count_shelf_${index}`,
  description: `Counts the boxes on shelf ${index} of the warehouse. `.repeat(12),
  inputSchema: { type: 'object', properties: { aisle: { type: 'string' } } },
}));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const serverInfo = { name: 'warehouse', version: '1.0.0' };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
