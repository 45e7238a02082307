// The commands that save a decision. Each names the offer that is on the screen, and
// the server refuses it if that no longer holds.

import { call, Refusal } from "./api.js";
import { byId } from "./dom.js";
import { model } from "./model.js";
import { currentPlace, moveTo, nextItem, refresh, returnTo, showDecisions } from "./place.js";
import { reachText } from "./reach.js";
import { say } from "./words.js";

/** @import { BulkAction, Outcome, PairAction } from "./api.js" */

/** Shows how things stand now if the server refuses. @param {Promise<Outcome>} request @param {string} done */
async function save(request, done) {
  try {
    const outcome = await request;
    model.notice = `${done} ${reachText(outcome.reach, say.done)}`;
    return outcome;
  } catch (error) {
    if (error instanceof Refusal && !error.problem.startsWith("cannot")) await refresh();
    throw error;
  }
}

/** @param {{action: PairAction | BulkAction, stamp: string}} offer */
async function take({ action, stamp }) {
  const place = currentPlace();
  if (!place) return;
  const outcome = await save(call("act", { ...place, action, stamp }), say.saved);
  await (outcome.place ? moveTo({ pair: outcome.place.pair }) : nextItem());
}

/** Brings the row under the cursor back if it has been scrolled away, and reports whether it was in sight. */
function isInSight() {
  const row = document.querySelector(".pair[aria-current]");
  if (!row) return true;
  const boxes = [row, row.parentElement ?? row, byId("main")].map((element) => element.getBoundingClientRect());
  const shown = Math.min(...boxes.map((box) => box.bottom)) - Math.max(...boxes.map((box) => box.top));
  const enough = 200; // pixels, of a long text
  if (shown >= Math.min(0.7 * boxes[0].height, 0.7 * boxes[1].height, enough)) return true;
  row.scrollIntoView({ block: "start" });
  model.notice = say.outOfSight;
  return false;
}

/** Takes the first of some actions that is offered for the pair under the cursor. @param {...PairAction} actions */
export async function actOnPair(...actions) {
  const row = model.screen?.rows.find((r) => r.pair === model.screen?.pair);
  const offer = model.screen?.offers.find((o) => actions.includes(o.action));
  if (!row || !isInSight()) return;
  if (offer) return take(offer);
  if (row.isExactCopy) model.notice = say.fixedCopy;
  else if (actions.includes("keeper")) model.notice = row.match.inPool ? say.fixedPool : say.keeperNeedsSame;
  else model.notice = row.isWide ? say.settledWidely : say.unchanged;
}

/** @param {BulkAction} action */
export async function actOnAll(action) {
  const offer = model.bulk?.find((o) => o.action === action);
  if (offer) return take(offer);
  if (model.screen) model.notice = model.bulk ? say.unchanged : say.reachUnknown;
}

export async function undo() {
  const { edition = "", undoable = 0 } = model.progress ?? {};
  if (undoable === 0) {
    model.notice = say.nothingToUndo;
    return;
  }
  const { place } = await save(call("undo", { edition, step: undoable }), say.undone);
  if (place) await returnTo(place);
}

/** Takes back an entry of the list of decisions. @param {number} [at] by default the one under the cursor */
export async function withdraw(at = model.decisions?.at ?? 0) {
  const entry = model.decisions?.entries[at % model.decisions.pageSize];
  if (!entry || !isInSight()) return;
  await save(call("withdraw", { search: model.filter.search, at, stamp: entry.stamp }), say.takenBack);
  await showDecisions(at);
}
