// The frame around the views, and the keyboard.

import { deskPage } from "./desk.js";
import { bar, button, byId, el, fill, key } from "./dom.js";
import {
  changes, judge, judgeAll, makeKeeper, model, moveBy, moveTo, openGroup, refilter, run, showOverview, showView,
  toggleWhole, turnPage, undo, watch,
} from "./model.js";
import { binRange, overviewPage, start } from "./overview.js";
import { say, switchLanguage, verdicts } from "./words.js";

/** @import { Filter, Status, View } from "./api.js" */

const help = /** @type {HTMLDialogElement} */ (byId("help"));
const search = Object.assign(el("input", ""), { type: "search", maxLength: 500 });
const choices = el("div", "choices");

/** @param {View | "overview"} view */
const show = (view) => (view === "overview" ? showOverview() : showView(view));
const nextItem = () => moveTo(model.position + 1);
const previousItem = () => moveTo(model.position - 1);

/** @type {Record<string, () => Promise<void> | void>} by lower-case name, after ⇧ if Shift is down */
const commands = {
  1: () => show("overview"),
  2: () => show("differences"),
  3: () => show("groups"),
  j: nextItem,
  k: previousItem,
  arrowright: nextItem,
  arrowleft: previousItem,
  arrowdown: () => moveBy(1),
  arrowup: () => moveBy(-1),
  pagedown: () => turnPage(1),
  pageup: () => turnPage(-1),
  s: () => judge("same"),
  d: () => judge("different"),
  o: () => judge("open"),
  "⇧s": () => judgeAll("same"),
  "⇧d": () => judgeAll("different"),
  m: makeKeeper,
  f: toggleWhole,
  enter: () => (model.view === "overview" ? start() : openGroup()),
  u: undo,
  l: switchLanguage,
  t: () => refilter({ status: following(statuses, model.filter.status) }),
  v: () => chooseVerdict(following(verdictChoices(), model.filter.verdict)),
  "?": showHelp,
};

/** Takes the focus at once, or the next letters would be taken for commands. @param {Event} event */
function startSearch(event) {
  event.preventDefault();
  byId("filters").hidden = false;
  search.focus();
  search.select();
  if (model.view === "overview") run(() => show("groups"));
}

const statuses = /** @type {Status[]} */ (["open", "settled", "dropped", "all"]);

/** Equal texts have no difference to be listed under. @returns {Filter["verdict"][]} */
const verdictChoices = () => ["", ...verdicts.filter((v) =>
  v === model.filter.verdict || model.overview?.verdicts[v] && (v !== "same" || model.view !== "differences"))];

/** A verdict that is never held has nothing to review. @param {Filter["verdict"]} verdict */
function chooseVerdict(verdict) {
  const { status } = model.filter;
  return refilter({ verdict, status: verdict && status === "open" && !model.overview?.verdicts[verdict]?.held ? "all" : status });
}

/** @template T @param {T[]} options @param {T} current */
const following = (options, current) => options[(options.indexOf(current) + 1) % options.length];

function showHelp() {
  /** @type {[keyof typeof say.help, ...string[]][]} */
  const rows = [
    ["same", "S"], ["different", "D"], ["reopen", "O"], ["rest", "⇧S", "⇧D"], ["keeper", "M"], ["undo", "U"],
    ["item", "J", "K"], ["pair", "↓", "↑"], ["page", "PgDn", "PgUp"], ["group", "↵"], ["whole", "F"],
    ["views", "1", "2", "3"], ["search", "/"], ["filter", "T", "V"], ["language", "L"],
  ];
  fill(help,
    el("div", "head", el("h2", "", say.keys), button("plain", () => help.close(), say.close, key("Esc"))),
    el("dl", "", ...rows.flatMap(([name, ...keys]) => [el("dt", "", ...keys.map(key)), el("dd", "", say.help[name])])),
  ).showModal();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const name = event.key.toLowerCase();
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (event.target === search) return name === "enter" || name === "escape" ? search.blur() : undefined;
  if (name === "/") return startSearch(event);
  const moves = /^(j|k|arrow.*|page.*)$/.test(name);
  const isNative = name === "enter" && event.target instanceof HTMLButtonElement || moves && model.view === "overview";
  const command = event.shiftKey && commands[`⇧${name}`] || commands[name];
  if (!command || isNative) return;
  event.preventDefault();
  // A key that is held down may move the cursor, but must not judge what nobody saw.
  if (moves || !event.repeat) run(command);
}

function header() {
  const { left = 0, same = 0, different = 0, undoable = 0 } = model.progress ?? {};
  const total = Math.max(1, left + same + different);
  const tabs = /** @type {const} */ (["overview", "differences", "groups"]).map((view, i) => {
    const tab = button("tab", () => run(() => show(view)), say.views[view], key(String(i + 1)));
    if (view === model.view) tab.ariaCurrent = "page";
    return tab;
  });
  return [
    el("span", "brand", "neardup"),
    el("nav", "tabs", ...tabs),
    el("span", "report muted", model.overview?.report),
    el("span", "meter", bar("same", same / total), bar("different", different / total)),
    model.progress && el("b", "left", say.left(left)),
    Object.assign(button("plain", () => run(undo), say.undo, key("U")), { disabled: undoable === 0 }),
    button("plain", () => run(switchLanguage), say.otherLanguage),
  ];
}

function filters() {
  const { status, verdict, bin } = model.filter;
  /** @param {string} label @param {boolean} chosen @param {() => Promise<void>} choose */
  const choice = (label, chosen, choose) => Object.assign(button("", () => run(choose), label), { ariaPressed: String(chosen) });
  return [
    el("span", "choice", ...statuses.map((s) => choice(say.statuses[s], s === status, () => refilter({ status: s })))),
    el("span", "choice", ...verdictChoices().map((v) => choice(v ? say.verdicts[v] : say.anyVerdict, v === verdict, () => chooseVerdict(v)))),
    bin !== null && el("span", "choice", choice(`${binRange(bin)} ×`, true, () => refilter({ bin: null }))),
  ];
}

function render() {
  const { view, overview, screen, gone, failure } = model;
  document.documentElement.lang = say.code;
  document.title = `${overview?.report ?? ""} · neardup`;
  document.body.classList.toggle("gone", gone);
  fill(byId("header"), ...header());
  fill(byId("alert"), gone ? say.gone : `${say.failed} ${failure}`).hidden = !gone && !failure;
  fill(byId("notice"), model.notice);
  fill(byId("hints"),
    view !== "overview" && el("span", "", key("J"), key("K"), say.hints.item),
    view !== "overview" && el("span", "", key("↓"), key("↑"), say.hints.pair),
    button("", showHelp, key("?"), say.keys),
  );

  byId("filters").hidden = view === "overview";
  fill(choices, ...filters());
  search.placeholder = search.ariaLabel = say.search;
  if (document.activeElement !== search) search.value = model.filter.search;

  const scrolled = [...document.querySelectorAll(".scroll")].map((pane) => pane.scrollTop);
  fill(byId("main"), view === "overview" ? overview && overviewPage(overview) : deskPage(view, screen));
  document.querySelectorAll(".scroll").forEach((pane, i) => {
    pane.scrollTop = scrolled[i] ?? 0;
    pane.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  });
}

function onSearch() {
  const typed = search.value;
  // Of the letters typed while the server is busy, only the last needs an answer.
  run(() => (typed === search.value || document.activeElement !== search ? refilter({ search: typed }) : undefined));
}

fill(byId("filters"), search, choices);
search.addEventListener("input", (event) => event instanceof InputEvent && event.isComposing || onSearch());
search.addEventListener("compositionend", onSearch);
document.addEventListener("keydown", onKey);
changes.addEventListener("change", render);
run(showOverview);
watch();
