/** A form of switches and choices that is saved as it changes. */

import { Autosave, attributeOf } from "../net/autosave.js";
import { all } from "../ui/dom.js";
import { _, sentences } from "../ui/language.js";
import { writeJson } from "../ui/storage.js";
import { toast } from "../ui/toast.js";

/**
 * Saves each change. `defaultChecked` tracks the server's value, for rollback after an error.
 * @param {HTMLFormElement} form its `data-saves-to` is a path of the API
 */
export function saveOnChange(form) {
  /** @param {object} changes */
  const inputsOf = (changes) =>
    /** @type {HTMLInputElement[]} */ (all("input", form)).filter(({ name }) => name in changes);
  const autosave = new Autosave(String(form.dataset.savesTo), {
    onSaved(changes) {
      for (const input of inputsOf(changes)) {
        const whenChecked = input.type === "checkbox" || JSON.parse(input.value);
        const { checked } = input;
        input.defaultChecked = changes[input.name] === whenChecked;
        input.checked = checked;
      }
      toast(_("Saved"));
    },
    onRefused(changes, reason) {
      for (const input of inputsOf(changes)) {
        input.checked = input.defaultChecked;
      }
      inputsOf(changes)
        .filter(({ type, checked }) => checked || type === "checkbox")
        .forEach(applySetting);
      toast(sentences(_("Not saved."), reason));
    },
    onNoAnswer: () => toast(_("The server has not answered yet. Trying again.")),
  });
  form.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) {
      applySetting(target);
      // A mute at the table that is still unsent must not undo this later choice.
      if (target.name === "sound") {
        writeJson("localStorage", "sound", null);
      }
      autosave.save({ [target.name]: valueIn(target) });
    }
  });
}

/** @param {HTMLInputElement} input */
function valueIn(input) {
  return input.type === "checkbox" ? input.checked : JSON.parse(input.value);
}

/** @param {HTMLInputElement} input */
function applySetting(input) {
  document.documentElement.setAttribute(attributeOf(input.name), String(valueIn(input)));
}
