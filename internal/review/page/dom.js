// Builds elements. A string always becomes a text node, never markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} className
 * @param {(event: MouseEvent) => void} action
 * @param {...Child} children
 */
export function button(className, action, ...children) {
  const element = el("button", className, ...children);
  element.onclick = (event) => {
    event.stopPropagation();
    action(event);
  };
  return element;
}

/** Names an element, so that it gets the focus back once it has been drawn anew. @template {HTMLElement} E @param {string} name @param {E} element */
export function named(name, element) {
  element.dataset.name = name;
  return element;
}

/** @param {string} name */
export const key = (name) => el("kbd", "", name);

/** A bar that fills a share of its parent. @param {string} className @param {number} share */
export function bar(className, share) {
  const element = el("i", className);
  element.style.flexBasis = `${100 * share}%`;
  return element;
}

/** @param {number} n */
export const number = (n) => n.toLocaleString("en");

/** Never rounds up, so that nothing looks as if it had reached a limit. @param {number} share */
export const twoDecimals = (share) => (Math.floor(share * 100 + 1e-9) / 100).toFixed(2);
