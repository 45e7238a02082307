// What the page shows, and the commands that change it. Commands run one at a
// time, so a key acts on the screen that the one before it left. They change
// the model only with what the server has answered.

import { call, Gone } from "./api.js";
import { say } from "./words.js";

/** @import { Filter, Judgement, Listing, Overview, Progress, Reach, Screen, View } from "./api.js" */

export const cardsPerPage = 40;

/** @type {Filter} */
export const waiting = { status: "open", verdict: "", bin: null, search: "" };

export const model = {
  /** @type {View | "overview"} */
  view: "overview",
  filter: waiting,
  /** @type {Overview | undefined} */
  overview: undefined,
  /** @type {Progress | undefined} */
  progress: undefined,
  /** @type {Listing} taken when a view or filter is chosen, so that nothing moves under the cursor */
  listing: { items: [], members: [] },
  position: 0, // in the listing
  member: 0, // under the cursor
  whole: false,
  /** @type {Screen | undefined} */
  screen: undefined,
  notice: "",
  failure: "",
  gone: false,
};

export const changes = new EventTarget();
let queue = Promise.resolve();

/** @param {() => Promise<void> | void} command */
export function run(command) {
  queue = queue.then(async () => {
    model.notice = model.failure = "";
    try {
      await command();
    } catch (error) {
      if (error instanceof Gone) model.gone = true;
      else model.failure = error instanceof Error ? error.message : String(error);
    }
    changes.dispatchEvent(new Event("change"));
  });
}

/** Notices a lost server while no key is pressed, and one that is back. */
export async function watch() {
  const gone = await call("progress", {}).then(() => false, (error) => error instanceof Gone);
  if (gone !== model.gone) {
    run(() => {
      model.gone = gone;
      if (!gone) return model.view === "overview" ? showOverview() : moveTo(model.position, model.member);
    });
  }
  setTimeout(watch, 2000);
}

export async function showOverview() {
  const overview = await call("overview", {});
  Object.assign(model, { view: "overview", overview, progress: overview.progress, screen: undefined });
}

/**
 * @param {View} view
 * @param {Filter} filter
 * @param {number} [member] to put the cursor on, whether or not it passes the filter
 */
export async function showView(view, filter = model.filter, member) {
  const listing = view === model.view && filter === model.filter && member !== undefined
    ? model.listing
    : await call("list", { view, filter });
  if (member === undefined) {
    if (listing.items.length > 0) return load(view, filter, listing, 0, listing.members[0]);
    return void Object.assign(model, { view, filter, listing, screen: undefined });
  }
  const { card } = await call("screen", { view, member, filter, cards: [], whole: false });
  if (listing.items.includes(card.item)) return load(view, filter, listing, listing.items.indexOf(card.item), member);
  return load(view, filter, { items: [card.item, ...listing.items], members: [member, ...listing.members] }, 0, member);
}

/** @param {View} view @param {Filter} filter @param {Listing} listing @param {number} position @param {number} member */
async function load(view, filter, listing, position, member, whole = false) {
  const from = position - (position % cardsPerPage);
  const screen = await call("screen", { view, member, filter, whole, cards: listing.members.slice(from, from + cardsPerPage) });
  Object.assign(model, { view, filter, listing, position, member, whole, screen, progress: screen.progress });
}

/** @param {Partial<Filter>} change */
export const refilter = (change) => showView(model.view === "overview" ? "groups" : model.view, { ...model.filter, ...change });

/** @param {number} index @param {unknown[]} list */
const within = (index, list) => Math.max(0, Math.min(list.length - 1, index));

/** @param {number} position @param {number} [member] */
export async function moveTo(position, member, whole = false) {
  const { view, filter, listing, screen } = model;
  position = within(position, listing.items);
  if (screen && view !== "overview") await load(view, filter, listing, position, member ?? listing.members[position], whole);
}

/** @param {number} pairs */
export async function moveBy(pairs) {
  const order = model.screen?.order ?? [];
  await moveTo(model.position, order[within(order.indexOf(model.member) + pairs, order)]);
}

/** @param {number} pages */
export const turnPage = (pages) => moveBy(pages * (model.screen?.pageSize ?? 0));

export const toggleWhole = () => moveTo(model.position, model.member, !model.whole);

export async function openGroup() {
  if (model.view === "differences" && model.screen) await showView("groups", model.filter, model.member);
}

/** Judges the difference, or in a group the pair under the cursor. @param {Judgement} judgement */
export const judge = (judgement) => act(model.view === "groups" ? "pair" : "difference", judgement);

/** @param {Judgement} judgement */
export const judgeAll = (judgement) => act(model.view === "groups" ? "rest" : "difference", judgement);

export async function makeKeeper() {
  if (model.view === "groups") await act("keeper", "same");
}

/** @param {Reach} reach @param {Judgement} judgement */
async function act(reach, judgement) {
  const { view, member, filter, position, screen } = model;
  const pair = screen?.pairs.find((p) => p.member === member);
  if (view === "overview" || !screen || !pair) return;
  const { saved, changed } = await call("act", { view, member, filter, reach, judgement });
  if (!saved) {
    if (reach !== "pair" && reach !== "keeper" || pair.state === "keeper") model.notice = say.unchanged;
    else if (reach === "keeper" && pair.pooled) model.notice = say.fixedPool;
    else if (pair.fixed) model.notice = pair.exactCopy ? say.fixedCopy : say.fixedOrigin;
    else model.notice = pair.byDifference ? say.settledByDifference : say.unchanged;
    return moveTo(position, member);
  }
  model.notice = reach === "keeper" ? say.savedKeeper : say.saved[judgement](changed);

  // A correction leaves the cursor where it is; a first answer moves on.
  const wasOpen = reach === "rest" || (reach === "difference" ? screen.card.difference?.state : pair.state) === "open";
  if (!wasOpen && reach !== "keeper") return moveTo(position, member);
  const others = reach === "rest" || reach === "difference" ? [] : screen.open.filter((m) => m !== member);
  const later = new Set(screen.order.slice(screen.order.indexOf(member)));
  const next = others.find((m) => later.has(m)) ?? others.at(0);
  if (next !== undefined) return moveTo(position, next);
  if (reach === "keeper" || position + 1 === model.listing.items.length) await moveTo(position, member);
  else await moveTo(position + 1);
  if (model.progress?.left === 0 && reach !== "keeper") await showOverview();
}

export async function undo() {
  const { saved, view, member } = await call("undo", {});
  model.notice = saved ? say.undone : say.nothingToUndo;
  if (saved) await showView(view, model.filter, member);
}
