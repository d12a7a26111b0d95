import { all, one } from "./dom.js";

export function closeDialogs() {
  for (const open of /** @type {HTMLDialogElement[]} */ (all("dialog[open]"))) {
    open.close();
  }
}

/** @param {string | HTMLDialogElement} target a dialog or its selector */
export function showDialog(target) {
  closeDialogs();
  /** @type {HTMLDialogElement} */
  const dialog = typeof target === "string" ? one(target) : target;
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
  return (await showAndWait("#question")) === "yes";
}

/**
 * @param {string} selector of a dialog
 * @returns {Promise<string>} the value of the button that closed it, if one did
 */
export function showAndWait(selector) {
  const dialog = showDialog(selector);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

export function closeDialogsOnOutsideTap() {
  document.addEventListener("click", ({ target, x, y }) => {
    if (target instanceof HTMLDialogElement && target.role !== "alertdialog") {
      const { left, right, top, bottom } = target.getBoundingClientRect();
      if (x < left || x > right || y < top || y > bottom) {
        target.close();
      }
    }
  });
}
