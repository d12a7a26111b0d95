/** What every page around the table does: start games, and show times in the reader's zone. */

import { asApiError, openGame } from "../net/api.js";
import { all, targetOf, whileBusy } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

const localTime = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const weekday = new Intl.DateTimeFormat("en", { weekday: "long" });

for (const time of /** @type {HTMLTimeElement[]} */ (all("time[data-local]"))) {
  const moment = new Date(time.dateTime);
  time.textContent = `${localTime.format(moment)} on ${weekday.format(moment)}`;
}

document.addEventListener("click", (event) => {
  const button = targetOf(event, "[data-start]");
  // Two first requests at once would make two guests.
  if (button && !document.querySelector("[data-start][aria-busy]")) {
    whileBusy(button, () => start(button.dataset));
  }
});

// A page that Back brings out of the browser's memory would show the state before the game.
addEventListener("pageshow", (event) => event.persisted && location.reload());

/** @param {DOMStringMap} choice */
async function start({ start: variant, date }) {
  try {
    await openGame("/games", date ? { variant, mode: "daily", date } : { variant });
  } catch (error) {
    toast(asApiError(error).message);
  }
}
