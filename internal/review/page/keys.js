// The keyboard.

import { actOnAll, actOnPair, undo, withdraw } from "./actions.js";
import { dialog, showDialog } from "./dialog.js";
import { el, key } from "./dom.js";
import { nextOrder, nextStatus, nextVerdict, search, startSearch, toggleAnywhere } from "./filters.js";
import { decide, model, run } from "./model.js";
import { moveBy, moveTo, openGroup, refilter, showPage, showWhatIsLeft, turnPage } from "./place.js";
import { showChanges } from "./reach.js";
import { say, switchLanguage } from "./words.js";

/** @import { Command, Page } from "./model.js" */

/** In the order of their keys, from 1. @type {Page[]} */
export const pages = ["overview", "differences", "groups", "kinds", "sample", "decisions"];

// These three go by the key's lower-case name, after ⇧ if Shift is down.

/** They may be held down. @type {Record<string, Command>} */
const moves = {
  j: () => moveTo({ position: model.position + 1 }),
  k: () => moveTo({ position: model.position - 1 }),
  arrowright: () => moves.j(),
  arrowleft: () => moves.k(),
  arrowdown: () => moveBy(1),
  arrowup: () => moveBy(-1),
  pagedown: () => turnPage(1),
  pageup: () => turnPage(-1),
};

/** They save something, and so never wait in line. @type {Record<string, Command>} */
const decisions = {
  s: () => actOnPair("same"),
  d: () => actOnPair("different", "restore"),
  n: () => actOnPair("new", "restore"),
  o: () => (model.page === "decisions" ? withdraw() : actOnPair("takeBack")),
  m: () => actOnPair("keeper"),
  "⇧s": () => actOnAll("allSame"),
  "⇧d": () => actOnAll("allDifferent"),
  "⇧o": () => actOnAll("allTakeBack"),
  u: undo,
};

/** @type {Record<string, Command>} */
const others = {
  ...Object.fromEntries(pages.map((page, i) => [i + 1, () => showPage(page)])),
  enter: () => (model.page === "overview" ? showWhatIsLeft("kinds") : openGroup()),
  escape: () => (model.page === "groups" ? history.back() : undefined),
  f: () => moveTo({ whole: !model.whole }),
  p: () => showChanges(),
  "⇧p": () => showChanges("allDifferent"),
  r: () => refilter({}),
  a: toggleAnywhere,
  t: nextStatus,
  v: nextVerdict,
  b: nextOrder,
  l: switchLanguage,
  "?": showHelp,
};

export function showHelp() {
  /** @type {[keyof typeof say.help, ...string[]][]} */
  const rows = [
    ["same", "S"], ["different", "D"], ["new", "N"], ["takeBack", "O"], ["keeper", "M"],
    ["all", "⇧S", "⇧D", "⇧O"], ["changes", "P", "⇧P"], ["anywhere", "A"], ["undo", "U"],
    ["item", "J", "K"], ["pair", "↓", "↑"], ["page", "PgDn", "PgUp"], ["scroll", "␣", "⇧␣"], ["group", "↵", "Esc"],
    ["whole", "F"], ["relist", "R"], ["views", "1–6"], ["search", "/"], ["filter", "T", "V", "B"], ["language", "L"],
  ];
  const terms = rows.flatMap(([name, ...keys]) => [el("dt", "", ...keys.map(key)), el("dd", "", say.help[name])]);
  showDialog(say.keys, el("dl", "", ...terms));
}

/** Enter does not leave the box: what is typed next would be taken for decisions. @param {KeyboardEvent} event */
function onKeyInSearch(event) {
  if (event.key === "Escape" || event.key === "ArrowDown") {
    event.preventDefault(); // or Escape would empty the box
    search.blur();
  } else if (event.key === "Enter") {
    run(() => void (model.notice = say.leaveSearch));
  }
}

/** @param {KeyboardEvent} event */
function scrollRows(event) {
  const pane = [document.querySelector(".rows"), document.querySelector("main")].find((e) => e && e.scrollHeight > e.clientHeight);
  event.preventDefault(); // or it would press the button that has the focus
  if (event.type === "keydown") pane?.scrollBy(0, pane.clientHeight * (event.shiftKey ? -0.8 : 0.8));
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const inputMethodKey = 229; // which some browsers send after the composition has ended
  const isComposing = event.isComposing || event.keyCode === inputMethodKey;
  if (isComposing || event.ctrlKey || event.metaKey || event.altKey || dialog.open) return;
  if (event.key === " " && event.target !== search && document.querySelector(".rows")) return scrollRows(event);
  if (event.type !== "keydown") return;
  if (event.target === search) return onKeyInSearch(event);

  const name = event.key.toLowerCase();
  const decision = decisions[event.shiftKey ? `⇧${name}` : name];
  if (name === "enter" && event.target instanceof HTMLButtonElement) {
    if (event.repeat) event.preventDefault();
    return;
  }
  if (name === "/") startSearch();
  else if (moves[name] && model.page !== "overview") run(moves[name]);
  else if (!decision && !others[name]) return;
  else if (decision && !event.repeat) decide(decision);
  else if (!event.repeat) run(event.shiftKey && others[`⇧${name}`] || others[name]);
  event.preventDefault();
}
