// The first page: what the next run will do, and where to start.

import { bins, verdicts } from "./api.js";
import { applyPanel } from "./apply.js";
import { bar, button, el, key, number } from "./dom.js";
import { run, waiting } from "./model.js";
import { cardButton, verdictBadge } from "./parts.js";
import { showList, showWhatIsLeft } from "./place.js";
import { say } from "./words.js";

/** @import { Card, Overview, Verdict } from "./api.js" */

/** @param {number} bin */
export const binRange = (bin) => `${(bin / bins).toFixed(2)}–${((bin + 1) / bins).toFixed(2)}`;

/** @param {Overview} o */
export function overviewPage(o) {
  const { left } = o.progress;
  return el("div", "overview",
    el("div", "lead",
      el("div", "", el("h1", "", say.toReview(left)), el("p", "muted", say.run(o))),
      left > 0 && button("primary", () => run(() => showWhatIsLeft("kinds")), say.start, key("↵")),
    ),
    left === 0 && applyPanel(o),
    el("div", "tiles", ...verdicts.map((verdict) => tile(o, verdict))),
    el("div", "panels", topList(o, "kinds"), topList(o, "differences"), topList(o, "groups"), histogram(o)),
    left > 0 && applyPanel(o),
  );
}

/** @param {Overview} o @param {Verdict} verdict */
function tile(o, verdict) {
  if (!o.verdicts[verdict] && verdict === "none") return false;
  const { dropped = 0, held = 0 } = o.verdicts[verdict] ?? {};
  const fate = (/** @type {number} */ n, /** @type {string} */ word) => el("span", "muted", el("b", "", number(n)), word);
  const element = button("tile", () => run(() => showList("groups", { ...waiting, verdict, status: held ? "open" : "all" })),
    el("span", "head", verdictBadge(verdict)),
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
    const column = button("column", () => run(() => showList("groups", { ...waiting, bin, status: "all" })),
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

/** @param {Overview} o @param {keyof Overview["tops"]} view */
function topList(o, view) {
  const cards = o.tops[view];
  const choose = (/** @type {Card} */ card) => showList(view, { ...waiting, status: card.left ? "open" : "all" }, card.item);
  return cards.length > 0 && el("section", "panel", el("h2", "", say.tops[view]), ...cards.map((card) => cardButton(card, () => choose(card))));
}
