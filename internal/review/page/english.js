// Everything that the page says, in English. Its type is that of every language.

import { number } from "./dom.js";

/** @import { Applied, ApplyOffer, Overview, PairAction, Problem, Reach, SampleResult, Stretch } from "./api.js" */
/** @typedef {(n: number) => string} Counted */
/** @typedef {Record<keyof Reach, Counted> & {nothing: string}} ReachWords */

/** @param {number} n @param {string} noun */
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const english = {
  code: "en",
  otherLanguage: "中文",
  views: {
    overview: "Overview", differences: "By difference", groups: "By group", kinds: "By kind", sample: "By sample",
    decisions: "Decisions",
  },
  verdicts: { same: "Same", reworded: "Reworded", similar: "Similar", variant: "Variant", conflict: "Conflict", none: "Decided" },
  meanings: {
    same: "Equal but for case and punctuation",
    reworded: "Equal after the wording rules, script, markup, number or order of options",
    similar: "At or above the threshold",
    variant: "Equal in sound, or in content words",
    conflict: "Numbers, negations, order, marks or content differ",
    none: "Not similar, but dropped by a decision",
  },
  states: { same: "Same", different: "Different", dropped: "Dropped", new: "New" },
  statuses: { open: "To review", settled: "Settled", dropped: "Dropped", all: "All" },
  orders: { commonest: "Commonest", likeliest: "Likeliest", unlikeliest: "Least likely" },
  /** @type {Record<string, string>} by the server's English */
  reasons: {},
  otherContent: (/** @type {string} */ columns) => `other content in ${columns}`,
  rule: (/** @type {string} */ rule) => `the rule ${rule}`,
  emptyCell: "empty",

  /** @type {Record<"kept" | "held" | "dropped", (elsewhere: string) => string>} */
  fates: {
    kept: () => "stays",
    held: (elsewhere) => (elsewhere ? `held against ${elsewhere}` : "goes if the same"),
    dropped: (elsewhere) => (elsewhere ? `dropped for ${elsewhere}` : "dropped"),
  },
  inPool: "in the pool",
  staysAsNew: "stays, as new",
  likelihood: "likelihood",
  similarity: "similarity",
  nextMatch: "Its next match",
  widely: "with all like it",
  spared: "judged the same with all like it, but you kept this record before",
  exactCopy: "Exact copy",
  unmarked: "Later differences are not marked.",

  /** @type {Counted} */ left: (n) => `${number(n)} left`,
  /** @type {Counted} */ records: (n) => count(n, "record"),
  /** @type {Counted} */ pairs: (n) => count(n, "pair"),
  /** @type {Counted} */ entries: (n) => `${number(n)} listed`,
  dropped: "dropped",
  held: "held",
  /** @type {Record<"differences" | "groups" | "kinds", Counted>} */
  listed: { differences: (n) => count(n, "difference"), groups: (n) => count(n, "group"), kinds: (n) => count(n, "kind") },
  /** @type {Counted} */ toReview: (n) => (n ? `${count(n, "record")} to review` : "Nothing is left to review"),
  run: (/** @type {Overview} */ o) =>
    `${count(o.records, "record")} read · preset ${o.preset} · shingle ${o.shingle} · threshold ${o.threshold}`,
  isEarlier: "An earlier version wrote this report, and left out the order of the records and some that a decision may bear on. Apply once, and the page will be exact.",
  inputsChanged: "An input has changed since this report was written, so the next run may do something else than the page shows.",
  start: "Start reviewing",
  histogram: "Similarity",
  histogramNote: "Equal texts are left out. Click a bar to see its records.",
  tops: { kinds: "Kinds", differences: "Commonest differences", groups: "Largest groups" },
  copy: "Copy",
  copied: "The command is on the clipboard.",

  search: "Search texts, or #id",
  leaveSearch: "Press ↓ or Esc to leave the search box.",
  anyVerdict: "Any verdict",
  relist: "Skipped",
  startingOver: "The list starts over, with what was skipped or is newly held.",
  nothing: "Nothing here",
  nothingNote: "No record passes these filters.",
  notFound: "No record that has a match passes this search and these filters. A record without a match simply stays.",
  showAll: "Show all",
  previous: "Previous page",
  next: "Next page",
  where: {
    opening: "at the start", ending: "at the end", inside: "in the middle", whole: "from start to end", anywhere: "At any place",
  },
  added: "With or without",
  swapped: "One for the other",

  /** @type {Record<PairAction, (own: string, match: string) => string>} */
  actions: {
    same: (own) => `Same: drop ${own}`,
    different: () => "Different",
    new: (own) => `New: keep ${own}`,
    restore: (own) => `Restore ${own}`,
    takeBack: () => "Take back",
    keeper: (own, match) => `Keep ${own}, drop ${match}`,
  },
  /** @type {Counted} */ following: (n) => `, with the ${count(n, "record")} dropped for it`,
  bulk: { allSame: "all the same", allDifferent: "all different", allTakeBack: "Take the decision on all back" },
  everyAlike: { allSame: "Always the same, if nothing else differs", allDifferent: "Always different" },
  everyOfKind: { allSame: "Always the same, if nothing else differs", allDifferent: "Always different, whatever else differs" },
  /** @type {Record<"allSame" | "allDifferent", Counted>} */
  thesePairs: {
    allSame: (n) => `The ${count(n, "open pair")} here: same`,
    allDifferent: (n) => `The ${count(n, "open pair")} here: different`,
  },
  /** @type {Record<"allSame" | "allDifferent", Counted>} */
  restOfStretch: {
    allSame: (n) => `The other ${count(n, "pair")}, unseen: same`,
    allDifferent: (n) => `The other ${count(n, "pair")}, unseen: different`,
  },
  workingOut: "Working out what a decision on all would change…",
  showChanges: "Show",
  changesOf: "What would change:",
  /** @type {ReachWords} */
  will: {
    drops: (n) => `drops ${number(n)}`,
    conflicts: (n) => `of them ${count(n, "conflict")}`,
    unlisted: (n) => `of them ${number(n)} not listed here`,
    returns: (n) => `brings back ${number(n)}`,
    keeps: (n) => `keeps ${number(n)}`,
    next: (n) => `holds ${number(n)} against another match`,
    holds: (n) => `newly holds ${number(n)}`,
    leaves: (n) => `leaves ${number(n)} open, where more differs or you kept them`,
    nothing: "changes no record of this run",
  },
  /** @type {ReachWords} */
  done: {
    drops: (n) => `${number(n)} dropped`,
    conflicts: (n) => `of them ${count(n, "conflict")}`,
    unlisted: (n) => `of them ${number(n)} elsewhere`,
    returns: (n) => `${number(n)} brought back`,
    keeps: (n) => `${number(n)} kept`,
    next: (n) => `${number(n)} held against another match`,
    holds: (n) => `${number(n)} newly held`,
    leaves: (n) => `${number(n)} still open`,
    nothing: "No record of this run changed",
  },
  toGroup: "Its group",
  whole: "Full texts",
  undo: "Undo",
  keys: "Keys",
  close: "Close",

  inForce: "The decisions in force",
  noDecisions: "No decisions here",
  roles: { same: ["stays", "goes"], different: ["", ""], new: ["its match", "stays"] },
  /** @type {Counted} */ inBulk: (n) => (n > 1 ? `and ${number(n - 1)} more, decided at once` : "decided with others"),
  /** @type {Counted} */ takeBackEntry: (n) => (n > 1 ? `Take all ${number(n)} back` : "Take back"),

  sample: {
    how: "Choose a stretch of the open pairs, and judge a random sample of it. You then see how many of the rest may be wrong if you treat them all alike, and can do so with one key.",
    /** @type {Counted} */ learned: (n) => `The likelihood has learned from ${count(n, "decision")}. A few hundred make it much better.`,
    toDrop: "To drop",
    toKeep: "To keep",
    stretch: (/** @type {Stretch} */ s) => `The ${s.likeliest ? "likeliest" : "least likely"} ${s.percent}%`,
    /** @type {Counted} */ draw: (n) => `Judge ${n}`,
    judged: (/** @type {string} */ some, /** @type {string} */ all) => `${some} of ${all} judged. The bound needs them all.`,
    bound: (/** @type {SampleResult} */ s, /** @type {string} */ percent) =>
      `${s.against} of ${s.size} were ${s.likeliest ? "different" : "the same"}. Settling the other ${number(s.rest)} alike gets at most ${number(s.mostWrong)} wrong (${percent}), with 95% confidence.`,
    settled: "This stretch is settled.",
    tooMany: "That is a large share. Choose a shorter stretch or a larger sample, or judge these pairs yourself.",
    resume: "Back to the sample that you have drawn",
    another: "Another sample",
  },

  apply: {
    button: "Apply…",
    title: "Apply the decisions",
    note: "Your data changes only when you apply them, here or with this command. Each is saved at once to",
    will: (/** @type {ApplyOffer} */ o) => `The run will drop ${count(o.drops, "record")} in all, hold ${number(o.holds)}, and write these files:`,
    replaced: "(replaced)",
    created: "(new)",
    run: "Run it, and write these files",
    running: "Running…",
    done: "Applied",
    changed: (/** @type {Applied} */ a) =>
      `Since the last run, ${number(a.newlyDropped)} more went and ${number(a.restored)} came back. Dropped in all: ${number(a.dropped)}. Still held: ${number(a.held)}.`,
    /** @type {Counted} */
    asShown: (n) => (n ? `${count(n, "record")} did not end as the page had shown. The inputs, the settings or the version may have changed.` : "Every record ended as the page had shown."),
  },

  busy: "Waiting for the server…",
  ignored: "A key was ignored, since the page was still busy.",
  saved: "Saved.",
  undone: "Undone.",
  takenBack: "Taken back.",
  unchanged: "Nothing to change.",
  nothingToUndo: "Nothing to undo in this tab.",
  outOfSight: "Nothing was saved: the pair under the cursor was out of sight. Here it is.",
  reachUnknown: "Nothing was saved: what this would change is not yet shown.",
  fixedCopy: "An exact copy cannot be parted from its original.",
  fixedPool: "The match is a record of --against, which always stays.",
  keeperNeedsSame: "Only a pair that is open or the same can change its keeper.",
  settledWidely: "A decision on all like it settles this pair. Judge the pair itself, or take that decision back.",
  gone: "The server is gone, so nothing more can be saved. All that is shown as done is on disk. Run neardup review again, and open its new link.",
  /** @type {Record<Problem, string>} */
  problems: {
    badRequest: "The server did not understand the page. Reload it.",
    changed: "Nothing was saved: this has changed since it was shown, perhaps in another tab or by a later run. Look again.",
    clash: "Nothing was saved: this contradicts earlier decisions. To take one back, search for its id under Decisions.",
    decidedSince: "Nothing was undone: this has been decided anew elsewhere.",
    applying: "Nothing was saved: the decisions are being applied. Wait for that to end.",
    cannotRead: "The decisions file cannot be read. Mend it, and try again.",
    cannotSave: "The decision could not be saved. Check the file and the disk, and try again.",
    cannotApply: "The run failed, and your files are as they were. Mend the cause, or run the command where the data is.",
    usesStream: "This run reads or writes a pipe, which the page cannot supply. Run the command in a terminal.",
    failed: "That did not work.",
  },

  hints: { item: "next, previous", pair: "pairs" },
  help: {
    views: "The tabs",
    item: "Next or previous in the list",
    pair: "Next or previous pair",
    page: "Next or previous page of pairs",
    scroll: "Scroll down or up",
    same: "This pair is the same: drop the record",
    different: "This pair is different, or restore the record",
    new: "The record is new: keep it, whatever it matches",
    takeBack: "Take the decision back",
    all: "The same for the whole difference, kind, group or stretch",
    changes: "Show what that would change",
    anywhere: "List the differences at any place",
    keeper: "Keep this record, and drop its match",
    group: "Open the pair’s group, and return",
    whole: "Show long texts in full",
    relist: "List anew, from what was skipped",
    undo: "Undo",
    search: "Search",
    filter: "The next status, verdict or order",
    language: "切换到中文",
  },
};
