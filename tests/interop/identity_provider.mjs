// Runs oauth2-mock-server and prints its URL. For each line {kid, alg, claims} on stdin it prints a token, and first
// makes that key if it is new. A claim that is null is left out.
import { createInterface } from "node:readline";
import { Events, OAuth2Server } from "oauth2-mock-server";

const server = new OAuth2Server();
await server.start(0, "127.0.0.1");
server.issuer.url = `http://127.0.0.1:${server.address().port}`;
console.log(server.issuer.url);

// A client that signs in by itself gets a token for the resource that it names.
server.service.on(Events.BeforeTokenSigning, ({ payload }, { body }) => {
  Object.assign(payload, { sub: body.client_id, aud: body.resource });
});

const known = new Set();
for await (const line of createInterface({ input: process.stdin })) {
  const { kid, alg, claims } = JSON.parse(line);
  if (!known.has(kid)) await server.issuer.keys.generate(alg, { kid });
  known.add(kid);
  const scopesOrTransform = (_header, payload) => {
    for (const [name, value] of Object.entries(claims)) payload[name] = value ?? undefined;
  };
  console.log(await server.issuer.buildToken({ kid, scopesOrTransform }));
}
process.exit();
