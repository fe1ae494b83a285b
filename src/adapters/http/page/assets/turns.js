// Recent turns, newest first: what ran, why it ended and what it cost.

import { byId, clock, make, say } from "./common.js";

/** @import { Conversation, Turn } from "./common.js" */

const ORDINARY_EXITS = ["answered", "ended_by_tool", "quick_rule"];

/** @param {Conversation} conversation */
export function showTurns({ turns, zone }) {
  const items = turns.filter((turn) => !turn.unprompted && (turn.text || turn.reply.text)).map((turn) => turnView(turn, zone));
  if (items.length === 0) items.push(make("li", {}, make("p", {}, say("no_turns"))));
  byId("turn-list").replaceChildren(...items.reverse());
}

/** @param {Turn} turn @param {string} zone */
function turnView({ at, text, exit, tools, rounds, retries, tokens, duration_ms }, zone) {
  const tone = ORDINARY_EXITS.includes(exit) ? "ready" : "todo";
  const cost = rounds + retries ? [say("tokens", tokens), say("rounds", { rounds, retries })] : [say("no_tokens")];
  return make(
    "li",
    {},
    make("h3", { dir: "auto" }, text || say("pressed")),
    make(
      "div",
      { className: "tags" },
      make("code", { className: tone }, exit),
      ...tools.map((tool) => make("code", {}, `${tool}()`)),
    ),
    make("p", {}, clock(at, zone), ["", `${duration_ms} ms`, ...cost].join(" · ")),
  );
}
