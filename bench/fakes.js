// LINE and a model that answer at once.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** @typedef {(path: string, body: string) => string} Answerer */

/** Emits each reply's text, or its card's, under its token, and "push". */
export const sent = new EventEmitter();

/** Returns its address. @param {Answerer} answer */
export async function serve(answer) {
  const server = createServer(async (request, response) => {
    const body = answer(request.url ?? "", await text(request).catch(() => ""));
    response.setHeader("content-type", body.startsWith("data:") ? "text/event-stream" : "application/json");
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** @type {Answerer} */
export function lineAndModel(path, body) {
  if (path.endsWith("/completions")) return completion(body);
  if (path.endsWith("/reply") && body) {
    const { replyToken, messages } = JSON.parse(body);
    sent.emit(replyToken, messages[0].text ?? messages[0].altText);
  }
  if (path.endsWith("/push")) sent.emit("push");
  return '{"type":"none","sentMessages":[{"id":"1"}]}';
}

/** A client with tools is told to file a record, and one without gets words. @param {string} request */
function completion(request) {
  if (!request.includes('"tools"')) return '{"choices":[{"message":{"content":"Noted."}}]}';
  return toolCall("create_record", { type: "note", content: "the spare key is at the office" });
}

/** @param {string} name @param {object} input */
export function toolCall(name, input) {
  const call = { name, arguments: JSON.stringify(input) };
  return streamed({ tool_calls: [{ index: 0, id: "1", function: call }] }, "tool_calls");
}

/** @param {object} delta @param {string} reason */
export function streamed(delta, reason) {
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })}\n\ndata: [DONE]\n\n`;
}
