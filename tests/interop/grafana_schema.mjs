// Prints, as JSON Schema, the types that Grafana publishes for dashboards and for the panels that Sluice's use.
import { fileURLToPath } from "node:url";
import { createGenerator } from "ts-json-schema-generator";

const published = new URL("dist/types/raw/", import.meta.resolve("@grafana/schema/package.json"));

function schemaOf(folder, type) {
  const path = fileURLToPath(new URL(`${folder}/x/types.gen.d.ts`, published));
  return createGenerator({ path, skipTypeCheck: true }).createSchema(type);
}

console.log(
  JSON.stringify({
    dashboard: schemaOf("dashboard", "Dashboard"),
    stat: schemaOf("composable/stat/panelcfg", "Options"),
    bargauge: schemaOf("composable/bargauge/panelcfg", "Options"),
    timeseries: schemaOf("composable/timeseries/panelcfg", "Options"),
    timeseries_fields: schemaOf("composable/timeseries/panelcfg", "FieldConfig"),
  }),
);
