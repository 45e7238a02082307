// What the page shows, and the queue of the commands that change it. Commands run
// one at a time, and change the model only with what the server has answered.

import { Gone, Refusal } from "./api.js";
import { say } from "./words.js";

/** @import { BulkOffer, DecisionsPage, Filter, Listing, Overview, Progress, Screen, StretchChoices, View } from "./api.js" */
/** @typedef {View | "overview" | "decisions"} Page */
/** @typedef {() => Promise<unknown> | void} Command */

/** @type {Filter} */
export const waiting = { status: "open", verdict: "", bin: null, search: "", order: "commonest", anywhere: false };

export const model = {
  /** @type {Page} */
  page: "overview",
  filter: waiting,
  /** @type {Progress | undefined} */
  progress: undefined,
  /** @type {Overview | undefined} */
  overview: undefined,
  /** @type {DecisionsPage | undefined} */
  decisions: undefined,
  /** @type {StretchChoices | undefined} while a sample is being chosen */
  stretches: undefined,

  /** @type {Listing} taken when a view or filter is chosen, so that nothing moves under the cursor */
  listing: { edition: "", items: [] },
  position: 0, // in the listing
  /** @type {Screen | undefined} */
  screen: undefined,
  /** @type {BulkOffer[] | undefined} arrives after the screen */
  bulk: undefined,
  whole: false,

  notice: "",
  /** @type {Refusal | undefined} */
  refusal: undefined,
  hasIgnoredKey: false,
  gone: false,
  pending: 0, // commands that have not ended
};

/** Its event "change" asks for all to be drawn, and "busy" only for the busy sign. */
export const events = new EventTarget();
export const redraw = () => events.dispatchEvent(new Event("change"));

let queue = Promise.resolve();

/** @param {Command} command */
export function run(command) {
  if (model.pending === 0) model.hasIgnoredKey = false;
  model.pending++;
  events.dispatchEvent(new Event("busy"));
  queue = queue.then(async () => {
    model.notice = "";
    model.refusal = undefined;
    try {
      await command();
    } catch (error) {
      noteFailure(error);
    }
    model.pending--;
    redraw();
  });
}

/** @param {unknown} error */
export function noteFailure(error) {
  if (error instanceof Gone) model.gone = true;
  else model.refusal = error instanceof Refusal ? error : new Refusal({ problem: "failed", detail: String(error) });
}

/**
 * Runs a command that saves something, unless another is under way. That one is about
 * to change the screen, and this would then be about something that nobody has seen.
 * @param {Command} command
 */
export function decide(command) {
  if (model.pending === 0 && !model.gone) return run(command);
  model.hasIgnoredKey = true;
  events.dispatchEvent(new Event("busy"));
}

const doubleClickTime = 350; // milliseconds
let lastClick = -Infinity;

/** Is decide for a button. The second click of a double click would land on the next item. @param {Command} command */
export const decideOnClick = (command) => (/** @type {MouseEvent} */ event) => {
  const isSecond = event.detail > 1 || event.timeStamp - lastClick < doubleClickTime;
  lastClick = event.timeStamp;
  if (!isSecond) decide(command);
};

/** What the page has to say about the last failure, or "". */
export function failureText() {
  if (model.gone) return say.gone;
  return model.refusal ? `${say.problems[model.refusal.problem]}\n${model.refusal.message}`.trim() : "";
}

/** Why the next run may do something else than the page shows, or "". */
export function doubtText() {
  if (model.progress?.inputsChanged) return say.inputsChanged;
  return model.progress?.isEarlier ? say.isEarlier : "";
}
