// Settling by sample: the choice of a stretch, and what its sample has shown.

import { call } from "./api.js";
import { el, number, twoDecimals } from "./dom.js";
import { model } from "./model.js";
import { control } from "./parts.js";
import { chooseSample, showList, showListing } from "./place.js";
import { say } from "./words.js";

/** @import { SampleResult, Stretch, StretchChoices } from "./api.js" */

/** @param {Stretch} stretch @param {number} size */
async function draw({ likeliest, percent }, size) {
  await showListing("sample", model.filter, await call("draw", { likeliest, percent, size }));
}

/** @param {StretchChoices} choices */
export function stretchesPage({ stretches, sizes, examples, hasSample }) {
  const panel = (/** @type {boolean} */ likeliest) => el("section", "panel",
    el("h2", "", likeliest ? say.sample.toDrop : say.sample.toKeep),
    ...stretches.filter((s) => s.likeliest === likeliest).map((s) => el("div", "stretch",
      el("span", "", say.sample.stretch(s), el("span", "muted", ` ${say.pairs(s.pairs)} · ${likeliest ? "≥" : "≤"} ${twoDecimals(s.limit)}`)),
      el("span", "controls", ...sizes
        .filter((size, i) => i === 0 || size < s.pairs)
        .map((size) => control(say.sample.draw(Math.min(size, s.pairs)), "", () => draw(s, size)))),
    )),
  );
  return el("div", "overview",
    el("div", "", el("h1", "", say.views.sample), el("p", "", say.sample.how), el("p", "muted", say.sample.learned(examples))),
    hasSample && el("div", "", control(say.sample.resume, "", () => showList("sample", model.filter))),
    stretches.length > 0 ? el("div", "panels wide", panel(true), panel(false)) : el("p", "", say.toReview(0)),
  );
}

const worryingShare = 0.15;

/** @param {SampleResult} sample */
export function sampleSubject(sample) {
  const { judged, size, rest, mostWrong } = sample;
  const percent = `${Math.ceil((1000 * mostWrong) / Math.max(rest, 1)) / 10}%`;
  let result = say.sample.judged(number(judged), number(size));
  if (sample.isComplete) result = rest > 0 ? say.sample.bound(sample, percent) : say.sample.settled;
  return el("div", "subject",
    el("p", "muted", say.sample.stretch(sample)),
    el("h2", "", result),
    control(say.sample.another, "", chooseSample),
    sample.isComplete && mostWrong > worryingShare * rest && el("p", "warning", say.sample.tooMany),
  );
}
