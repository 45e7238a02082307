// Runs the job with the decisions, after showing what it will write.

import { call } from "./api.js";
import { dialog, showDialog } from "./dialog.js";
import { el } from "./dom.js";
import { doubtText, model } from "./model.js";
import { control, decidingControl } from "./parts.js";
import { showOverview } from "./place.js";
import { say } from "./words.js";

/** @import { Overview } from "./api.js" */

export async function offerToApply() {
  const offer = await call("outputs", {});
  model.progress = await call("progress", {});
  showDialog(say.apply.title,
    el("p", "", say.apply.will(offer)),
    doubtText() !== "" && el("p", "warning", doubtText()),
    el("ul", "files", ...offer.files.map(({ path, exists }) =>
      el("li", "", el("code", "", path), " ", el("span", "muted", exists ? say.apply.replaced : say.apply.created)))),
    el("div", "command", el("code", "", offer.command)),
    el("div", "controls", decidingControl("primary", say.apply.run, "", () => apply(offer.stamp))),
  );
}

/** @param {string} stamp */
async function apply(stamp) {
  showDialog(say.apply.title, el("p", "", say.apply.running));
  const applied = await call("apply", { stamp }).finally(() => dialog.close());
  await showOverview();
  showDialog(say.apply.done,
    el("p", "", say.apply.changed(applied)),
    el("p", applied.notAsForecast > 0 ? "warning" : "", say.apply.asShown(applied.notAsForecast)),
    el("pre", "command", el("code", "", applied.said)),
  );
}

/** @param {Overview} overview */
export function applyPanel({ command, decisions }) {
  const copy = async () => {
    await navigator.clipboard.writeText(command);
    model.notice = say.copied;
  };
  return el("section", "panel apply",
    el("div", "lead", el("h2", "", say.apply.title), control(say.apply.button, "", offerToApply)),
    el("p", "muted", say.apply.note, " ", el("code", "", decisions)),
    el("div", "command", el("code", "", command), control(say.copy, "", copy)),
  );
}
