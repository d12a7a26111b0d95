/** The dialog in which a player reports one of the names on the page. */

import { closeDialogs, showDialog } from "../ui/dialogs.js";
import { all, listenToActions, one } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { toast } from "../ui/toast.js";
import { clearErrors, onSubmit, submit } from "./forms.js";

export function listenToReports() {
  /** @type {HTMLFormElement | null} */
  const form = document.querySelector("#report-name form");
  if (!form) {
    return;
  }
  listenToActions({ "report-name": () => open(form) });
  onSubmit(form, async () => {
    if (await submit(form, { body: Object.fromEntries(new FormData(form)) })) {
      form.reset();
      closeDialogs();
      toast(_("Thank you. Your report is saved."));
    }
  });
}

/** @param {HTMLFormElement} form */
function open(form) {
  const shown = all("main bdi").filter((name) => !name.closest(".is-you"));
  const names = new Set(shown.map((name) => String(name.textContent)));
  if (names.size === 0) {
    toast(_("There is no other name here."));
    return;
  }
  one("select", form).replaceChildren(...[...names].map((name) => new Option(name, name)));
  clearErrors(form);
  showDialog("#report-name");
}
