/** Start-up code and actions shared by every page. */

import { timeAndWeekday, timeOfDay } from "../game/wording.js";
import { asApiError, clearRevokedCookie, ensurePlayer, page, request } from "../net/api.js";
import { resendUnsaved } from "../net/autosave.js";
import "../net/zone.js";
import { sendErrors, sendNow, unsentGames } from "../offline/outbox.js";
import { checkStore, isWon, store } from "../offline/store.js";
import { startWorker, updateStoredPages } from "../offline/worker.js";
import { closeDialogsOnOutsideTap, showDialog } from "../ui/dialogs.js";
import { all, listenToActions, one, untilUnload, whileBusy } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, locale } from "../ui/language.js";
import { saveDraft } from "../ui/signed_out.js";
import { setCookie } from "../ui/storage.js";
import { collectNotices } from "./notices.js";

const LONGEST_WAIT_FOR_PAGES_MS = 10_000;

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

if (page.chosenLanguage) {
  setCookie("language", page.chosenLanguage);
}
checkStore();
collectNotices();
resendUnsaved();
/** Resolves when the moves that earlier pages left unsent have had one try. */
export const firstDelivery = sendNow();
store.addEventListener("change", protectUnsentWins);
addEventListener("load", () => afterNextPaint().then(startWorker));

// A page that Back restores from the browser's memory would show outdated games.
addEventListener("pageshow", (event) => event.persisted && location.reload());

closeDialogsOnOutsideTap();
listenToActions({
  reload: () => location.reload(),
  "as-guest": (button) => whileBusy(button, () => navigateAfter(clearRevokedCookie(), button)),
  "own-allowance": (button) => whileBusy(button, () => navigateAfter(ensurePlayer(), button)),
  languages: () => showDialog("#languages"),
  "set-language": (button) =>
    whileBusy(button, () => setLanguage(button.getAttribute("value") || null)),
});

/** Asks for persistent storage, as Safari evicts it after a week. Only on need: Firefox prompts. */
function protectUnsentWins() {
  if (sendErrors.size > 0 && unsentGames().some(isWon)) {
    store.removeEventListener("change", protectUnsentWins);
    navigator.storage?.persist();
  }
}

/** @param {string | null} language null follows the browser */
async function setLanguage(language) {
  // A recovery code is shown once and never stored, so a reload would lose it.
  const showsCode = Boolean(document.querySelector("#recovery:not([hidden])"));
  try {
    // The form that gave the code has also changed who is signed in.
    if (!showsCode) {
      await ensurePlayer();
    }
    await request("PATCH", "/me/settings", { language }, showsCode ? { meantFor: null } : {});
  } catch (error) {
    one("#languages-note").textContent = asApiError(error).message;
    return;
  }
  setCookie("language", language);
  // On a slow connection the reload may get a cached page, so update the cache first.
  const timeout = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_FOR_PAGES_MS));
  await Promise.race([updateStoredPages(), timeout]);
  if (showsCode) {
    one("#languages-note").textContent = _(
      "The language will change on the next page, so that your recovery code stays in view.",
    );
    return;
  }
  saveDraft();
  // A language prefix in the URL would override the choice.
  history.replaceState(history.state, "", location.href.replace(`${origin}${page.prefix}`, origin));
  location.reload();
  await untilUnload();
}

/**
 * Awaits the work, then opens the button's `data-then` or reloads, even after a failure.
 * @param {Promise<unknown>} work
 * @param {HTMLElement} button
 */
async function navigateAfter(work, { dataset }) {
  await work.catch(asApiError);
  if (dataset.then) {
    location.assign(dataset.then);
  } else {
    location.reload();
  }
  await untilUnload();
}
