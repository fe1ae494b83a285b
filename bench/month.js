// What a month of ordinary use asks of a model. month.txt is model-written, and "? " marks a question.
import { readFileSync } from "node:fs";
import { serve, streamed, toolCall } from "./fakes.js";
import { Subject } from "./subject.js";

const MESSAGES_A_DAY = 10;

/** @param {string} binary */
export async function month(binary) {
  let [calls, bytes, withoutModel, isQuestion] = [0, 0, 0, false];
  // It takes the shortest way: one call to file, or one to look up and one to answer.
  const model = await serve((_, request) => {
    calls += 1;
    bytes += Buffer.byteLength(request);
    if (JSON.parse(request).messages.at(-1).role === "tool") return streamed({ content: "好的。" }, "stop");
    return isQuestion ? toolCall("query_records", { when: "this week" }) : toolCall("create_record", { type: "note", content: "一則記事" });
  });
  const mishu = new Subject([binary], model);
  const lines = readFileSync(new URL("month.txt", import.meta.url), "utf8").trim().split("\n");
  for (const [index, line] of lines.entries()) {
    const [day, hour] = [1 + Math.floor(index / MESSAGES_A_DAY), 8 + (index % MESSAGES_A_DAY)];
    const now = new Date(Date.UTC(2027, 2, day, hour - 8)).toISOString();
    isQuestion = line.startsWith("? ");
    const turn = JSON.parse(await mishu.output(["ask", "--json", "--now", now, "--", line.replace(/^\? /, "")]));
    if (turn.model_calls === 0) withoutModel += 1;
  }
  console.table({ "a month": { messages: lines.length, "need no model": withoutModel, "model calls": calls, "KB sent": Math.round(bytes / 1000) } });
}
