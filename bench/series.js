// What many series cost, and that their age does not.
import { writeFileSync } from "node:fs";
import { mebibytes, percentile, roundTrip, Subject, times } from "./subject.js";

const COUNT = 2_000;
const DAY = 86_400_000;

/** @param {string} binary @param {string} fakes @param {number} daysOld */
async function measure(binary, fakes, daysOld) {
  const mishu = new Subject([binary], fakes);
  const due = `${new Date(Date.now() - daysOld * DAY).toISOString().slice(0, 10)}T09:00`;
  const daily = (/** @type {number} */ index) => JSON.stringify({ type: "event", content: `routine ${index}`, due, repeat: "FREQ=DAILY", remind: "never" });
  writeFileSync(`${mishu.folder}/in.jsonl`, Array.from({ length: COUNT }, (_, index) => daily(index)).join("\n"));
  await mishu.run(["import", "in.jsonl"]);
  await mishu.start();
  const socket = await mishu.connect();
  const trips = await times(30, () => roundTrip(socket, "what's on today?"));
  const year = await roundTrip(socket, "what's on next year?");
  if (![year, ...trips].every((trip) => trip.reply.includes("routine"))) throw new Error(year.reply);
  const peak = mebibytes(mishu.child?.pid, "VmHWM");
  await mishu.stop("SIGKILL");
  const today = percentile(trips.map((trip) => trip.took), 0.5);
  return { "today, median ms": +today.toFixed(1), "next year, ms": +year.took.toFixed(1), "peak, MiB": +peak.toFixed(1) };
}

/** @param {string} binary @param {string} fakes */
export async function series(binary, fakes) {
  console.table({ "a day old": await measure(binary, fakes, 1), "five years old": await measure(binary, fakes, 1826) });
}
