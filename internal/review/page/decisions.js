// The list of all decisions in force, the latest first.

import { withdraw } from "./actions.js";
import { el } from "./dom.js";
import { run } from "./model.js";
import { decidingControl, labelText, pager, placeText } from "./parts.js";
import { showDecisions, turnPage } from "./place.js";
import { comparison } from "./row.js";
import { say } from "./words.js";

/** @import { DecisionEntry, DecisionsPage } from "./api.js" */

/** @param {DecisionsPage} page */
export function decisionsPage({ at, count, pageSize, entries }) {
  if (count === 0) return el("div", "empty", el("h1", "", say.noDecisions));
  const first = at - (at % pageSize);
  return el("div", "desk single", el("section", "detail",
    el("div", "head", el("h1", "", say.inForce)),
    el("div", "scroll rows", ...entries.map((entry, i) => entryElement(entry, first + i, first + i === at))),
    pager(say.entries(count), at, count, pageSize, turnPage),
  ));
}

/** @param {DecisionEntry} entry @param {number} at @param {boolean} isCurrent */
function entryElement(entry, at, isCurrent) {
  const { judgement, isNew, difference, kind, count, fields } = entry;
  const state = isNew ? "new" : judgement;
  const heading = (/** @type {string} */ words) => !difference && el("span", "who muted", words);
  const element = el("article", "pair is-open",
    el("div", "facts",
      (difference || kind) && el("b", "", labelText(entry)),
      difference && el("span", "muted", placeText(difference)),
      entry.inferred && el("span", "muted", say.inBulk(count)),
      el("span", `state ${state}`, say.states[state]),
    ),
    fields.length > 0 && comparison(fields, heading(say.roles[state][0]), heading(say.roles[state][1])),
    isCurrent && el("div", "controls", decidingControl("plain", say.takeBackEntry(count), "O", () => withdraw(at))),
  );
  if (isCurrent) element.ariaCurrent = "true";
  else element.onclick = () => run(() => showDecisions(at));
  element.tabIndex = -1;
  return element;
}
