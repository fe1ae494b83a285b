// Starts the page, and decides when to ask the server for news.

import { scrollToEnd, showChat } from "./chat.js";
import { showChecklist } from "./checklist.js";
import { byId, call, say, words } from "./common.js";
import "./files.js";
import { showTurns } from "./turns.js";

/** @import { Conversation } from "./common.js" */

/** Any request starts a sleeping host, so a page left alone asks only when a reminder is due. */
const ATTENTION_MS = 2 * 60_000;
const POLL_MS = 3_000;
const ANSWER_POLL_MS = 250;
const LONGEST_RETRY_MS = 5 * 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const languages = /** @type {HTMLSelectElement} */ (byId("language"));
let lastTouchAt = Date.now();
let timer = 0;
let looks = 0;
let shown = "";
let retryMs = POLL_MS;
/** The newest turn that was there to be seen. @type {string | undefined} */
let lastTurn;

async function look() {
  clearTimeout(timer);
  const number = ++looks;
  /** @type {Conversation | null} */
  const conversation = await call("conversation");
  if (number !== looks) return;
  if (conversation) show(conversation);
  retryMs = conversation ? POLL_MS : Math.min(retryMs * 2, LONGEST_RETRY_MS);
  const untilNews = conversation ? Math.max(conversation.reminder_in_ms ?? Infinity, 1_000) : retryMs;
  const isWatched = Date.now() - lastTouchAt < ATTENTION_MS;
  const wait = conversation?.waiting.length ? ANSWER_POLL_MS : Math.min(isWatched ? POLL_MS : Infinity, untilNews);
  if (wait < Infinity) timer = setTimeout(look, Math.min(wait, LONGEST_TIMER_MS));
}

/** @param {Conversation} conversation */
function show(conversation) {
  showChat(conversation);
  const last = conversation.turns.at(-1);
  if (shown && last?.unprompted && last.id !== lastTurn && !isChatInSight()) markUnread(true);
  lastTurn = last?.id;
  const state = [conversation.turns.at(-1)?.id, conversation.zone, languages.value].join();
  if (state === shown) return;
  shown = state;
  showTurns(conversation);
  // Pairing and choosing a zone are turns too.
  showChecklist();
}

function isChatInSight() {
  return !document.hidden && byId("chat").checkVisibility();
}

/** In the title, for another tab of the browser, and on the page's own tab. @param {boolean} isUnread */
function markUnread(isUnread) {
  document.title = isUnread ? "⏰ mishu" : "mishu";
  document.body.classList.toggle("unread", isUnread);
}

function noteSight() {
  if (isChatInSight()) markUnread(false);
}

function noteTouch() {
  const wasResting = Date.now() - lastTouchAt >= ATTENTION_MS;
  lastTouchAt = Date.now();
  if (wasResting) look();
}

function speak() {
  document.documentElement.lang = languages.value;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = say(element.getAttribute("data-text") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = say(element.getAttribute("data-label") ?? "");
  }
  byId("text").setAttribute("placeholder", say("message"));
  look();
}

const tabs = [...document.querySelectorAll("nav button")];
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    document.body.dataset.view = tab.getAttribute("value") ?? "";
    for (const other of tabs) other.ariaPressed = String(other === tab);
    scrollToEnd();
    noteSight();
  });
}
for (const touch of ["pointerdown", "keydown", "focus"]) addEventListener(touch, noteTouch);
document.addEventListener("visibilitychange", noteSight);
addEventListener("sent", look);
byId("check-again").addEventListener("click", showChecklist);
languages.addEventListener("change", () => {
  localStorage.setItem("language", languages.value);
  speak();
});

history.replaceState(null, "", "/");
const wanted = [localStorage.getItem("language") ?? "", ...navigator.languages];
const offered = wanted.map((tag) => Object.keys(words).find((ours) => ours.slice(0, 2) === tag.slice(0, 2)));
languages.value = offered.find(Boolean) ?? "en";
speak();
