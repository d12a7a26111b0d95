/** What every page around the table does: start games, share, and show local times. */

import "./common.js";
import { asApiError, openGame, request } from "../net/api.js";
import { all, targetOf, whileBusy } from "../ui/dom.js";
import { share } from "../ui/share.js";
import { restoreDraft } from "../ui/signed_out.js";
import { saveAsItChanges } from "../ui/switches.js";
import { showWaitingToast, toast } from "../ui/toast.js";

const STARTERS = ":is([data-start], [data-replay])";
const clock = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const weekday = new Intl.DateTimeFormat("en", { weekday: "long" });
const day = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });

for (const time of /** @type {HTMLTimeElement[]} */ (all("time[data-local]"))) {
  const moment = new Date(time.dateTime);
  /** @type {Record<string, string>} */
  const forms = {
    "": `${clock.format(moment)} on ${weekday.format(moment)}`,
    date: day.format(moment).replace(" ", "\u00a0"),
    moment: `${day.format(moment)}, ${clock.format(moment)}`,
  };
  time.textContent = forms[time.dataset.local ?? ""];
}

showWaitingToast();
restoreDraft();
for (const form of /** @type {HTMLFormElement[]} */ (all("form[data-saves-to]"))) {
  saveAsItChanges(form);
}

// The invitation to sign up is made once. If this fails, it is simply made again.
if (document.querySelector("#invitation")) {
  request("PATCH", "/me/settings", { sign_up_prompt: false }, { isQuiet: true }).catch(asApiError);
}

document.addEventListener("click", (event) => {
  const button = targetOf(event, STARTERS);
  // Two first requests at once would make two guests.
  if (button && !document.querySelector(`${STARTERS}[aria-busy]`)) {
    whileBusy(button, () => start(button.dataset));
  }
});

document.addEventListener("click", async (event) => {
  const { share: words, path } = targetOf(event, "[data-share]")?.dataset ?? {};
  if (words && path) {
    toast(await share(words, path));
  }
});

/** @param {DOMStringMap} choice */
async function start({ start: variant, date, replay }) {
  try {
    if (replay) {
      await openGame(`/games/${replay}/replay`);
    } else {
      await openGame("/games", date ? { variant, mode: "daily", date } : { variant });
    }
  } catch (error) {
    toast(asApiError(error).message);
  }
}
