/** What every page but the table does: start games, share, and show notices. */

/** @import { Launcher } from "../site/starting.js" */
import { listenToReports } from "../forms/report.js";
import { saveOnChange } from "../forms/switches.js";
import { asApiError, ensurePlayer, isStoredPage, request, requestAndOpen } from "../net/api.js";
import { onOutbox, sendErrors, unsentGames } from "../offline/outbox.js";
import { store, takeNotices } from "../offline/store.js";
import { isServerBack } from "../offline/worker.js";
import { firstDelivery } from "../site/common.js";
import { noticeText } from "../site/notices.js";
import { listenToStarts } from "../site/starting.js";
import {
  all,
  closestTarget,
  fromTemplate,
  listenToActions,
  navigateTo,
  one,
  whileBusy,
} from "../ui/dom.js";
import { share } from "../ui/share.js";
import { restoreDraft } from "../ui/signed_out.js";
import { showWaitingToast, toast } from "../ui/toast.js";

const CHECK_SERVER_EVERY_MS = 10_000;

/** @type {Launcher} */
export const launcher = { open: (id) => navigateTo(`/play/${id}`), say: toast };
const showsGames = Boolean(document.querySelector("[data-shows-games]"));
/** Whether the server has taken moves since it drew this page. */
let isOutdated = false;

for (const type of /** @type {const} */ (["delivered", "caught-up", "forked"])) {
  onOutbox(type, () => {
    isOutdated = showsGames;
  });
}
firstDelivery.then(() => {
  afterSending();
  store.addEventListener("change", afterSending);
});
if (isStoredPage) {
  linkBackToGame();
}
if (isStoredPage && showsGames) {
  addEventListener("online", reloadIfIdle);
  setInterval(() => unsentGames().length === 0 && reloadIfIdle(), CHECK_SERVER_EVERY_MS);
}
showWaitingToast();
restoreDraft();
for (const form of /** @type {HTMLFormElement[]} */ (all("form[data-saves-to]"))) {
  saveOnChange(form);
}

// The invitation to sign up is shown once. If this fails, it is simply shown again.
if (document.querySelector("#invitation")) {
  const options = { handlesSignOut: true };
  request("PATCH", "/me/settings", { sign_up_prompt: false }, options).catch(asApiError);
}

listenToReports();
listenToStarts(launcher);
listenToActions({
  "race-now": (button) =>
    whileBusy(button, () =>
      raceNow(String(button.dataset.game)).then(
        (code) => navigateTo(`/race/${code}`),
        (error) => toast(asApiError(error).message),
      ),
    ),
});

document.addEventListener("click", (event) => {
  const button = closestTarget(event, "[data-replay]");
  if (button) {
    const path = `/games/${button.dataset.replay}/replay`;
    whileBusy(button, () =>
      requestAndOpen(path).catch((error) => toast(asApiError(error).message)),
    );
  }
});

document.addEventListener("click", async (event) => {
  const { share: text, path } = closestTarget(event, "[data-share]")?.dataset ?? {};
  if (text && path) {
    toast(await share(text, path));
  }
});

/**
 * Joins a public room, and returns its code.
 * @param {string} variant
 */
export async function raceNow(variant) {
  await ensurePlayer();
  /** @type {{code: string}} */
  const { code } = await request("POST", "/races/quick", { variant });
  return code;
}

/** Reloads an outdated page once the outbox has finished. Otherwise shows the notices. */
async function afterSending() {
  const isStillSending = unsentGames().length > sendErrors.size;
  if (document.hidden || (isOutdated && (isStillSending || (await reloadIfIdle())))) {
    return;
  }
  for (const notice of takeNotices(() => true)) {
    const element = fromTemplate("#notice");
    element.textContent = await noticeText(notice);
    one("#notices").append(element);
  }
}

/** Reloads, unless that would interrupt the player or only bring this stored page again. */
async function reloadIfIdle() {
  const isFresh = !document.hidden && (!isStoredPage || (await isServerBack()));
  const canReload = isFresh && !document.querySelector("dialog[open], [aria-busy]");
  if (canReload) {
    location.reload();
  }
  return canReload;
}

/** Points a cached page's "back to your game" links at the game in the URL. */
function linkBackToGame() {
  const id = new URLSearchParams(location.search).get("game");
  for (const link of all("[data-your-game]")) {
    link.hidden = !id;
    link.setAttribute("href", `/play/${encodeURIComponent(String(id))}`);
  }
}
