// The least that a bot on LINE's own SDK can do: check the signature, answer 200, ask a model and
// reply. It stores nothing.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { messagingApi, validateSignature } from "@line/bot-sdk";

const setting = (/** @type {string} */ name) => process.env[name] ?? "";
const line = new messagingApi.MessagingApiClient({
  channelAccessToken: setting("LINE_CHANNEL_ACCESS_TOKEN"),
  baseURL: setting("MISHU_LINE__BASE_URL"),
});

/** @param {{replyToken: string, message: {text: string}}} event */
async function answer({ replyToken, message }) {
  const response = await fetch(`${setting("MISHU_OPENAI__BASE_URL")}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: "instant", messages: [{ role: "user", content: message.text }] }),
  });
  const { choices } = JSON.parse(await response.text());
  await line.replyMessage({ replyToken, messages: [{ type: "text", text: choices[0].message.content }] });
}

createServer(async (request, response) => {
  const [body, signature] = [await text(request), String(request.headers["x-line-signature"])];
  const isGenuine = validateSignature(body, setting("LINE_CHANNEL_SECRET"), signature);
  response.writeHead(isGenuine ? 200 : 401, { "content-length": 0 }).end();
  if (isGenuine) JSON.parse(body).events.forEach(answer);
}).listen(Number(setting("PORT")), "127.0.0.1");
