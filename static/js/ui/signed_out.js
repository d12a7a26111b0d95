/** The signed-out dialog, and drafts: form input saved across a page load. */

import { showDialog } from "./dialogs.js";
import { all, one } from "./dom.js";
import { readJson, writeJson } from "./storage.js";

/** @type {HTMLDialogElement} */
const dialog = one("#signed-out");

/** Tells this browser's other tabs that the player has signed out. */
export const signOuts = new BroadcastChannel("sign-outs");

/** @param {string} reason as the server gives it */
export function showSignedOut(reason = "changed") {
  for (const part of all("[data-reasons]", dialog)) {
    part.hidden = !part.dataset.reasons?.split(" ").includes(reason);
  }
  if (!dialog.open) {
    saveDraft();
    showDialog("#signed-out");
  }
}

export function hideSignedOut() {
  if (dialog.open) {
    dialog.close();
    writeJson("sessionStorage", "draft", null);
  }
}

/** Restores what was typed here before a sign-in or a change of language. */
export function restoreDraft() {
  /** @type {{path: string, typed: [string, string | boolean][]} | null} */
  const draft = readJson("sessionStorage", "draft");
  if (draft?.path !== location.pathname) {
    return;
  }
  writeJson("sessionStorage", "draft", null);
  const typed = new Map(draft.typed);
  for (const input of draftInputs().filter((each) => typed.has(keyOf(each)))) {
    const value = typed.get(keyOf(input));
    Object.assign(input, isCheckable(input) ? { checked: value } : { value });
    input.closest("details")?.setAttribute("open", "");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

export function saveDraft() {
  const changed = draftInputs().filter((input) =>
    isCheckable(input)
      ? input.checked !== input.defaultChecked
      : input.value !== input.defaultValue,
  );
  const typed = changed.map((input) => [
    keyOf(input),
    isCheckable(input) ? input.checked : input.value,
  ]);
  writeJson("sessionStorage", "draft", { path: location.pathname, typed });
}

/** @param {HTMLInputElement} input */
function isCheckable({ type }) {
  return type === "radio" || type === "checkbox";
}

/** The inputs to save. Excludes secrets, even a revealed password. */
function draftInputs() {
  const secrets = '[autocomplete$="password"], [name="recovery_code"], [name="token"]';
  return /** @type {HTMLInputElement[]} */ (all(`main :is(input[name], textarea):not(${secrets})`));
}

/** @param {HTMLInputElement} input */
function keyOf(input) {
  return input.id || `${input.name} ${input.value}`;
}
