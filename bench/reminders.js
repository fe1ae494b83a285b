// How long after its time a reminder leaves a server that is awake.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { sent } from "./fakes.js";
import { percentile, Subject, times } from "./subject.js";

const COUNT = 30;

/** @param {string} binary @param {string} fakes */
export async function reminders(binary, fakes) {
  const mishu = new Subject([binary], fakes);
  await mishu.start();
  const dues = Array.from({ length: COUNT }, (_, index) => (Math.floor(Date.now() / 1000) + 4 + index) * 1000);
  const tasks = dues.map((due) => JSON.stringify({ type: "task", content: `task ${due}`, due: new Date(due) }));
  writeFileSync(`${mishu.folder}/in.jsonl`, tasks.join("\n"));
  await mishu.run(["import", "in.jsonl"]);
  const delays = await times(COUNT, (index) => once(sent, "push").then(() => Date.now() - dues[index]));
  await mishu.stop();
  console.table({ "reminder to push, ms": { median: percentile(delays, 0.5), worst: percentile(delays, 1) } });
}
