// The slowest acknowledgement while turns queue up: behind slow lists, and on a slow disk.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { acknowledged, Subject, times, webhook } from "./subject.js";

/** Makes every sync take 50 ms. */
const SLOW_DISK = "#include <unistd.h>\nint fsync(int _) { return usleep(50000); }\nint fdatasync(int _) { return usleep(50000); }";

/** @param {Subject} mishu @param {number} count @param {string} text */
async function worst(mishu, count, text) {
  await mishu.start();
  const socket = await mishu.connect();
  const waits = await times(count + 20, async (index) => {
    // The backlog comes at once, and the rest while it is worked off.
    if (index >= count) await sleep(30);
    const began = performance.now();
    await acknowledged(socket, webhook(text).request);
    return performance.now() - began;
  });
  await mishu.stop("SIGKILL");
  return { "worst acknowledgement, ms": +Math.max(...waits).toFixed(1), target: 250 };
}

/** @param {string} binary @param {string} fakes */
export async function backlog(binary, fakes) {
  const [lists, disk] = [new Subject([binary], fakes), new Subject([binary], fakes)];
  const due = new Date().toISOString();
  const series = Array.from({ length: 5000 }, (_, index) => JSON.stringify({ type: "event", content: `class ${index}`, due, repeat: "FREQ=DAILY", remind: "never" }));
  writeFileSync(`${lists.folder}/in.jsonl`, series.join("\n"));
  await lists.run(["import", "in.jsonl"]);
  await disk.run(["export"]);
  disk.settings.LD_PRELOAD = `${disk.folder}/slow.so`;
  execFileSync("cc", ["-shared", "-fPIC", "-o", disk.settings.LD_PRELOAD, "-xc", "-"], { input: SLOW_DISK });
  console.table({
    "behind 20 slow lists": await worst(lists, 20, "what's on next month?"),
    "behind 30 expenses, 50 ms a sync": await worst(disk, 30, "lunch 120"),
  });
}
