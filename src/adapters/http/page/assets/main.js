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
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const languages = /** @type {HTMLSelectElement} */ (byId("language"));
let lastTouchAt = Date.now();
let reminderAt = Infinity;
let timer = 0;
let looks = 0;
let shown = "";

async function look() {
  clearTimeout(timer);
  const number = ++looks;
  /** @type {Conversation | null} */
  const conversation = await call("conversation");
  if (number !== looks) return;
  if (conversation) {
    reminderAt = Date.now() + Math.max(conversation.reminder_in_ms ?? Infinity, 0);
    show(conversation);
  }
  const now = Date.now();
  const untilReminder = reminderAt < now - ATTENTION_MS ? Infinity : Math.max(reminderAt - now, 1_000);
  const isWatched = now - lastTouchAt < ATTENTION_MS;
  const wait = conversation?.waiting.length ? ANSWER_POLL_MS : Math.min(isWatched ? POLL_MS : Infinity, untilReminder);
  if (wait < Infinity) timer = setTimeout(look, Math.min(wait, LONGEST_TIMER_MS));
}

/** @param {Conversation} conversation */
function show(conversation) {
  showChat(conversation);
  const state = [conversation.turns.at(-1)?.id, conversation.zone, languages.value].join();
  if (state === shown) return;
  shown = state;
  showTurns(conversation);
  // Pairing and choosing a zone are turns too.
  showChecklist();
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
  });
}
for (const touch of ["pointerdown", "keydown", "focus"]) addEventListener(touch, noteTouch);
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
