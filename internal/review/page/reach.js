// What an action on many pairs would change: in numbers, and record by record.

import { call } from "./api.js";
import { showDialog } from "./dialog.js";
import { el } from "./dom.js";
import { model } from "./model.js";
import { pager } from "./parts.js";
import { currentPlace } from "./place.js";
import { rowElement } from "./row.js";
import { say } from "./words.js";

/** @import { BulkAction, Reach } from "./api.js" */

/** @param {Reach} reach @param {typeof say.will} words */
export function reachText(reach, words) {
  const counts = /** @type {const} */ (["drops", "conflicts", "unlisted", "returns", "keeps", "next", "holds", "leaves"]);
  const parts = counts.filter((name) => reach[name] > 0).map((name) => words[name](reach[name]));
  return parts.join(" · ") || words.nothing;
}

/** @param {BulkAction} [action] by default the first that is offered */
export async function showChanges(action, page = 0) {
  const place = currentPlace();
  const offer = model.bulk?.find((o) => o.action === action || action === undefined);
  if (!place || !offer) return;
  const { count, pageSize, rows } = await call("changes", { ...place, action: offer.action, stamp: offer.stamp, page });
  showDialog(`${say.changesOf} ${say.bulk[offer.action]}`,
    el("p", "muted", reachText(offer.reach, say.will)),
    pager(say.records(count), page * pageSize, count, pageSize, (by) => showChanges(offer.action, page + by)),
    ...rows.map((row) => rowElement(row)),
  );
}
