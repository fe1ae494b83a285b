// The owner's wait for a reply while others flood the webhook as fast as it answers.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mebibytes, percentile, roundTrip, Subject, times, webhook } from "./subject.js";

const CONNECTIONS = 8;
const stranger = () => `U${randomBytes(16).toString("hex")}`;

/** @type {Record<string, (() => string) | null>} */
const FLOODS = {
  none: null,
  strangers: () => webhook("hello", stranger()).request,
  "bad signatures": () => webhook("hello", stranger(), "a guess").request,
};

/** @param {string} binary @param {string} fakes @param {(() => string) | null} request */
async function measure(binary, fakes, request) {
  const mishu = new Subject([binary], fakes);
  await mishu.start();
  let [isOver, count] = [false, 0];
  const began = performance.now();
  const flooding = (await times(CONNECTIONS, () => mishu.connect())).map(async (socket) => {
    for (; request && !isOver; count++) {
      socket.write(request());
      await once(socket, "data");
    }
  });
  const owner = await mishu.connect();
  const waits = (await times(500, () => roundTrip(owner, "where I keep the spare key"))).map((trip) => trip.took);
  isOver = true;
  await Promise.all(flooding);
  const figures = {
    "requests a second": Math.round(count / ((performance.now() - began) / 1000)),
    "owner's median, ms": +percentile(waits, 0.5).toFixed(1),
    "p95, ms": +percentile(waits, 0.95).toFixed(1),
    "peak MiB": +mebibytes(mishu.child?.pid, "VmHWM").toFixed(1),
  };
  await mishu.stop("SIGKILL");
  return figures;
}

/** @param {string} binary @param {string} fakes */
export async function flood(binary, fakes) {
  /** @type {Record<string, object>} */
  const table = {};
  for (const [name, request] of Object.entries(FLOODS)) table[name] = await measure(binary, fakes, request);
  console.table(table);
}
