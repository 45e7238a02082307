// The working views: a list of kinds, differences or groups beside the chosen one's pairs.

import { actOnAll, actOnPair } from "./actions.js";
import { el } from "./dom.js";
import { model, run, waiting } from "./model.js";
import { cardButton, control, decidingControl, labelText, pager, placeText } from "./parts.js";
import { cardsPerPage, moveTo, openGroup, refilter, turnPage } from "./place.js";
import { reachText, showChanges } from "./reach.js";
import { rowElement } from "./row.js";
import { sampleSubject } from "./sample.js";
import { say } from "./words.js";

/** @import { BulkAction, BulkOffer, Card, Offer, PairAction, Row, Screen, View } from "./api.js" */

/** The look and the key of each action's button. @type {Record<PairAction | BulkAction, [string, string]>} */
const buttons = {
  same: ["same", "S"], different: ["different", "D"], restore: ["different", "D"], new: ["plain", "N"],
  takeBack: ["plain", "O"], keeper: ["plain", "M"],
  allSame: ["same", "⇧S"], allDifferent: ["different", "⇧D"], allTakeBack: ["plain", "⇧O"],
};

/** @param {View} view @param {Screen | undefined} screen */
export function deskPage(view, screen) {
  if (!screen) {
    return el("div", "empty", el("h1", "", say.nothing), el("p", "muted", model.filter.search ? say.notFound : say.nothingNote),
      control(say.showAll, "", () => refilter({ ...waiting, status: "all" })));
  }
  const detail = el("section", "detail",
    el("div", "head", screen.sample ? sampleSubject(screen.sample) : subject(screen.card), bulkButtons(screen.card)),
    el("div", "scroll rows", ...screen.rows.map((row) => pairRow(view, screen, row))),
    pager(say.pairs(screen.count), screen.at, screen.count, screen.pageSize, turnPage),
  );
  return view === "sample" ? el("div", "desk single", detail) : el("div", "desk", list(view, screen), detail);
}

/** @param {Exclude<View, "sample">} view @param {Screen} screen */
function list(view, screen) {
  const { position, listing } = model;
  const first = position - (position % cardsPerPage);
  const cards = screen.cards.map((card, i) => {
    const element = cardButton(card, () => moveTo({ position: first + i }));
    if (first + i === position) element.ariaCurrent = "true";
    return element;
  });
  const turn = (/** @type {number} */ by) => moveTo({ position: first + by * cardsPerPage });
  return el("nav", "list",
    el("div", "scroll", ...cards),
    pager(say.listed[view](listing.items.length), position, listing.items.length, cardsPerPage, turn),
  );
}

/** @param {Card} card */
function subject(card) {
  const { keeper, difference, judgement } = card;
  const about = keeper ? [`#${keeper.id}`] : difference ? [difference.lesser ? say.swapped : say.added, placeText(difference)] : [];
  return el("div", "subject",
    el("p", "muted", [...about, say.records(card.records), say.left(card.left)].join(" · ")),
    el("h1", "", labelText(card)),
    (judgement === "same" || judgement === "different") && el("span", `state ${judgement}`, say.states[judgement]),
  );
}

/** @param {Card} card */
function bulkButtons(card) {
  if (!model.bulk) return el("div", "bulk", el("p", "muted", say.workingOut));
  return el("div", "bulk", ...model.bulk.map((offer) => {
    const [className, shortcut] = buttons[offer.action];
    const { conflicts, unlisted, returns } = offer.reach;
    return el("div", "offer",
      decidingControl(className, bulkLabel(card, offer), shortcut, () => actOnAll(offer.action)),
      el("span", conflicts + unlisted + returns > 0 ? "reason" : "muted", reachText(offer.reach, say.will)),
      control(say.showChanges, offer === model.bulk?.[0] ? "P" : offer.action === "allDifferent" ? "⇧P" : "", () => showChanges(offer.action)),
    );
  }));
}

/** @param {Card} card @param {BulkOffer} offer */
function bulkLabel({ kind }, { action, isWide, pairs }) {
  if (action === "allTakeBack") return say.bulk.allTakeBack;
  if (!isWide) return (model.page === "sample" ? say.restOfStretch : say.thesePairs)[action](pairs);
  return (kind && !kind.rule ? say.everyOfKind : say.everyAlike)[action];
}

/** @param {View} view @param {Screen} screen @param {Row} row */
function pairRow(view, screen, row) {
  if (row.pair !== screen.pair) {
    const element = rowElement(row);
    element.onclick = () => run(() => moveTo({ pair: row.pair }));
    return element;
  }
  const isCut = row.fields.some((field) => field.shortened || field.unmarked);
  const element = rowElement(row,
    ...screen.offers.map((offer) => pairButton(row, offer)),
    row.isExactCopy && screen.offers.length === 0 && el("span", "muted", say.fixedCopy),
    view !== "groups" && control(say.toGroup, "↵", openGroup),
    (isCut || model.whole) && control(say.whole, "F", () => moveTo({ whole: !model.whole })),
  );
  element.ariaCurrent = "true";
  element.tabIndex = -1;
  return element;
}

/** @param {Row} row @param {Offer} offer */
function pairButton({ own, match }, { action, following }) {
  const [className, shortcut] = buttons[action];
  const label = say.actions[action](`#${own.id}`, `#${match.id}`) + (following > 0 ? say.following(following) : "");
  return decidingControl(className, label, shortcut, () => actOnPair(action));
}
