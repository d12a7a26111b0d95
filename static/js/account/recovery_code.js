/** Shows a recovery code, and reminds the player until they confirm saving it. */

import { all, closestTarget, one } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { readJson, writeJson } from "../ui/storage.js";

const UNCONFIRMED_KEY = "unkept-code";

/** Whether a code may have been issued that the player has not confirmed saving. */
export function isCodeUnconfirmed() {
  return Boolean(readJson("localStorage", UNCONFIRMED_KEY));
}

/** @param {boolean} isUnconfirmed */
export function setCodeUnconfirmed(isUnconfirmed) {
  writeJson("localStorage", UNCONFIRMED_KEY, isUnconfirmed || null);
}

export function remindOfUnconfirmedCode() {
  const reminder = document.querySelector("#unkept-code");
  reminder?.toggleAttribute("hidden", !isCodeUnconfirmed());
  document.addEventListener("click", (event) => {
    if (closestTarget(event, "[data-keeps-code]")) {
      setCodeUnconfirmed(false);
      reminder?.toggleAttribute("hidden", true);
    }
  });
}

/**
 * @param {{recovery_code: string, name: string, email?: string, was_first_try?: boolean}} answer
 * @param {string} heading
 */
export function showRecoveryCode({ recovery_code: code, name, email, was_first_try }, heading) {
  one("h1").textContent = heading || one("h1").textContent;
  // Removing the form is also what tells a password manager that it succeeded.
  for (const element of all("[data-until-done]")) {
    element.remove();
  }
  const lines = [
    `Heart & Pyramid, ${location.origin}`,
    _("Name: {name}", { name }),
    _("Recovery code: {code}", { code }),
  ];
  const file = new Blob(lines.map((line) => `${line}\n`));
  one("#recovery-name").textContent = name;
  one("#recovery-code").textContent = code;
  one("#recovery-file").setAttribute("href", URL.createObjectURL(file));
  one("#first-try").hidden = !was_first_try;
  one("#reset-address").hidden = !email;
  one("#reset-address strong").textContent = email ?? "";
  one("#recovery").hidden = false;
  one("#recovery").focus();
}
