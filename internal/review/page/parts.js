// The pieces that several views show: texts, differences and cards.

import { button, el, number } from "./dom.js";
import { say } from "./words.js";

/** @import { Card, DifferenceLabel, Piece, State, Verdict } from "./api.js" */

/** Names the characters that would otherwise differ unseen. @param {string} text */
function visible(text) {
  return text
    .replace(/\r?\n/g, "↵")
    .replace(/[\p{Cc}\p{Cf}]/gu, (c) => `‹U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`);
}

/** Draws a line where the columns of a text are joined. @param {string} text @param {(cell: string) => string} show */
const divided = (text, show = (cell) => cell) =>
  text.split("\x1f").flatMap((cell, i) => [i > 0 && el("span", "divider", " "), show(cell)]);

/** @param {Card} card */
export const keeperText = (card) => el("bdi", "", ...divided(card.keeper?.text ?? ""));

/** @param {Piece[]} pieces */
export function markedText(pieces) {
  return el("bdi", "text", ...pieces.flatMap(({ kind, text }) => {
    if (kind === "gap") return [el("span", "gap", "···")];
    return kind === "common" ? divided(text) : [el("mark", kind, ...divided(text, visible))];
  }));
}

/** Shows a difference with an ellipsis for the text around it. @param {DifferenceLabel} d */
export function differenceText(d) {
  const side = (/** @type {string} */ text) => el("mark", "", ...divided(text.trim() || "␣", visible));
  const sign = (/** @type {string} */ text) => el("span", "sign", text);
  const sides = d.lesser ? [side(d.lesser), sign("↔"), side(d.greater)] : [sign("±"), side(d.greater)];
  return el("span", "difference", !d.opening && sign("…"), ...sides, !d.ending && sign("…"));
}

/** @param {Verdict} verdict */
export const verdictBadge = (verdict) => el("span", `verdict ${verdict}`, say.verdicts[verdict]);

/** @param {State} state */
export const stateBadge = (state, byDifference = false) =>
  el("span", `state ${state}`, say.states[state], byDifference && el("small", "", say.byDifference));

/** @param {Card} card @param {() => void} choose */
export function cardButton(card, choose) {
  const state = card.difference?.state ?? "open";
  const tally = card.left > 0 && card.left < card.records
    ? [el("b", "", number(card.left)), ` / ${number(card.records)}`]
    : [card.left ? el("b", "", number(card.records)) : number(card.records)];
  return button(
    card.left ? "card" : "card done",
    choose,
    el("span", "label", card.difference ? differenceText(card.difference) : keeperText(card)),
    (state === "same" || state === "different") && el("span", `state ${state}`, say[state]),
    el("span", "tally", ...tally),
  );
}
