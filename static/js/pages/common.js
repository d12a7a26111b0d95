/** What every page does, the table too. */

import { asApiError, becomeGuest, dropDeadCookie } from "../net/api.js";
import { saveLeftovers } from "../net/autosave.js";
import { updateCopies } from "../offline/copies.js";
import { sendNow } from "../offline/outbox.js";
import { checkStore } from "../offline/store.js";
import { listenToActions, untilGone, whileBusy } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";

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
});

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
