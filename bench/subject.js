// A program under measurement, and the webhooks that are sent to it.
import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { sent } from "./fakes.js";

const OWNER = `U${"0".repeat(32)}`;
const SECRET = "benchmark";

/** @param {number[]} values @param {number} share */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** One after another. @template T @param {number} count @param {(index: number) => Promise<T>} work */
export async function times(count, work) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}

/** The whole request, so that the driver spends little of the two cores. @param {string} text */
export function webhook(text, userId = OWNER, secret = SECRET) {
  const id = randomUUID();
  const source = { type: "user", userId };
  const event = { type: "message", webhookEventId: id, replyToken: id, timestamp: Date.now(), source, message: { type: "text", id, text } };
  const body = JSON.stringify({ events: [event] });
  const signature = createHmac("sha256", secret).update(body).digest("base64");
  const head = `Host: bench\r\nX-Line-Signature: ${signature}\r\nContent-Length: ${Buffer.byteLength(body)}`;
  return { id, request: `POST /webhook/line HTTP/1.1\r\n${head}\r\n\r\n${body}` };
}

/** @param {import("node:net").Socket} socket @param {string} request */
export async function acknowledged(socket, request) {
  socket.write(request);
  const [answer] = await once(socket, "data");
  if (!answer.toString().startsWith("HTTP/1.1 200")) throw new Error(answer.toString());
}

/** Milliseconds from the webhook to the reply, and its text. @param {import("node:net").Socket} socket @param {string} text */
export async function roundTrip(socket, text) {
  const { id, request } = webhook(text);
  const began = performance.now();
  const replied = once(sent, id).then(([reply]) => ({ took: performance.now() - began, reply: String(reply) }));
  return (await Promise.all([replied, acknowledged(socket, request)]))[0];
}

/** @type {Subject[]} */
const subjects = [];
process.on("exit", () => {
  for (const { child, folder } of subjects) {
    child?.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
});

export class Subject {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  child;
  port = 0;

  /** @param {string[]} command @param {string} fakes */
  constructor(command, fakes) {
    this.command = command;
    this.folder = mkdtempSync(`${tmpdir()}/mishu-bench-`);
    subjects.push(this);
    /** @type {Record<string, string>} */
    this.settings = {
      MISHU_DATABASE_URL: `sqlite://${this.folder}/mishu.db`,
      MISHU_TIMEZONE: "Asia/Taipei",
      MISHU_MODEL: "openai/instant",
      MISHU_OPENAI__BASE_URL: `${fakes}/v1`,
      MISHU_LINE__BASE_URL: fakes,
      MISHU_LINE__OWNER: OWNER,
      LINE_CHANNEL_SECRET: SECRET,
      LINE_CHANNEL_ACCESS_TOKEN: "benchmark",
    };
  }

  /** @param {string[]} words @param {"ignore" | "pipe"} output */
  spawn(words, output = "ignore") {
    const env = { ...this.settings, PORT: String(this.port) };
    return spawn(this.command[0], [...this.command.slice(1), ...words], { env, cwd: this.folder, stdio: ["ignore", output, "ignore"] });
  }

  /** Milliseconds from the start of the process to its first 200 for a message. */
  async start() {
    const free = createServer();
    await once(free.listen(0, "127.0.0.1"), "listening");
    this.port = /** @type {import("node:net").AddressInfo} */ (free.address()).port;
    await once(free.close(), "close");
    const { id, request } = webhook("where I keep the spare key");
    const [began, replied] = [performance.now(), once(sent, id)];
    this.child = this.spawn([]);
    const socket = await this.connect();
    await acknowledged(socket, request);
    const took = performance.now() - began;
    await replied;
    socket.destroy();
    return took;
  }

  async connect() {
    for (;;) {
      const socket = connect({ port: this.port, host: "127.0.0.1", noDelay: true });
      if (await once(socket, "connect").catch(() => null)) return socket.on("error", () => {});
      if (this.child?.exitCode !== null) throw new Error(`${this.command} has exited`);
      await sleep(1);
    }
  }

  /** @param {NodeJS.Signals} signal */
  async stop(signal = "SIGTERM") {
    if (this.child?.kill(signal)) await once(this.child, "exit");
  }

  /** The medians of start-up and of the memory half a second after the first reply. */
  async coldStarts() {
    const runs = await times(12, async () => {
      const took = await this.start();
      await sleep(500);
      const idle = mebibytes(this.child?.pid, "VmRSS");
      await this.stop();
      return { took, idle };
    });
    // The first also creates the store.
    const later = runs.slice(1);
    return { start: percentile(later.map((run) => run.took), 0.5), idle: percentile(later.map((run) => run.idle), 0.5) };
  }

  /** @param {string[]} words */
  output(words) {
    return text(/** @type {import("node:stream").Readable} */ (this.spawn(words, "pipe").stdout));
  }

  /** Runs a command to its end, and gives its seconds and peak memory. @param {string[]} words */
  async run(words) {
    const [began, child] = [performance.now(), this.spawn(words)];
    let peak = 0;
    const watch = setInterval(() => (peak = mebibytes(child.pid, "VmHWM") || peak), 5);
    const [status] = await once(child, "exit");
    clearInterval(watch);
    if (status !== 0) throw new Error(`${words} exited ${status}`);
    return { seconds: (performance.now() - began) / 1000, peak };
  }
}

/** Zero for a process that has ended. @param {number | undefined} pid @param {"VmRSS" | "VmHWM"} field */
export function mebibytes(pid, field) {
  try {
    return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\d+)`)?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
