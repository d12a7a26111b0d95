/**
 * `querySelector`, for an element that must be there.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function one(selector, root = document) {
  const element = root.querySelector(selector);
  if (!element) {
    throw new Error(`The page has no ${selector}`);
  }
  return /** @type {T} */ (element);
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 */
export function all(selector, root = document) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * Parses JSON that the server embedded in the page.
 * @param {string} selector
 */
export function readPageData(selector) {
  return JSON.parse(one(selector).textContent ?? "");
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closestTarget(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Runs the action that a pressed control names in its `data-action`.
 * @param {Record<string, (control: HTMLElement) => unknown>} actions
 * @param {{root?: EventTarget, signal?: AbortSignal}} [scope]
 */
export function listenToActions(actions, { root = document, signal } = {}) {
  const onClick = (/** @type {Event} */ event) => {
    const control = closestTarget(event, "[data-action]");
    if (control) {
      actions[String(control.dataset.action)]?.(control);
    }
  };
  root.addEventListener("click", onClick, { signal });
}

/**
 * Sets an attribute, or removes it for null. Skips no-op writes, which cost a layout.
 * @param {Element} element
 * @param {string} name
 * @param {string | boolean | null} value
 */
export function setAttribute(element, name, value) {
  if (value === null) {
    element.removeAttribute(name);
  } else if (element.getAttribute(name) !== String(value)) {
    element.setAttribute(name, String(value));
  }
}

/**
 * Sets the text only if it differs, or a screen reader would repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * Shows the control as busy while the work runs, and ignores a second press meanwhile.
 * @param {Element} control
 * @param {() => Promise<void>} work
 */
export async function whileBusy(control, work) {
  if (control.hasAttribute("aria-busy")) {
    return;
  }
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * Navigates, and resolves when this page unloads.
 * @param {string} path
 */
export function navigateTo(path) {
  location.assign(path);
  return untilUnload();
}

/**
 * Clones the single element in a `<template>`.
 * @param {string} selector
 */
export function fromTemplate(selector) {
  /** @type {HTMLTemplateElement} */
  const template = one(selector);
  return one("*", document.importNode(template.content, true));
}

/** Resolves on `pagehide`. Awaiting it keeps a button busy while the next page loads. */
export function untilUnload() {
  return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
}

/** @param {HTMLElement} element */
export function visibleText(element) {
  // biome-ignore lint/performance/useDomNodeTextContent: `textContent` has the hidden parts too
  return element.innerText;
}
