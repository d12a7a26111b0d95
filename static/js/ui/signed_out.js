/** The notice that a page is no longer its player's, and what was typed on it meanwhile. */

import { showDialog } from "./dialogs.js";
import { all, one } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @type {HTMLDialogElement} */
const dialog = one("#signed-out");

/** @param {string} reason as the server gives it */
export function showSignedOut(reason = "changed") {
  for (const part of all("[data-reasons]", dialog)) {
    part.hidden = !part.dataset.reasons?.split(" ").includes(reason);
  }
  if (!dialog.open) {
    keepDraft();
    showDialog("#signed-out");
  }
}

export function hideSignedOut() {
  if (dialog.open) {
    dialog.close();
    remember("sessionStorage", "draft", null);
  }
}

/** Fills in again what was typed here before the player went to sign in. */
export function restoreDraft() {
  /** @type {{path: string, typed: [string, string][]} | null} */
  const draft = recall("sessionStorage", "draft");
  if (draft?.path !== location.pathname) {
    return;
  }
  remember("sessionStorage", "draft", null);
  const typed = new Map(draft.typed);
  for (const input of draftInputs().filter((each) => typed.has(keyOf(each)))) {
    Object.assign(
      input,
      input.type === "radio" ? { checked: true } : { value: typed.get(keyOf(input)) },
    );
    input.closest("details")?.setAttribute("open", "");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function keepDraft() {
  const changed = draftInputs().filter((input) =>
    input.type === "radio"
      ? input.checked && !input.defaultChecked
      : input.value !== input.defaultValue,
  );
  const typed = changed.map((input) => [keyOf(input), input.value]);
  remember("sessionStorage", "draft", { path: location.pathname, typed });
}

/** No secret is among them, not even a password that is being shown. */
function draftInputs() {
  const secrets = '[autocomplete$="password"], [name="recovery_code"], [name="token"]';
  return /** @type {HTMLInputElement[]} */ (all(`main :is(input[name], textarea):not(${secrets})`));
}

/** @param {HTMLInputElement} input */
function keyOf(input) {
  return input.id || `${input.name} ${input.value}`;
}
