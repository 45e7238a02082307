// One pair: its two records, and what the next run does with each.

import { el, number, twoDecimals } from "./dom.js";
import { markedText, reasonText, verdictBadge } from "./parts.js";
import { say } from "./words.js";

/** @import { Field, Piece, Row, Side } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** Longer texts stand side by side, and shorter ones one above the other. */
const longestStacked = 120;

/** @param {Row} row @param {...Child} controls */
export function rowElement(row, ...controls) {
  const lost = row.fields.filter((field) => field.lost).map((field) => field.name);
  const isJudged = row.verdict !== "same" && row.verdict !== "none";
  const measure = (/** @type {string} */ name, /** @type {number} */ value) => el("span", "muted", `${name} ${twoDecimals(value)}`);
  return el("article", `pair is-${row.state}${row.isFollowUp ? " follow-up" : ""}`,
    el("div", "facts",
      row.isFollowUp && el("b", "", say.nextMatch),
      row.isExactCopy ? el("span", "muted", say.exactCopy) : verdictBadge(row.verdict),
      isJudged && measure(say.likelihood, row.likelihood),
      isJudged && measure(say.similarity, row.similarity),
      row.records > 1 && el("span", "muted", `× ${number(row.records)}`),
      row.reason && el("span", row.verdict === "conflict" ? "reason" : "muted", reasonText(row.reason)),
      lost.length > 0 && el("span", "reason", say.otherContent(lost.join(", "))),
      row.isSpared && el("span", "reason", say.spared),
      row.state !== "open" && row.state !== "past" &&
        el("span", `state ${row.state}`, say.states[row.state], row.isWide && el("small", "", say.widely)),
    ),
    comparison(row.fields, heading(row.match, row.own), heading(row.own, row.match)),
    controls.length > 0 && el("div", "controls", ...controls),
  );
}

/** @param {Side} side @param {Side} other */
function heading(side, other) {
  const elsewhere = side.for !== undefined && side.for !== other.id ? `#${side.for}` : "";
  let fate = say.fates[side.action](elsewhere);
  if (side.inPool) fate = say.inPool;
  else if (side.isNew) fate = say.staysAsNew;
  return el("span", "who", el("span", "id", `#${side.id}`), el("span", `fate is-${side.action}`, fate));
}

/** Shows the fields of two records, under a heading for each. @param {Field[]} fields @param {Child} ofKeeper @param {Child} ofOwn */
export function comparison(fields, ofKeeper, ofOwn) {
  const [first] = fields;
  const texts = [first.keeper, first.text].map((pieces) => pieces.map((piece) => piece.text).join(""));
  const unmarked = fields.some((field) => field.unmarked) && el("p", "muted", say.unmarked);
  if (fields.length === 1 && texts.every((text) => text.length <= longestStacked && !text.includes("\n"))) {
    return el("div", "lines",
      el("div", "line kept", ofKeeper, markedText(first.keeper)),
      el("div", "line own", ofOwn, markedText(first.text)),
    );
  }
  const hasNames = fields.some((field) => field.name !== "");
  const value = (/** @type {string} */ className, /** @type {Piece[]} */ pieces) =>
    el("td", className, pieces.length > 0 ? markedText(pieces) : el("span", "muted", say.emptyCell));
  return el("div", "",
    el("table", "fields",
      el("tr", "", hasNames && el("th", "name"), el("th", "kept", ofKeeper), el("th", "own", ofOwn)),
      ...fields.map((field) => el("tr", field.lost ? "lost" : "",
        hasNames && el("th", "name", field.name), value("kept", field.keeper), value("own", field.text))),
    ),
    unmarked,
  );
}
