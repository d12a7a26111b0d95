/** The name field that a guest sees beside an invitation. */

import { one } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { toast } from "../ui/toast.js";
import { onSubmit, submit } from "./forms.js";

/** @type {HTMLFormElement | null} */
const form = document.querySelector("#nickname");

/** @param {() => Promise<void>} [afterwards] */
export function listenToNickname(afterwards) {
  if (form) {
    onSubmit(form, async () => {
      if (await saveNickname()) {
        toast(_("Saved"));
        await afterwards?.();
      }
    });
  }
}

/** Saves the name if it was edited. Returns false, and shows why, if that fails. */
export async function saveNickname() {
  /** @type {HTMLInputElement | null} */
  const input = form && one("input", form);
  if (!form || !input?.value.trim() || input.value === input.defaultValue) {
    return true;
  }
  if (!(await submit(form))) {
    return false;
  }
  input.defaultValue = input.value;
  return true;
}
