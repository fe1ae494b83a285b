// mishu against the bare bot, in the same run.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { acknowledged, mebibytes, percentile, roundTrip, Subject, times, webhook } from "./subject.js";

const CONNECTIONS = 8;
const FLOOD = 6000;

/** @param {Subject} subject */
async function measure(subject) {
  const { start, idle } = await subject.coldStarts();
  await subject.start();
  const first = await subject.connect();
  const trips = await times(600, () => roundTrip(first, "where I keep the spare key"));
  const reply = percentile(trips.slice(300).map((trip) => trip.took), 0.5);

  const requests = Array.from({ length: FLOOD }, () => webhook("where I keep the spare key").request);
  const sockets = await times(CONNECTIONS, () => subject.connect());
  const began = performance.now();
  await Promise.all(sockets.map(async (socket) => {
    for (let request; (request = requests.pop()); ) await acknowledged(socket, request);
  }));
  const rate = FLOOD / ((performance.now() - began) / 1000);
  const peak = mebibytes(subject.child?.pid, "VmHWM");
  await subject.stop("SIGKILL");
  return { start, idle, peak, reply, rate };
}

/** @param {string} binary @param {string} fakes */
export async function speed(binary, fakes) {
  const ours = await measure(new Subject([binary], fakes));
  const bare = await measure(new Subject([process.execPath, fileURLToPath(new URL("bare-bot.js", import.meta.url))], fakes));
  /** @param {keyof typeof ours} key @param {string} target */
  const row = (key, target) => ({ mishu: +ours[key].toFixed(1), "bare bot": +bare[key].toFixed(1), ratio: +(ours[key] / bare[key]).toFixed(3), target });
  console.table({
    "start to first 200, ms": row("start", "ratio 0.06"),
    "idle memory, MiB": row("idle", "ratio 0.33"),
    "peak memory, MiB": row("peak", "64"),
    "webhook to reply, ms": row("reply", "ratio 2"),
    "acknowledgements a second": row("rate", "none"),
    "binary, MiB": { mishu: +(statSync(binary).size / 2 ** 20).toFixed(1), target: "30" },
  });
}
