// The chat: bubbles, buttons, and messages on their way.

import { cardView } from "./card.js";
import { byId, call, clock, link, make, say, withLinks } from "./common.js";

/**
 * @import { Button, Conversation, Reply, Turn } from "./common.js"
 * @typedef {{ text: string } | { button: string, picked?: string } | File} Content
 * @typedef {{ id: string, content: Content, label: string, hasFailed: boolean }} Draft
 */

const MINUTE = "YYYY-MM-DDTHH:MM".length;
const input = /** @type {HTMLTextAreaElement} */ (byId("text"));
/** Sent from here and not yet seen on the server. @type {Draft[]} */
let drafts = JSON.parse(sessionStorage.getItem("drafts") ?? "[]");
input.value = sessionStorage.getItem("typing") ?? "";
/** @type {Conversation} */
let seen = { turns: [], waiting: [], reminder_in_ms: null, zone: "UTC" };
/** Posts go one at a time, so that they arrive in the order typed. */
let posting = Promise.resolve();
let drawn = "";

/** @param {Content} content @param {string} label */
export function send(content, label) {
  const id = crypto.getRandomValues(new BigUint64Array(2)).reduce((all, part) => all + part.toString(36), "");
  const draft = { id, content, label, hasFailed: false };
  drafts.push(draft);
  post(draft);
}

/** The id stays the same, so a message whose answer was lost is not filed twice. @param {Draft} draft */
function post(draft) {
  draft.hasFailed = false;
  showChat(seen);
  scrollToEnd();
  posting = posting.then(async () => {
    const { id, content } = draft;
    const sent = content instanceof File
      ? call(`files?${new URLSearchParams({ id, name: content.name })}`, content)
      : call("messages", { id, ...content });
    draft.hasFailed = !(await sent);
    showChat(seen);
    dispatchEvent(new Event("sent"));
  });
}

/** Touches only what has changed, to keep focus, selection and a screen reader's place. @param {Conversation} conversation */
export function showChat(conversation) {
  seen = conversation;
  const known = new Set([...seen.turns, ...seen.waiting].map(({ id }) => id));
  drafts = drafts.filter(({ id }) => !known.has(`page-${id}`));
  // The words of an old or unsent turn have been erased.
  const turns = seen.turns.filter(({ text, reply }) => text || reply.text);
  const replies = new Map(turns.map(({ id, reply }) => [id, reply.text]));
  const state = JSON.stringify([[...known], [...replies], seen.waiting.length, drafts, document.documentElement.lang]);
  if (state === drawn) return;
  drawn = state;

  const [scroller, log] = [byId("scroller"), byId("log")];
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  if (log.lang !== document.documentElement.lang) log.replaceChildren();
  log.lang = document.documentElement.lang;
  for (const old of [...log.children]) {
    if (old.getAttribute("data-reply") !== replies.get(old.id)) old.remove();
  }
  turns.forEach((turn, place) => {
    if (!document.getElementById(turn.id)) log.insertBefore(turnView(turn), log.children.item(place));
  });
  const isBusy = seen.waiting.length > 0 || drafts.some(({ hasFailed }) => !hasFailed);
  byId("pending").replaceChildren(
    ...seen.waiting.filter(({ text }) => text).map(({ text }) => bubble(text, "mine")),
    ...drafts.flatMap(draftView),
    ...(isBusy ? [bubble("…", "typing")] : []),
  );
  const passing = isBusy ? [] : passingButtons(seen.turns.at(-1)?.reply);
  byId("quick").replaceChildren(...passing.map(buttonView));
  byId("welcome").replaceChildren(...(turns.length + seen.waiting.length + drafts.length ? [] : welcome()));
  if (wasAtEnd) scrollToEnd();
}

/** Those that the reply's card does not hold already. @param {Reply} [reply] */
function passingButtons(reply) {
  const onCard = reply?.card?.footer.map(({ label }) => label) ?? [];
  return (reply?.buttons ?? []).filter(({ label }) => !onCard.includes(label));
}

export function scrollToEnd() {
  byId("scroller").scrollTop = byId("scroller").scrollHeight;
}

function welcome() {
  const examples = say("help").split("\n").slice(1, -1);
  const offers = examples.map((label) => buttonView({ label, action: { say: label } }));
  return [bubble(say("welcome"), ""), ...offers];
}

/** @param {string} text @param {string} kind */
function bubble(text, kind) {
  return make("div", { className: `bubble ${kind}` }, make("p", { dir: "auto" }, ...withLinks(text)));
}

/** @param {Turn} turn */
function turnView({ id, at, text, reply }) {
  const answer = answerView(reply);
  for (const row of reply.pinned ?? [reply.card?.footer ?? []]) {
    if (row.length) answer.append(make("div", { className: "row" }, ...row.map(buttonView)));
  }
  const said = text ? [bubble(text, "mine")] : [];
  const view = make("div", { id, className: "turn" }, clock(at, seen.zone), ...said, answer);
  view.dataset.reply = reply.text;
  return view;
}

/** @param {Reply} reply */
function answerView({ text, card }) {
  const start = card ? text.indexOf(card.words) : -1;
  if (!card || start < 0) return bubble(text, "answer");
  const [before, after] = [text.slice(0, start), text.slice(start + card.words.length)]
    .map((words) => words.trim() && make("p", { dir: "auto" }, ...withLinks(words.trim())));
  return make("div", { className: "bubble answer wide" }, before, cardView(card, buttonView), after);
}

/** @param {Draft} draft */
function draftView(draft) {
  const again = make("button", { className: "unsent", onclick: () => post(draft) }, say("unsent"));
  return [bubble(draft.label, "mine"), ...(draft.hasFailed ? [again] : [])];
}

/** @param {Button} button */
function buttonView({ label, action }) {
  if ("open" in action) return link(action.open, label);
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    // The button may be about to go, and a keyboard's place with it. A tap must not raise the phone's.
    if (event.detail === 0) input.focus();
    if ("say" in action) send({ text: action.say }, action.say);
    else if ("press" in action) send({ button: action.press }, label);
    else if ("fill" in action) fill(action.fill);
    else if ("camera" in action) byId("file").click();
    else pickTime(action.pick_time, label);
  };
  return make("button", { onclick }, label);
}

/** @param {string} words */
function fill(words) {
  input.value = words;
  input.focus();
}

/** @param {{ data: string, initial: string }} picker @param {string} label */
function pickTime({ data, initial }, label) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));
  const field = /** @type {HTMLInputElement} */ (byId("picked"));
  field.value = initial.slice(0, MINUTE);
  dialog.returnValue = "";
  dialog.onclose = () => {
    if (dialog.returnValue === "send") send({ button: data, picked: `${field.value}:00` }, label);
  };
  dialog.showModal();
}

function submit() {
  const text = input.value.trim().toWellFormed();
  input.value = "";
  if (text) send({ text }, text);
}

// A reload cannot tell whether a message arrived. Its id stays, so sending it again does no harm.
addEventListener("pagehide", () => {
  const unsent = drafts.filter(({ content }) => !(content instanceof File));
  sessionStorage.setItem("drafts", JSON.stringify(unsent.map((draft) => ({ ...draft, hasFailed: true }))));
  sessionStorage.setItem("typing", input.value);
});
byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
input.addEventListener("keydown", (event) => {
  // Enter also picks a word in an input method. Safari tells that only by the key code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  submit();
});
