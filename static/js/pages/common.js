/** What every page does, the table too. */

import { timeAndWeekday, timeOfDay } from "../game/wording.js";
import { asApiError, becomeGuest, dropDeadCookie, request } from "../net/api.js";
import { saveLeftovers } from "../net/autosave.js";
import "../net/zone.js";
import { updateCopies } from "../offline/copies.js";
import { sendNow } from "../offline/outbox.js";
import { checkStore } from "../offline/store.js";
import { showDialog } from "../ui/dialogs.js";
import { all, listenToActions, one, untilGone, whileBusy } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { locale } from "../ui/language.js";

for (const time of /** @type {HTMLTimeElement[]} */ (all("time[data-local]"))) {
  const moment = new Date(time.dateTime);
  const day = moment.toLocaleDateString(locale, { day: "numeric", month: "short" });
  /** @type {Record<string, string>} */
  const forms = {
    "": timeAndWeekday(moment),
    date: day.replace(" ", "\u00a0"),
    moment: `${day}, ${timeOfDay(moment)}`,
  };
  time.textContent = forms[time.dataset.local ?? ""];
}

checkStore();
saveLeftovers();
export const firstDelivery = sendNow();
addEventListener("load", () => afterNextPaint().then(() => updateCopies()));

// A page that Back brings out of the browser's memory would show how things stood before.
addEventListener("pageshow", (event) => event.persisted && location.reload());

listenToActions({
  reload: () => location.reload(),
  "as-guest": (button) => whileBusy(button, () => thenGo(dropDeadCookie(), button)),
  "own-allowance": (button) => whileBusy(button, () => thenGo(becomeGuest(), button)),
  languages: () => showDialog("#languages"),
  speak: (button) => whileBusy(button, () => speak(button.getAttribute("value") || null)),
});

/** @param {string | null} language null is the browser's */
async function speak(language) {
  try {
    await becomeGuest();
    await request("PATCH", "/me/settings", { language });
    location.reload();
    await untilGone();
  } catch (error) {
    one("#languages-note").textContent = asApiError(error).message;
  }
}

/**
 * Goes where the button leads, or draws this page again, which then says how things stand.
 * @param {Promise<unknown>} work
 * @param {HTMLElement} button
 */
async function thenGo(work, { dataset }) {
  await work.catch(asApiError);
  if (dataset.then) {
    location.assign(dataset.then);
  } else {
    location.reload();
  }
  await untilGone();
}
