// A card, drawn as HTML.

import { make } from "./common.js";

/**
 * @import { Button, Card, Row } from "./common.js"
 * @typedef {(button: Button) => HTMLElement} ButtonView
 */

/** @param {Card} card @param {ButtonView} buttonView */
export function cardView({ rows }, buttonView) {
  return make("div", { className: "rows" }, ...rows.map((row) => rowView(row, buttonView)));
}

/** @param {Row} row @param {ButtonView} buttonView */
function rowView(row, buttonView) {
  switch (row.kind) {
    case "title":
      return make("h3", { dir: "auto" }, row.text);
    case "note":
      return make("small", { dir: "auto" }, row.text);
    case "headline":
      return make("div", { className: "headline" }, make("strong", {}, row.text), make("small", {}, row.beside ?? ""));
    case "item": {
      const tick = row.button && Object.assign(buttonView(row.button), { textContent: "✓", ariaLabel: row.button.label });
      return make("div", { className: "item" }, make("span", { dir: "auto" }, row.text), tick ?? "");
    }
    case "amount": {
      const bar = row.bar && make("progress", { max: 100, value: row.bar.percent, className: row.bar.is_over ? "over" : "", ariaHidden: "true" });
      const view = row.button ? buttonView(row.button) : make("div", {});
      view.className = "amount";
      view.replaceChildren(make("span", { dir: "auto" }, row.label), make("b", {}, row.amount), bar ?? "");
      return view;
    }
  }
}
