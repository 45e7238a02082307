// The server's calls. The types mirror the Go structs of the same names.

/**
 * @typedef {"differences" | "groups"} View
 * @typedef {"open" | "same" | "different" | "dropped" | "keeper"} State
 * @typedef {import("./words.js").Verdict} Verdict
 * @typedef {"same" | "different" | "open"} Judgement
 * @typedef {"pair" | "rest" | "difference" | "keeper"} Reach
 * @typedef {"open" | "settled" | "dropped" | "all"} Status
 * @typedef {{status: Status, verdict: Verdict | "", bin: number | null, search: string}} Filter
 * @typedef {{view: View, member: number}} Place
 * @typedef {{left: number, same: number, different: number, undoable: number}} Progress
 * @typedef {{lesser: string, greater: string, opening: boolean, ending: boolean, state: State}} DifferenceLabel
 * @typedef {{item: number, member: number, records: number, left: number,
 *   keeper?: {id: string, text: string}, difference?: DifferenceLabel}} Card
 * @typedef {{kind: "common" | "near" | "changed" | "gap", text: string}} Piece
 * @typedef {{name: string, lost: boolean, keeper: Piece[], text: Piece[], shortened: boolean, unmarked: boolean}} Field
 * @typedef {{member: number, id: string, keeperId: string, records: number, state: State, byDifference: boolean,
 *   fixed: boolean, exactCopy: boolean, pooled: boolean, verdict?: Verdict, similarity: number, reason?: string,
 *   keeper: Piece[], text: Piece[], shortened: boolean, unmarked: boolean, fields: Field[]}} Pair
 * @typedef {{progress: Progress, cards: Card[], card: Card, order: number[], open: number[], pageSize: number,
 *   pairs: Pair[], conflicts: number, losesKeeper: boolean}} Screen
 * @typedef {{dropped: number, held: number, left: number, histogram: number[]}} VerdictCount
 * @typedef {{report: string, decisions: string, command: string, records: number, preset: string, shingle: string,
 *   threshold: number, progress: Progress, verdicts: Partial<Record<Verdict, VerdictCount>>,
 *   groups: Card[], differences: Card[]}} Overview
 * @typedef {{items: number[], members: number[]}} Listing
 * @typedef {Place & {saved: boolean, changed: number}} Outcome
 *
 * @typedef {object} Calls each one's request and response
 * @property {[{}, Overview]} overview
 * @property {[{}, Progress]} progress
 * @property {[{view: View, filter: Filter}, Listing]} list
 * @property {[Place & {filter: Filter, cards: number[], whole: boolean}, Screen]} screen
 * @property {[Place & {filter: Filter, reach: Reach, judgement: Judgement}, Outcome]} act
 * @property {[{}, Outcome]} undo
 */

export const bins = 50;

/** The server did not answer, or no longer knows this page's token. */
export class Gone extends Error {}

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, request) {
  let response, body;
  try {
    response = await fetch(name, { method: "POST", body: JSON.stringify(request), signal: AbortSignal.timeout(15_000) });
    body = await response.text();
  } catch {
    throw new Gone();
  }
  if (!response.ok) throw response.status === 403 ? new Gone() : new Error(body);
  return JSON.parse(body);
}
