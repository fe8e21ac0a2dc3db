// Runs steps through Databricks' Node driver. Reads {connection, session, steps}, and prints each step's rows or error.
import { text } from "node:stream/consumers";
import { DBSQLClient, DBSQLLogger, DBSQLParameter } from "@databricks/sql";

const { connection, session: options, steps } = JSON.parse(await text(process.stdin));
const client = await new DBSQLClient({ logger: new DBSQLLogger({ level: "error" }) }).connect(connection);
const session = await client.openSession(options);

// JSON would hide these types.
function tagged(key, value) {
  const original = this[key];
  if (original instanceof Date) return { date: value };
  if (Buffer.isBuffer(original)) return { hex: original.toString("hex") };
  return value;
}

async function take({ sql, call, cancel, typedParameters, ...settings }) {
  if (typedParameters) settings.ordinalParameters = typedParameters.map((given) => new DBSQLParameter(given));
  const operation = await (call ? session[call](settings) : session.executeStatement(sql, settings));
  if (cancel) {
    await operation.cancel();
    return "cancelled";
  }
  const rows = await operation.fetchAll({ maxRows: settings.maxRows ?? undefined });
  await operation.close();
  return rows;
}

const results = [];
for (const step of steps) results.push(await take(step).catch((error) => ({ error: error.message })));
await session.close();
await client.close();
console.log(JSON.stringify(results, tagged));
