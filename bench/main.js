// Started by bench/run.
import { backlog } from "./backlog.js";
import { lineAndModel, serve } from "./fakes.js";
import { flood } from "./flood.js";
import { month } from "./month.js";
import { notion } from "./notion.js";
import { reminders } from "./reminders.js";
import { scale } from "./scale.js";
import { series } from "./series.js";
import { speed } from "./speed.js";

/** @type {Record<string, (binary: string, fakes: string) => Promise<void>>} */
const BENCHMARKS = { speed, backlog, scale, series, flood, reminders, month, notion };
const [binary, ...names] = process.argv.slice(2);
const fakes = await serve(lineAndModel);
for (const name of names.length ? names : ["speed", "backlog", "scale", "series", "flood", "reminders", "month"]) {
  if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`choose among ${Object.keys(BENCHMARKS).join(", ")}`);
  await BENCHMARKS[name](binary, fakes);
}
process.exit();
