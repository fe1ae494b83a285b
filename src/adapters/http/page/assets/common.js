// What every part of the page uses: its words, its elements and the server.

/**
 * @typedef {{ say: string } | { press: string } | { open: string } | { fill: string } | { camera: object }
 *   | { pick_time: { data: string, initial: string } }} Action
 * @typedef {{ label: string, action: Action }} Button
 * @typedef {{ kind: "title" | "note", text: string }
 *   | { kind: "headline", text: string, beside: string | null }
 *   | { kind: "item", text: string, button: Button | null }
 *   | { kind: "amount", label: string, amount: string, button: Button | null,
 *       bar: { percent: number, is_over: boolean } | null }} Row
 * @typedef {{ words: string, rows: Row[], footer: Button[] }} Card
 * @typedef {{ text: string, buttons?: Button[], pinned?: Button[][], card?: Card }} Reply
 * @typedef {{ id: string, at: string, text: string, reply: Reply, unprompted: boolean,
 *   exit: string, tools: string[], rounds: number, retries: number, duration_ms: number,
 *   tokens: { input: number, cached: number, output: number } }} Turn
 * @typedef {{ turns: Turn[], waiting: { id: string, text: string }[],
 *   reminder_in_ms: number | null, zone: string }} Conversation
 */

const PATIENCE_MS = 60_000;
/** @type {Record<number, string>} */
const TROUBLES = { 401: "signed_out", 413: "too_large", 501: "no_backup", 507: "no_room" };

/** @type {Record<string, Record<string, string>>} */
export const words = await (await fetch("/page/words")).json();

/** @param {string} name @param {Record<string, string | number>} values */
export function say(name, values = {}) {
  const text = words[document.documentElement.lang][name];
  return text.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} href @param {string} label */
export function link(href, label) {
  const isWeb = /^https?:\/\//.test(href);
  return make("a", isWeb ? { href, target: "_blank", rel: "noreferrer" } : {}, label);
}

/** The text, with each web address in it as a link. @param {string} text */
export function withLinks(text) {
  const pieces = text.split(/(https?:\/\/[!-~]*[\w/=#])/);
  return pieces.map((piece, place) => (place % 2 ? link(piece, piece) : piece));
}

/** @param {string} at @param {string} timeZone */
export function clock(at, timeZone) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, {
    month: "numeric", day: "numeric", weekday: "short",
    hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone,
  });
  return make("time", { dateTime: at }, format.format(new Date(at)));
}

/**
 * Posts `body`, if there is one: a file as it is, and anything else as JSON. A failure is shown to
 * the user, and gives null.
 * @param {string} path @param {object} [body]
 */
export async function request(path, body) {
  let trouble = "offline";
  try {
    const response = await fetch(`/page/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": body instanceof File ? "application/octet-stream" : "application/json", "Mishu-Page": "1" },
      body: body instanceof File ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.ok) {
      const content = await response.blob();
      byId("trouble").textContent = "";
      return content;
    }
    trouble = TROUBLES[response.status] ?? trouble;
  } catch {
    // No connection, which is shown below like any other failure.
  }
  byId("trouble").textContent = say(trouble);
  return null;
}

/**
 * Likewise, for an answer in JSON.
 * @template Answer
 * @param {string} path @param {object} [body]
 * @returns {Promise<Answer | null>}
 */
export async function call(path, body) {
  const content = await request(path, body);
  return content && JSON.parse(await content.text());
}
