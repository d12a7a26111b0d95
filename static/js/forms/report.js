/** The dialog in which a player reports one of the names on the page. */

import { closeDialogs, showDialog } from "../ui/dialogs.js";
import { all, listenToActions, one } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { toast } from "../ui/toast.js";
import { clearErrors, onSubmit, showErrors, submit } from "./forms.js";

export function listenToReports() {
  /** @type {HTMLFormElement | null} */
  const form = document.querySelector("#report-name form");
  if (!form) {
    return;
  }
  listenToActions({ "report-name": () => open(form) });
  onSubmit(form, async () => {
    if (!new FormData(form).has("name")) {
      showErrors(form, { "": _("Choose a name.") });
    } else if (await submit(form, { body: Object.fromEntries(new FormData(form)) })) {
      form.reset();
      closeDialogs();
      toast(_("Thank you. Your report is saved."));
    }
  });
}

/** @param {HTMLFormElement} form */
function open(form) {
  const shown = all("main bdi").filter((name) => !name.closest(".is-you, [data-made-up]"));
  const names = new Set(shown.map((name) => String(name.textContent)));
  if (names.size === 0) {
    toast(_("No other player here has chosen a name."));
    return;
  }
  /** @type {HTMLSelectElement} */
  const select = one("select", form);
  select.replaceChildren(...[...names].map((name) => new Option(name, name)));
  // So that one careless tap reports nobody.
  select.selectedIndex = -1;
  clearErrors(form);
  showDialog("#report-name");
}
