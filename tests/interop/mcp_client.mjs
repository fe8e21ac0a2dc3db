// Drives the official TypeScript client. Reads {target, mode, calls} on stdin, and prints {revision, tools, results}.
import { json } from "node:stream/consumers";
import { Client, ClientCredentialsProvider, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { target, mode, calls } = await json(process.stdin);
const credentials = target.oauth
  ? { authProvider: new ClientCredentialsProvider(target.oauth) }
  : { requestInit: { headers: { Authorization: `Bearer ${target.token}` } } };
const transport = target.url
  ? new StreamableHTTPClientTransport(new URL(target.url), credentials)
  : new StdioClientTransport({ command: target.command[0], args: target.command.slice(1), env: process.env });
const client = new Client({ name: "interop", version: "1" }, { versionNegotiation: { mode } });
await client.connect(transport);

const { tools } = await client.listTools();
const results = [];
for (const [name, args] of calls) {
  const progress = [];
  const result = await client.callTool({ name, arguments: args }, { onprogress: (step) => progress.push(step.progress) });
  results.push({ ...result, progress });
}
console.log(JSON.stringify({ revision: client.getNegotiatedProtocolVersion(), tools, results }));
await client.close();
