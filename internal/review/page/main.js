// The frame around the pages, and the drawing of it all.

import { undo } from "./actions.js";
import { offerToApply } from "./apply.js";
import { decisionsPage } from "./decisions.js";
import { deskPage } from "./desk.js";
import { dialog } from "./dialog.js";
import { bar, button, byId, el, fill, key, named } from "./dom.js";
import { drawFilters, search } from "./filters.js";
import { onKey, pages, showHelp } from "./keys.js";
import { doubtText, events, failureText, model, run } from "./model.js";
import { overviewPage } from "./overview.js";
import { control, decidingControl } from "./parts.js";
import { refresh, showPage, start, watch } from "./place.js";
import { stretchesPage } from "./sample.js";
import { say, switchLanguage } from "./words.js";

function header() {
  const { left = 0, atFirst = 0, undoable = 0 } = model.progress ?? {};
  const tabs = pages.map((page, i) => {
    const tab = named(page, button("tab", () => run(() => showPage(page)), say.views[page], key(String(i + 1))));
    if (page === model.page) tab.ariaCurrent = "page";
    return tab;
  });
  return [
    el("span", "brand", "neardup"),
    el("nav", "tabs", ...tabs),
    el("span", "report muted", model.overview?.report),
    el("span", "meter", bar("same", 1 - left / Math.max(atFirst, left, 1))),
    model.progress && el("b", "left", say.left(left)),
    Object.assign(decidingControl("plain", say.undo, "U", undo), { disabled: undoable === 0 }),
    control(say.apply.button, "", offerToApply),
    named("L", control(say.otherLanguage, "", switchLanguage)),
  ];
}

function body() {
  const { page, overview, decisions, stretches, screen } = model;
  if (page === "overview") return overview && overviewPage(overview);
  if (page === "decisions") return decisions && decisionsPage(decisions);
  return stretches ? stretchesPage(stretches) : deskPage(page, screen);
}

function drawStatus() {
  document.body.ariaBusy = String(model.pending > 0);
  fill(byId("busy"), say.busy);
  fill(byId("notice"), model.hasIgnoredKey && el("span", "warning", say.ignored), model.notice);
}

let lastCursor = "";

/** Keeps the panes where they were, unless the cursor has moved. @param {() => void} drawAnew */
function keepingScroll(drawAnew) {
  const panes = () => [...document.querySelectorAll(".scroll")];
  const offsets = panes().map((pane) => pane.scrollTop);
  const cursor = [model.page, model.position, model.screen?.pair, model.decisions?.at, model.bulk?.length].join();
  drawAnew();
  panes().forEach((pane, i) => {
    pane.scrollTop = offsets[i] ?? 0;
    const current = pane.querySelector("[aria-current]");
    const isTall = current !== null && current.clientHeight > Math.min(pane.clientHeight, byId("main").clientHeight);
    if (cursor !== lastCursor) current?.scrollIntoView({ block: isTall ? "start" : "nearest" });
  });
  lastCursor = cursor;
}

/**
 * A button that was reached by the keyboard keeps the focus. After a click it goes to
 * the row, or Enter would press that button again.
 * @param {() => void} drawAnew
 */
function keepingFocus(drawAnew) {
  const active = document.activeElement;
  const name = active instanceof HTMLElement && active.matches(":focus-visible") ? active.dataset.name : undefined;
  drawAnew();
  if (active === search || dialog.open) return;
  const candidates = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-name], .pair[aria-current]"));
  const heir = [...candidates].find((e) => name !== undefined && e.dataset.name === name) ?? [...candidates].find((e) => !e.dataset.name);
  heir?.focus({ preventScroll: true });
}

function draw() {
  document.documentElement.lang = say.code;
  document.title = `${model.overview?.report ?? ""} · neardup`;
  document.body.classList.toggle("gone", model.gone);
  fill(byId("header"), ...header());
  fill(byId("alert"), failureText()).hidden = failureText() === "";
  fill(byId("doubt"), doubtText()).hidden = doubtText() === "";
  fill(byId("hints"),
    model.screen && el("span", "", key("J"), key("K"), say.hints.item),
    model.screen && el("span", "", key("↓"), key("↑"), say.hints.pair),
    named("?", button("", showHelp, key("?"), say.keys)),
  );
  drawStatus();
  drawFilters();
  keepingScroll(() => fill(byId("main"), body()));
}

document.addEventListener("keydown", onKey);
document.addEventListener("keyup", onKey);
addEventListener("popstate", () => run(refresh));
events.addEventListener("busy", drawStatus);
events.addEventListener("change", () => keepingFocus(draw));
run(start);
watch();
