// The two working views: a list of differences or groups beside the chosen one's pairs.

import { button, el, key, number } from "./dom.js";
import {
  cardsPerPage, judge, judgeAll, makeKeeper, model, moveTo, openGroup, refilter, run, toggleWhole, turnPage, waiting,
} from "./model.js";
import { cardButton, differenceText, keeperText, markedText, stateBadge, verdictBadge } from "./parts.js";
import { say } from "./words.js";

/** @import { DifferenceLabel, Pair, Screen, View } from "./api.js" */

/** @param {View} view @param {Screen | undefined} screen */
export function deskPage(view, screen) {
  if (!screen) {
    return el("div", "empty", el("h1", "", say.nothing), el("p", "muted", say.nothingNote),
      button("plain", () => run(() => refilter({ ...waiting, status: "all" })), say.showAll));
  }
  const { position, listing } = model;
  const first = position - (position % cardsPerPage);
  const cards = screen.cards.map((card, i) => {
    const element = cardButton(card, () => run(() => moveTo(first + i)));
    if (first + i === position) element.ariaCurrent = "true";
    return element;
  });
  const { difference } = screen.card;
  return el("div", "desk",
    el("nav", "list",
      el("div", "scroll", ...cards),
      pager(say.listed[view](listing.items.length), position, listing.items.length, cardsPerPage, (by) => moveTo(first + by * cardsPerPage)),
    ),
    el("section", "detail",
      difference ? differenceHead(screen, difference) : groupHead(screen),
      el("div", "scroll", ...screen.pairs.map((pair) => pairRow(view, pair))),
      pager(say.pairs(screen.order.length), screen.order.indexOf(model.member), screen.order.length, screen.pageSize, turnPage),
    ),
  );
}

/** @param {string} title @param {number} at @param {number} total @param {number} size @param {(pages: number) => Promise<void>} turn */
function pager(title, at, total, size, turn) {
  const page = Math.floor(at / size) + 1, pages = Math.ceil(total / size);
  const arrow = (/** @type {number} */ by) => {
    const element = button("arrow", () => run(() => turn(by)), by < 0 ? "‹" : "›");
    element.ariaLabel = by < 0 ? say.previous : say.next;
    element.disabled = page + by < 1 || page + by > pages;
    return element;
  };
  return el("div", "pager", el("span", "title", title), ...(pages > 1 ? [arrow(-1), `${number(page)} / ${number(pages)}`, arrow(1)] : []));
}

/** @param {string} className @param {string} label @param {string} shortcut @param {() => Promise<void>} command */
const control = (className, label, shortcut, command) => button(className, () => run(command), label, key(shortcut));

/** @param {Screen} screen @param {DifferenceLabel} d */
function differenceHead({ card, conflicts }, d) {
  const where = d.opening ? (d.ending ? "whole" : "opening") : d.ending ? "ending" : "inside";
  return el("div", "head",
    el("div", "subject",
      el("p", "muted", [d.lesser ? say.swapped : say.added, say.where[where], say.records(card.records), say.left(card.left)].join(" · ")),
      el("h1", "", differenceText(d)),
    ),
    el("div", "controls",
      d.state !== "open" && stateBadge(d.state),
      d.state !== "open" && control("plain", say.reopen, "O", () => judge("open")),
      d.state !== "same" && control("same", say.allSame, "S", () => judge("same")),
      d.state !== "different" && control("different", say.allDifferent, "D", () => judge("different")),
    ),
    el("p", "note muted", say.covers),
    conflicts > 0 && el("p", "note warning", say.conflicts(conflicts)),
  );
}

/** @param {Screen} screen */
function groupHead({ card, open, losesKeeper }) {
  return el("div", "head",
    el("div", "subject",
      el("p", "muted", [`${say.states.keeper} #${card.keeper?.id}`, say.records(card.records), say.left(card.left)].join(" · ")),
      el("h1", "", keeperText(card)),
    ),
    open.length > 1 && el("div", "controls",
      control("plain", say.restSame(open.length), "⇧S", () => judgeAll("same")),
      control("plain", say.restDifferent(open.length), "⇧D", () => judgeAll("different")),
    ),
    losesKeeper && el("p", "note warning", say.losesKeeper),
  );
}

/** @param {View} view @param {Pair} pair */
function pairRow(view, pair) {
  const current = pair.member === model.member;
  const line = (/** @type {string} */ className, /** @type {string} */ id, /** @type {Pair["text"]} */ pieces) => {
    const label = el("span", "id", `#${id}`);
    label.title = id;
    return el("div", `line ${className}`, label, markedText(pieces));
  };
  const lost = pair.fields.filter((field) => field.lost).map((field) => field.name);
  const row = el("article", `pair is-${pair.state}`,
    el("div", "lines",
      !(pair.exactCopy && pair.state === "dropped") && line("kept", pair.keeperId, pair.keeper),
      line("own", pair.id, pair.text),
      pair.unmarked && el("p", "muted unmarked", say.unmarked),
      pair.fields.length > 0 && fieldTable(pair),
    ),
    el("div", "facts",
      el("span", "",
        pair.records > 1 && el("span", "muted", `× ${number(pair.records)}`),
        pair.exactCopy ? el("span", "muted", say.exactCopy) : pair.verdict && verdictBadge(pair.verdict),
        pair.verdict && pair.verdict !== "same" && el("span", "similarity", (Math.floor(pair.similarity * 100 + 1e-9) / 100).toFixed(2)),
      ),
      pair.reason && el("span", "reason", say.reasons[pair.reason] ?? pair.reason),
      lost.length > 0 && el("span", "reason", say.otherContent(lost.join(", "))),
      pair.state !== "open" && stateBadge(pair.state, pair.byDifference),
    ),
    current && el("div", "controls", ...pairControls(view, pair)),
  );
  if (current) row.ariaCurrent = "true";
  else row.onclick = () => run(() => moveTo(model.position, pair.member));
  return row;
}

/** Shows the content of both records, a row for each column. @param {Pair} pair */
function fieldTable(pair) {
  const value = (/** @type {Pair["text"]} */ pieces) => el("td", "", pieces.length ? markedText(pieces) : el("span", "muted", say.emptyCell));
  return el("table", "fields",
    el("tr", "", el("th", ""), el("th", "", `#${pair.keeperId}`), el("th", "", `#${pair.id}`)),
    ...pair.fields.map((field) => el("tr", field.lost ? "lost" : "", el("th", "", field.name), value(field.keeper), value(field.text))),
  );
}

/** @param {View} view @param {Pair} pair */
function pairControls(view, { state, fixed, exactCopy, pooled, byDifference, shortened, unmarked, fields }) {
  const isCut = shortened || unmarked || fields.some((field) => field.shortened || field.unmarked);
  const whole = (isCut || model.whole) && control("plain", say.whole, "F", toggleWhole);
  if (view === "differences") return [control("plain", say.toGroup, "↵", openGroup), whole];
  const isDropped = state === "dropped" || state === "same";
  return [
    !fixed && !isDropped && control("same", say.same, "S", () => judge("same")),
    !fixed && state !== "different" && control("different", state === "dropped" ? say.restore : say.different, "D", () => judge("different")),
    !fixed && !byDifference && (state === "same" || state === "different") && control("plain", say.reopen, "O", () => judge("open")),
    exactCopy ? el("span", "muted", say.fixedCopy) : state !== "keeper" && !pooled && control("plain", say.makeKeeper, "M", makeKeeper),
    whole,
  ];
}
