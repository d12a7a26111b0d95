import { all, one } from "./dom.js";

/** @param {string} selector */
export function showDialog(selector) {
  for (const open of /** @type {HTMLDialogElement[]} */ (all("dialog[open]"))) {
    open.close();
  }
  /** @type {HTMLDialogElement} */
  const dialog = one(selector);
  dialog.returnValue = "";
  dialog.showModal();
  return dialog;
}

/**
 * @param {{title: string, text: string, yes: string}} question
 * @returns {Promise<boolean>}
 */
export async function ask({ title, text, yes }) {
  one("#question-title").textContent = title;
  one("#question-text").textContent = text;
  one("#question-yes").textContent = yes;
  return (await answerTo("#question")) === "yes";
}

/**
 * @param {string} selector of a dialog
 * @returns {Promise<string>} the value of the button that closed it, if one did
 */
export function answerTo(selector) {
  const dialog = showDialog(selector);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/** A tap outside a dialog closes it, as on a phone's own sheets. */
export function closeDialogsOnOutsideTap() {
  for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog:not([role=alertdialog])"))) {
    dialog.addEventListener("click", (event) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      const isOutside = event.x < left || event.x > right || event.y < top || event.y > bottom;
      if (event.target === dialog && isOutside) {
        dialog.close();
      }
    });
  }
}
