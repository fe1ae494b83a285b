// The set-up checklist, with the pairing code and the add-friend QR code.

import { send } from "./chat.js";
import { byId, call, link, make, say } from "./common.js";

/**
 * @typedef {{ subject: string, state: string, finding: string, detail: string }} Check
 * @typedef {{ checks: Check[], add_friend: { link: string, qr: string } | null }} Checklist
 */

/** Half of a code's life, so that the one shown is never about to lapse. */
const CODE_KEPT_MS = 30 * 60_000;
/** Pairing voids every code, so one is kept only while the same channels are unpaired. */
let pairing = { code: "", channels: "", since: 0 };
let lapse = 0;
let looks = 0;

export async function showChecklist() {
  const number = ++looks;
  /** @type {Checklist | null} */
  const list = await call("checklist");
  if (!list || number !== looks) return;
  const open = list.checks.find(({ subject, state }) => subject === "pairing" && state === "todo");
  if (open && (open.detail !== pairing.channels || Date.now() - pairing.since >= CODE_KEPT_MS)) {
    await renewCode(open.detail);
  }
  const hadFocus = byId("checks").contains(document.activeElement);
  byId("checks").replaceChildren(...list.checks.map((check) => checkView(check, list)));
  if (hadFocus) byId("check-again").focus();
}

/** A page left alone must not wake the host, so an old code gives way to a button. @param {string} channels */
async function renewCode(channels) {
  /** @type {{ code: string } | null} */
  const issued = await call("pairing-code", {});
  pairing = { code: issued?.code ?? "", channels, since: issued ? Date.now() : 0 };
  clearTimeout(lapse);
  lapse = setTimeout(() => {
    pairing.since = 0;
    document.getElementById("code")?.replaceWith(make("button", { onclick: showChecklist }, say("new_code")));
  }, CODE_KEPT_MS);
}

/** @param {Check} check @param {Checklist} list */
function checkView({ subject, state, finding, detail }, list) {
  const item = make(
    "li",
    { id: `check-${subject}`, className: "check" },
    make("h3", {}, say(subject)),
    make("span", { className: `badge ${state}` }, say(state)),
    make("p", {}, say(`${subject}_${finding}`, { detail })),
  );
  if (subject === "zone" && state === "todo") item.append(zoneOffer());
  if (subject === "pairing" && state !== "optional") item.append(invitation(list, state === "todo"));
  return item;
}

function zoneOffer() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const text = say("zone_say", { zone });
  return make("button", { onclick: () => send({ text }, text) }, say("zone_use", { zone }));
}

/** @param {Checklist} list @param {boolean} needsCode */
function invitation({ add_friend: friend }, needsCode) {
  const beside = make("div", {}, ...(needsCode ? [make("span", { id: "code" }, pairing.code)] : []));
  const view = make("div", { className: "invite" }, beside);
  if (friend) {
    view.prepend(make("img", { src: `data:image/svg+xml,${encodeURIComponent(friend.qr)}`, alt: say("qr") }));
    beside.append(link(friend.link, say("add_friend")));
  }
  return view;
}
