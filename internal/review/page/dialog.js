// The one dialog. While it is open, no key is a command.

import { button, byId, el, fill, key } from "./dom.js";
import { say } from "./words.js";

/** @import { Child } from "./dom.js" */

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** @param {string} title @param {...Child} children */
export function showDialog(title, ...children) {
  const close = button("plain", () => dialog.close(), say.close, key("Esc"));
  fill(dialog, el("div", "head", el("h2", "", title), close), ...children);
  if (!dialog.open) dialog.showModal();
  close.focus();
}
