import { one } from "./dom.js";
import { readJson, writeJson } from "./storage.js";

const SHORTEST_MS = 1500;
const MS_PER_LETTER = 60;

let timer = 0;

/**
 * Shows a message for as long as it takes to read.
 * @param {string} text
 */
export function toast(text) {
  const element = one("#toast");
  element.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => element.replaceChildren(), SHORTEST_MS + text.length * MS_PER_LETTER);
}

/** @param {string} text */
export function toastOnNextPage(text) {
  writeJson("sessionStorage", "toast", text);
}

export function showWaitingToast() {
  toast(readJson("sessionStorage", "toast") ?? "");
  writeJson("sessionStorage", "toast", null);
}
