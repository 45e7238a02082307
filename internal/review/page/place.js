// The commands that move about. The browser's history holds the place, so that
// a reload and Back return to it.

import { call, Gone, Refusal } from "./api.js";
import { model, noteFailure, redraw, run, waiting } from "./model.js";
import { say } from "./words.js";

/** @import { Filter, Listing, Place, View } from "./api.js" */
/** @import { Page } from "./model.js" */
/** @typedef {Omit<Place, "view"> & {view: Page}} Bookmark on the page of decisions, its item is an entry */

export const cardsPerPage = 40;

/** The last listing and place of each view. @type {Partial<Record<Page, {listing: Listing, bookmark: Bookmark}>>} */
let visited = {};

/** @returns {Bookmark} */
function bookmark() {
  const { page, filter, listing, position, screen, decisions } = model;
  const item = page === "decisions" ? decisions?.at ?? 0 : listing.items[position] ?? -1;
  return { view: page, filter, edition: listing.edition, item, pair: screen?.pair ?? -1 };
}

/** Is undefined unless a pair is on the screen. */
export const currentPlace = () => model.screen && /** @type {Place} */ (bookmark());

/** @param {Partial<typeof model>} shown */
function arrive(shown) {
  const isOtherPage = shown.page !== undefined && shown.page !== history.state?.view && history.state !== null;
  Object.assign(model, { screen: undefined, stretches: undefined, whole: false }, shown);
  visited[model.page] = { listing: model.listing, bookmark: bookmark() };
  if (isOtherPage) history.pushState(bookmark(), "");
  else history.replaceState(bookmark(), "");
}

export async function showOverview() {
  const overview = await call("overview", {});
  if (overview.progress.edition !== model.overview?.progress.edition) visited = {};
  arrive({ page: "overview", overview, progress: overview.progress });
}

/** @param {number} at the entry to put the cursor on */
export async function showDecisions(at, filter = model.filter) {
  const decisions = await call("decisions", { search: filter.search, at: Math.max(at, 0) });
  arrive({ page: "decisions", filter, decisions, progress: decisions.progress });
}

export async function chooseSample() {
  arrive({ page: "sample", stretches: await call("stretches", {}), listing: { edition: "", items: [] } });
}

/** Makes a new list, and goes to its start or to an item. @param {View} view @param {Filter} filter */
export async function showList(view, filter, item = -1, pair = -1) {
  await showListing(view, filter, await call("list", { view, filter }), item, pair);
}

/** @param {View} view @param {Filter} filter @param {Listing} listing */
export async function showListing(view, filter, listing, item = -1, pair = -1) {
  if (view === "sample" && listing.items.length === 0) return chooseSample();
  if (item >= 0 && view !== "sample" && !listing.items.includes(item)) {
    listing = { ...listing, items: [item, ...listing.items] };
  }
  if (listing.items.length === 0) return arrive({ page: view, filter, listing });
  await load({ view, filter, listing, position: Math.max(listing.items.indexOf(item), 0), pair });
}

/** @param {{view: View, filter: Filter, listing: Listing, position: number, pair: number, move?: number, whole?: boolean}} to */
async function load({ view, filter, listing, position, pair, move = 0, whole = false }) {
  const first = position - (position % cardsPerPage);
  const place = { edition: listing.edition, view, filter, item: listing.items[position], pair };
  const screen = await call("screen", { ...place, move, whole, cards: listing.items.slice(first, first + cardsPerPage) });
  arrive({ page: view, filter, listing, position, screen, whole, progress: screen.progress });
  fetchBulk(place, screen.progress.decisions);
}

let bulkRequest = { about: "", controller: new AbortController() };

/** Asks what the buttons for the whole item would do. That may take a while, so nothing waits for it. @param {Place} place @param {number} decisions */
async function fetchBulk(place, decisions) {
  const about = JSON.stringify([{ ...place, pair: -1 }, decisions]);
  if (about === bulkRequest.about) return;
  bulkRequest.controller.abort();
  const own = { about, controller: new AbortController() };
  bulkRequest = own;
  model.bulk = undefined;
  try {
    const { offers } = await call("bulk", place, own.controller.signal);
    if (own === bulkRequest) model.bulk = offers;
  } catch (error) {
    if (own === bulkRequest) noteFailure(error);
    own.about = "";
  }
  if (own === bulkRequest && model.pending === 0) redraw();
}

/** @param {{position?: number, pair?: number, move?: number, whole?: boolean}} to what differs from the current place */
export async function moveTo({ position = model.position, ...to }) {
  const place = currentPlace(), { listing } = model;
  if (!place) return;
  position = Math.max(0, Math.min(listing.items.length - 1, position));
  const pair = position === model.position ? place.pair : -1;
  await load({ view: place.view, filter: place.filter, listing, position, pair, ...to });
}

/** @param {number} rows */
export const moveBy = (rows) => (model.page === "decisions" ? showDecisions((model.decisions?.at ?? 0) + rows) : moveTo({ move: rows }));

/** @param {number} pages */
export const turnPage = (pages) => moveBy(pages * ((model.screen ?? model.decisions)?.pageSize ?? 0));

/** Returns to a place, in the list that it was in if that is still at hand. @param {Bookmark} to */
export async function returnTo({ view, filter, edition, item, pair }) {
  if (view === "decisions") return showDecisions(item, filter.status ? filter : model.filter);
  model.progress = await call("progress", {});
  if (view === "overview" || edition !== model.progress?.edition && view !== "sample") return showOverview();
  const last = visited[view];
  if (last?.listing.edition !== edition || view === "sample" || JSON.stringify(last.bookmark.filter) !== JSON.stringify(filter)) {
    return showList(view, filter, item, pair);
  }
  await showListing(view, filter, last.listing, item, pair);
}

/** Goes to a page, where it was left unless the filter has changed since. @param {Page} page */
export async function showPage(page) {
  const last = visited[page]?.bookmark;
  if (page === "overview") return showOverview();
  if (last?.filter === model.filter && last.item >= 0 && page !== model.page) return returnTo(last);
  await (page === "decisions" ? showDecisions(0) : showList(page, model.filter));
}

/** @param {Partial<Filter>} change */
export async function refilter(change) {
  const filter = { ...model.filter, ...change }, { page } = model;
  if (page === "decisions") return showDecisions(0, filter);
  await showList(page === "overview" || page === "sample" ? "groups" : page, filter);
}

export async function openGroup() {
  const row = model.screen?.rows.find((r) => r.pair === model.screen?.pair);
  if (row && model.page !== "groups") await showList("groups", model.filter, row.group, row.pair);
}

/** Lists what is left to review: by kind, else by difference, else by group. @param {View} from the first view to try */
export async function showWhatIsLeft(from) {
  const views = /** @type {View[]} */ (["kinds", "differences", "groups"]);
  const filter = { ...waiting, order: model.filter.order, anywhere: model.filter.anywhere };
  for (const view of views.slice(views.indexOf(from))) {
    const listing = await call("list", { view, filter });
    if (listing.items.length > 0) return showListing(view, filter, listing);
  }
  await showOverview();
}

/** Goes past the items that other decisions have settled meanwhile, and at the end back to what was skipped. */
export async function nextItem() {
  const { listing, page, filter } = model;
  while (model.position + 1 < listing.items.length) {
    await moveTo({ position: model.position + 1 });
    if (filter.status !== "open" || model.screen?.card.left) return;
  }
  const isWholeList = filter.status === "open" && !filter.search && !filter.verdict && filter.bin === null;
  if (!isWholeList) return moveTo({});
  await showWhatIsLeft(page === "groups" ? "groups" : "differences");
  if (model.page === page) model.notice += ` ${say.startingOver}`;
}

/** Draws the current place anew, or the overview if there is no such place any more. */
export async function refresh() {
  try {
    await returnTo(history.state);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await showOverview();
  }
}

/** The first command: the overview is needed on every page. */
export async function start() {
  const overview = await call("overview", {});
  Object.assign(model, { overview, progress: overview.progress });
  if (history.state === null) return arrive({ page: "overview" });
  await refresh();
}

/** Notices a lost server while no key is pressed, and one that is back. */
export async function watch() {
  const isGone = await call("progress", {}).then(() => false, (error) => error instanceof Gone);
  if (isGone !== model.gone) {
    run(() => {
      model.gone = isGone;
      if (!isGone) return refresh();
    });
  }
  setTimeout(watch, 2000);
}
