// The pieces that several views show: texts, labels, cards and pagers.

import { button, el, key, named, number } from "./dom.js";
import { decideOnClick, run } from "./model.js";
import { say } from "./words.js";

/** @import { Card, DifferenceLabel, KindLabel, Label, Piece, Verdict } from "./api.js" */
/** @import { Command } from "./model.js" */

/** Names the characters that would otherwise differ unseen. @param {string} text */
function visible(text) {
  const codePoint = (/** @type {string} */ c) => `‹U+${c.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;
  return text.replace(/\r?\n|[\p{Cc}\p{Cf}]/gu, (c) => (c.endsWith("\n") ? "↵\n" : codePoint(c)));
}

/** Draws a line where the columns of a text are joined. @param {string} text @param {(cell: string) => string} show */
const divided = (text, show = (cell) => cell) =>
  text.split("\x1f").flatMap((cell, i) => [i > 0 && el("span", "divider", " "), show(cell)]);

/** @param {Piece[]} pieces */
export function markedText(pieces) {
  return el("bdi", "text", ...pieces.flatMap(({ kind, text }) => {
    if (kind === "gap") return [el("span", "gap", "···")];
    return kind === "common" ? divided(text) : [el("mark", kind, ...divided(text, visible))];
  }));
}

/** Shows a difference with an ellipsis for the text around it. @param {DifferenceLabel} d */
function differenceText(d) {
  const side = (/** @type {string} */ text) => el("mark", "", ...divided(text.trim() || "␣", visible));
  const sign = (/** @type {string} */ text) => el("span", "sign", text);
  const sides = d.lesser ? [side(d.lesser), sign("↔"), side(d.greater)] : [sign("±"), side(d.greater)];
  return el("span", "difference", !d.opening && !d.anywhere && sign("…"), ...sides, !d.ending && !d.anywhere && sign("…"));
}

/** @param {DifferenceLabel} d */
export function placeText({ anywhere, opening, ending }) {
  if (anywhere) return say.where.anywhere;
  if (opening) return ending ? say.where.whole : say.where.opening;
  return ending ? say.where.ending : say.where.inside;
}

/** @param {string} reason in the server's English */
export const reasonText = (reason) => reason.split("; ").map((part) => say.reasons[part] ?? part).join("; ");

/** @param {KindLabel} kind */
function kindText({ column, rule, reason = "" }) {
  if (column !== undefined) return say.otherContent(column);
  return rule !== undefined ? say.rule(rule) : reasonText(reason);
}

/** @param {Label} label */
export function labelText({ keeper, difference, kind }) {
  if (difference) return differenceText(difference);
  return el("bdi", "", ...divided(kind ? kindText(kind) : keeper?.text ?? ""));
}

/** @param {Verdict} verdict */
export const verdictBadge = (verdict) => el("span", `verdict ${verdict}`, say.verdicts[verdict]);

/** @param {Card} card @param {Command} choose */
export function cardButton(card, choose) {
  const { left, records, judgement } = card;
  const tally = left > 0 && left < records
    ? [el("b", "", number(left)), ` / ${number(records)}`]
    : [left ? el("b", "", number(records)) : number(records)];
  return named(`card ${card.item}`, button(left ? "card" : "card done", () => run(choose),
    el("span", "label", labelText(card)),
    (judgement === "same" || judgement === "different") && el("span", `state ${judgement}`, say.states[judgement]),
    el("span", "tally", ...tally),
  ));
}

/** A button that saves nothing. @param {string} label @param {string} shortcut or "" @param {Command} command */
export const control = (label, shortcut, command) =>
  named(shortcut || label, button("plain", () => run(command), label, shortcut !== "" && key(shortcut)));

/** A button that saves something. @param {string} className @param {string} label @param {string} shortcut @param {Command} command */
export const decidingControl = (className, label, shortcut, command) =>
  named(shortcut || label, button(className, decideOnClick(command), label, shortcut !== "" && key(shortcut)));

/** @param {string} title @param {number} at @param {number} total @param {number} size @param {(pages: number) => Promise<void>} turn */
export function pager(title, at, total, size, turn) {
  const page = Math.floor(at / size) + 1, pages = Math.ceil(total / size);
  const arrow = (/** @type {number} */ by) => {
    const element = named(`arrow ${size} ${by}`, button("arrow", () => run(() => turn(by)), by < 0 ? "‹" : "›"));
    element.ariaLabel = by < 0 ? say.previous : say.next;
    element.disabled = page + by < 1 || page + by > pages;
    return element;
  };
  return el("div", "pager", el("span", "title", title), ...(pages > 1 ? [arrow(-1), `${number(page)} / ${number(pages)}`, arrow(1)] : []));
}
