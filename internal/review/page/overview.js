// The first view: what the run found, and the command that applies the decisions.

import { bins } from "./api.js";
import { bar, button, el, key, number } from "./dom.js";
import { model, run, showView, waiting } from "./model.js";
import { cardButton, verdictBadge } from "./parts.js";
import { say, verdicts } from "./words.js";

/** @import { Card, Overview, Verdict, View } from "./api.js" */

export const start = () => showView("differences", waiting);

/** @param {number} bin */
export const binRange = (bin) => `${(bin / bins).toFixed(2)}–${((bin + 1) / bins).toFixed(2)}`;

/** @param {Overview} o */
export function overviewPage(o) {
  const { left } = o.progress;
  return el("div", "overview",
    el("div", "lead",
      el("div", "", el("h1", "", say.toReview(left)), el("p", "muted", say.run(o))),
      left > 0 && button("primary", () => run(start), say.start, key("↵")),
    ),
    left === 0 && commandPanel(o),
    el("div", "tiles", ...verdicts.map((verdict) => tile(o, verdict))),
    el("div", "panels", histogram(o), topList(say.commonest, "differences", o.differences), topList(say.largest, "groups", o.groups)),
    left > 0 && commandPanel(o),
  );
}

/** @param {Overview} o @param {Verdict} verdict */
function tile(o, verdict) {
  if (!o.verdicts[verdict] && verdict === "none") return false;
  const { dropped = 0, held = 0, left = 0 } = o.verdicts[verdict] ?? {};
  const fate = (/** @type {number} */ n, /** @type {string} */ word) => el("span", "muted", el("b", "", number(n)), word);
  const element = button("tile", () => run(() => showView("groups", { ...waiting, verdict, status: left ? "open" : "all" })),
    el("span", "head", verdictBadge(verdict), left !== held && el("span", "muted", say.left(left))),
    el("span", "fates", (held > 0 || dropped === 0) && fate(held, say.held), dropped > 0 && fate(dropped, say.dropped)),
    el("span", "muted", say.meanings[verdict]),
  );
  element.disabled = dropped + held === 0;
  return element;
}

/** @param {Overview} o */
function histogram(o) {
  const heights = (/** @type {number} */ bin) => verdicts.map((verdict) => o.verdicts[verdict]?.histogram[bin] ?? 0);
  const totals = Array.from({ length: bins }, (_, bin) => heights(bin).reduce((a, b) => a + b));
  const tallest = Math.max(...totals);
  if (tallest === 0) return false;
  // The axis starts on a tenth, and its labels are a tenth or a fifth apart.
  const lowest = totals.findIndex(Boolean);
  const step = lowest < bins / 2 ? bins / 5 : bins / 10;
  const first = lowest - (lowest % step);
  const columns = totals.slice(first).map((total, i) => {
    const bin = first + i;
    const column = button("column", () => run(() => showView("groups", { ...waiting, bin, status: "all" })),
      ...heights(bin).map((height, v) => height > 0 && bar(verdicts[v], height / tallest)));
    column.title = column.ariaLabel = `${binRange(bin)}: ${say.records(total)}`;
    column.disabled = total === 0;
    return column;
  });
  const labels = Array.from({ length: (bins - first) / step + 1 }, (_, i) => el("span", "", ((first + i * step) / bins).toFixed(1)));
  return el("section", "panel histogram",
    el("h2", "", say.histogram),
    el("p", "muted", say.histogramNote),
    el("span", "peak", number(tallest)),
    el("div", "columns", ...columns),
    el("div", "axis", ...labels),
  );
}

/** @param {string} title @param {View} view @param {Card[]} cards */
function topList(title, view, cards) {
  const choose = (/** @type {Card} */ card) => showView(view, { ...waiting, status: card.left ? "open" : "all" }, card.member);
  return cards.length > 0 && el("section", "panel", el("h2", "", title), ...cards.map((card) => cardButton(card, () => run(() => choose(card)))));
}

/** @param {Overview} o */
function commandPanel(o) {
  const copy = async () => {
    await navigator.clipboard.writeText(o.command);
    model.notice = say.copied;
  };
  return el("section", "panel apply",
    el("h2", "", say.apply),
    el("p", "muted", say.applyNote, " ", el("code", "", o.decisions)),
    el("div", "command", el("code", "", o.command), button("plain", () => run(copy), say.copy)),
  );
}
