// The bar with the search box and the filters.

import { verdicts } from "./api.js";
import { button, byId, el, fill, key, named } from "./dom.js";
import { model, run } from "./model.js";
import { binRange } from "./overview.js";
import { refilter, showList } from "./place.js";
import { say } from "./words.js";

/** @import { Filter, Order, Status } from "./api.js" */
/** @import { Command } from "./model.js" */

export const search = Object.assign(el("input", ""), { type: "search", maxLength: 500 });
const choices = el("div", "choices");

const statuses = /** @type {Status[]} */ (["open", "settled", "dropped", "all"]);
const orders = /** @type {Order[]} */ (["commonest", "likeliest", "unlikeliest"]);

/** Equal texts have no difference or kind to be listed under. @returns {Filter["verdict"][]} */
const verdictChoices = () => ["", ...verdicts.filter((v) =>
  v === model.filter.verdict || model.overview?.verdicts[v] && (v !== "same" || model.page === "groups"))];

/** @template T @param {T[]} options @param {T} current */
const following = (options, current) => options[(options.indexOf(current) + 1) % options.length];

/** A verdict that is never held has nothing to review. @param {Filter["verdict"]} verdict */
function chooseVerdict(verdict) {
  const { status } = model.filter;
  return refilter({ verdict, status: verdict && status === "open" && !model.overview?.verdicts[verdict]?.held ? "all" : status });
}

export const nextStatus = () => refilter({ status: following(statuses, model.filter.status) });
export const nextVerdict = () => chooseVerdict(following(verdictChoices(), model.filter.verdict));
export const nextOrder = () => refilter({ order: following(orders, model.filter.order) });
export const toggleAnywhere = () => showList("differences", { ...model.filter, anywhere: !model.filter.anywhere });

/** Takes the focus at once, or the next letters would be taken for commands. */
export function startSearch() {
  byId("filters").hidden = false;
  search.focus();
  search.select();
}

/** @type {Status} to return to once the box is empty */
let statusBeforeSearch = "open";

/** Looks among records of any status, and in the groups if this view has none. @param {string} typed */
async function searchFor(typed) {
  let { status } = model.filter;
  if (typed === model.filter.search) return;
  if (model.filter.search === "") [statusBeforeSearch, status] = [status, "all"];
  else if (typed === "") status = statusBeforeSearch;
  await refilter({ search: typed, status });
  if (typed !== "" && !model.screen && model.page !== "decisions") await showList("groups", model.filter);
}

let searchesUnderWay = 0;

function onSearch() {
  searchesUnderWay++;
  // Of the letters typed while the server is busy, only the last needs an answer.
  run(() => (--searchesUnderWay === 0 ? searchFor(search.value) : undefined));
}

search.addEventListener("input", (event) => event instanceof InputEvent && event.isComposing || onSearch());
search.addEventListener("compositionend", onSearch);
fill(byId("filters"), search, choices);

/** @param {string} label @param {boolean} isChosen @param {Command} choose */
const choice = (label, isChosen, choose) =>
  Object.assign(named(`filter ${label}`, button("", () => run(choose), label)), { ariaPressed: String(isChosen) });

function listChoices() {
  const { status, verdict, bin, order, anywhere } = model.filter;
  const group = (/** @type {HTMLElement[]} */ ...buttons) => el("span", "choice", ...buttons);
  return [
    group(...statuses.map((s) => choice(say.statuses[s], s === status, () => refilter({ status: s })))),
    group(...verdictChoices().map((v) => choice(v ? say.verdicts[v] : say.anyVerdict, v === verdict, () => chooseVerdict(v)))),
    group(...orders.map((o) => choice(say.orders[o], o === order, () => refilter({ order: o })))),
    model.page === "differences" && group(choice(say.where.anywhere, anywhere, toggleAnywhere)),
    bin !== null && group(choice(`${binRange(bin)} ×`, true, () => refilter({ bin: null }))),
    group(named("R", button("", () => run(() => refilter({})), say.relist, key("R")))),
  ];
}

export function drawFilters() {
  const isTyping = document.activeElement === search;
  byId("filters").hidden = (model.page === "overview" || model.page === "sample") && !isTyping;
  fill(choices, ...(model.page === "decisions" ? [] : listChoices()));
  search.placeholder = search.ariaLabel = say.search;
  if (!isTyping && searchesUnderWay === 0) search.value = model.filter.search;
}
