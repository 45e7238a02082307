// The server's calls. The types mirror the Go structs of the same names.

/**
 * @typedef {"differences" | "groups" | "kinds" | "sample"} View
 * @typedef {"open" | "same" | "different" | "dropped" | "new" | "past"} State
 * @typedef {"same" | "reworded" | "similar" | "variant" | "conflict" | "none"} Verdict
 * @typedef {"same" | "different" | "open"} Judgement
 * @typedef {"same" | "different" | "new" | "restore" | "takeBack" | "keeper"} PairAction
 * @typedef {"allSame" | "allDifferent" | "allTakeBack"} BulkAction
 * @typedef {"open" | "settled" | "dropped" | "all"} Status
 * @typedef {"commonest" | "likeliest" | "unlikeliest"} Order
 * @typedef {"badRequest" | "changed" | "clash" | "decidedSince" | "applying" | "cannotRead" | "cannotSave"
 *   | "cannotApply" | "usesStream" | "failed"} Problem
 *
 * @typedef {{status: Status, verdict: Verdict | "", bin: number | null, search: string, order: Order,
 *   anywhere: boolean}} Filter
 * @typedef {{edition: string, view: View, item: number, pair: number, filter: Filter}} Place
 * @typedef {{edition: string, items: number[]}} Listing
 * @typedef {{edition: string, decisions: number, left: number, dropped: number, atFirst: number,
 *   undoable: number, isEarlier: boolean, inputsChanged: boolean}} Progress
 *
 * @typedef {{lesser: string, greater: string, opening: boolean, ending: boolean, anywhere: boolean}} DifferenceLabel
 * @typedef {{column?: string, rule?: string, reason?: string}} KindLabel
 * @typedef {{keeper?: {id: string, text: string}, difference?: DifferenceLabel, kind?: KindLabel}} Label
 * @typedef {Label & {item: number, records: number, left: number, judgement?: Judgement}} Card
 * @typedef {{kind: "common" | "near" | "changed" | "gap", text: string}} Piece
 * @typedef {{name: string, isContent: boolean, lost: boolean, keeper: Piece[], text: Piece[], shortened: boolean,
 *   unmarked: boolean}} Field
 * @typedef {{id: string, inPool: boolean, isNew: boolean, action: "kept" | "held" | "dropped", for?: string}} Side
 * @typedef {{pair: number, group: number, own: Side, match: Side, records: number, state: State, verdict: Verdict,
 *   similarity: number, likelihood: number, reason?: string, fields: Field[], isWide: boolean, isSpared: boolean,
 *   isExactCopy: boolean, isFollowUp: boolean}} Row
 * @typedef {{action: PairAction, stamp: string, following: number}} Offer
 * @typedef {{drops: number, conflicts: number, unlisted: number, keeps: number, next: number, holds: number,
 *   returns: number, leaves: number}} Reach
 * @typedef {{action: BulkAction, stamp: string, isWide: boolean, pairs: number, reach: Reach}} BulkOffer
 * @typedef {{likeliest: boolean, percent: number}} Stretch
 * @typedef {Stretch & {size: number, judged: number, against: number, rest: number, isComplete: boolean,
 *   mostWrong: number}} SampleResult
 * @typedef {{progress: Progress, cards: Card[], card: Card, pair: number, at: number, count: number,
 *   pageSize: number, rows: Row[], offers: Offer[], sample?: SampleResult}} Screen
 * @typedef {{stretches: (Stretch & {pairs: number, limit: number})[], sizes: number[],
 *   examples: number, hasSample: boolean}} StretchChoices
 * @typedef {Place & {action: PairAction | BulkAction, stamp: string}} ActRequest
 * @typedef {{reach: Reach, place?: Place}} Outcome
 *
 * @typedef {Label & {stamp: string, count: number, judgement: "same" | "different", isNew: boolean,
 *   inferred: boolean, fields: Field[]}} DecisionEntry
 * @typedef {{progress: Progress, at: number, count: number, pageSize: number, entries: DecisionEntry[]}} DecisionsPage
 * @typedef {{dropped: number, held: number, histogram: number[]}} VerdictCount
 * @typedef {{report: string, decisions: string, command: string, records: number, preset: string, shingle: string,
 *   threshold: number, progress: Progress, verdicts: Partial<Record<Verdict, VerdictCount>>,
 *   tops: Record<"kinds" | "differences" | "groups", Card[]>}} Overview
 * @typedef {{files: {path: string, exists: boolean}[], command: string, drops: number, holds: number,
 *   stamp: string}} ApplyOffer
 * @typedef {{said: string, dropped: number, held: number, newlyDropped: number, restored: number,
 *   notAsForecast: number}} Applied
 *
 * @typedef {object} Calls each one's request and response
 * @property {[{}, Overview]} overview
 * @property {[{}, Progress]} progress
 * @property {[{view: View, filter: Filter}, Listing]} list
 * @property {[Place & {move: number, cards: number[], whole: boolean}, Screen]} screen
 * @property {[Place, {offers: BulkOffer[]}]} bulk
 * @property {[ActRequest & {page: number}, {count: number, pageSize: number, rows: Row[]}]} changes
 * @property {[ActRequest, Outcome]} act
 * @property {[{edition: string, step: number}, Outcome]} undo
 * @property {[{search: string, at: number}, DecisionsPage]} decisions
 * @property {[{search: string, at: number, stamp: string}, Outcome]} withdraw
 * @property {[{}, StretchChoices]} stretches
 * @property {[Stretch & {size: number}, Listing]} draw
 * @property {[{}, ApplyOffer]} outputs
 * @property {[{stamp: string}, Applied]} apply
 */

export const bins = 50;

/** In the order in which the page shows them. @type {Verdict[]} */
export const verdicts = ["same", "reworded", "similar", "variant", "conflict", "none"];

/** The server did not answer, or no longer knows this page's token. */
export class Gone extends Error {}

/** The server has answered that it will not, or cannot, do as asked. */
export class Refusal extends Error {
  /** @param {{problem: Problem, detail?: string}} answer */
  constructor({ problem, detail }) {
    super(detail);
    this.problem = problem;
  }
}

/** Tells this tab's steps from another's. A reload keeps it, but a duplicated tab does not. */
const tab = (() => {
  const name = sessionStorage.getItem("tab") ?? String(Math.random());
  sessionStorage.removeItem("tab");
  addEventListener("pagehide", () => sessionStorage.setItem("tab", name));
  return name;
})();

/**
 * Waits for as long as it takes: a request that was given up might still be carried out.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, request, signal) {
  let response, body;
  try {
    response = await fetch(name, { method: "POST", body: JSON.stringify({ ...request, tab }), signal });
    body = await response.json();
  } catch {
    throw new Gone();
  }
  if (!response.ok) throw new Refusal(body);
  return body;
}
