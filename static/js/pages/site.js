/** What every page around the table does: start games, share, and show notices. */

import { asApiError, becomeGuest, openGame, request } from "../net/api.js";
import { isCopy } from "../offline/copies.js";
import { outbox, unsentGames } from "../offline/outbox.js";
import { store, takeNotices } from "../offline/store.js";
import { listenToStarts } from "../play/starting.js";
import {
  all,
  fromTemplate,
  leaveFor,
  listenToActions,
  one,
  targetOf,
  whileBusy,
} from "../ui/dom.js";
import { share } from "../ui/share.js";
import { restoreDraft } from "../ui/signed_out.js";
import { saveAsItChanges } from "../ui/switches.js";
import { showWaitingToast, toast } from "../ui/toast.js";
import { firstDelivery } from "./common.js";

showWaitingToast();
firstDelivery.then(() => {
  followOutbox();
  store.addEventListener("change", followOutbox);
});
if (isCopy) {
  addEventListener("online", () => location.reload());
  leadBackToGame();
}
restoreDraft();
for (const form of /** @type {HTMLFormElement[]} */ (all("form[data-saves-to]"))) {
  saveAsItChanges(form);
}

// The invitation to sign up is made once. If this fails, it is simply made again.
if (document.querySelector("#invitation")) {
  request("PATCH", "/me/settings", { sign_up_prompt: false }, { isQuiet: true }).catch(asApiError);
}

listenToStarts(toast);
listenToActions({
  "race-now": (button) =>
    whileBusy(button, () =>
      raceNow(String(button.dataset.game)).then(
        (code) => leaveFor(`/race/${code}`),
        (error) => toast(asApiError(error).message),
      ),
    ),
});

document.addEventListener("click", (event) => {
  const button = targetOf(event, "[data-replay]");
  if (button) {
    const path = `/games/${button.dataset.replay}/replay`;
    whileBusy(button, () => openGame(path).catch((error) => toast(asApiError(error).message)));
  }
});

document.addEventListener("click", async (event) => {
  const { share: words, path } = targetOf(event, "[data-share]")?.dataset ?? {};
  if (words && path) {
    toast(await share(words, path));
  }
});

/**
 * Takes a seat in a public room, and gives that room's code.
 * @param {string} variant
 */
export async function raceNow(variant) {
  await becomeGuest();
  /** @type {{code: string}} */
  const { code } = await request("POST", "/races/quick", { variant });
  return code;
}

/** Draws the page again if games have arrived since it was drawn, and says what came of them. */
function followOutbox() {
  const isOutdated =
    outbox.delivered > 0 && (isCopy || document.querySelector("[data-shows-games]"));
  if (document.hidden || (isOutdated && unsentGames().length > outbox.troubles.size)) {
    return;
  }
  if (isOutdated) {
    location.reload();
    return;
  }
  for (const words of takeNotices(() => true)) {
    const notice = fromTemplate("#notice");
    notice.textContent = words;
    one("#notices").append(notice);
  }
}

/** A copy's link is to whichever game was in play when it was made. */
function leadBackToGame() {
  const left = new URLSearchParams(location.search).get("game");
  for (const link of all("[data-your-game]")) {
    link.hidden = !left;
    link.setAttribute("href", `/play/${encodeURIComponent(String(left))}`);
  }
}
