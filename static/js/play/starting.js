/** The buttons and the dialog that start a game, on any page. */

/** @import { Wanted } from "../offline/copies.js" */
import { asApiError } from "../net/api.js";
import { isCopy, startGame } from "../offline/copies.js";
import { sendNow } from "../offline/outbox.js";
import { answerTo } from "../ui/dialogs.js";
import { all, one, setText, targetOf, whileBusy } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const NONE_IN_HAND = _("That is not on this device, so it needs a connection.");

/** @typedef {(words: string) => void} Say tells the player why no game has started yet */

/**
 * Starts the game that a pressed button names in its `data-start`, and explains a chosen level.
 * @param {Say} say
 */
export function listenToStarts(say) {
  document.addEventListener("click", (event) => {
    const button = targetOf(event, "[data-start]");
    // Two first requests at once would make two guests.
    if (button && !document.querySelector("button[aria-busy]")) {
      if (button.dataset.takesAMoment) {
        say(button.dataset.takesAMoment);
      }
      whileBusy(button, () => start(JSON.parse(String(button.dataset.start)), say));
    }
  });
  for (const levels of all(".levels")) {
    levels.addEventListener("change", () => showChoice(levels));
    // The browser may have put back what was chosen on an earlier visit.
    showChoice(levels);
  }
}

/** @param {HTMLElement} levels */
function showChoice(levels) {
  const game = one("[name=game]:checked", levels).getAttribute("value");
  for (const group of all("fieldset", levels)) {
    group.inert = group.dataset.game !== game;
    setText(one("output", group), String(one(":checked", group).dataset.note));
  }
}

/**
 * Asks for a game and a level, and deals it.
 * @param {HTMLElement} button
 * @param {Say} say
 */
export async function chooseDeal(button, say) {
  if (await answerTo("#new-deal")) {
    const wanted = { ...chosenRules(one("#new-deal form")), remember: true };
    await whileBusy(button, () => start(wanted, say));
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {Wanted}
 */
export function chosenRules(form) {
  const fields = new FormData(form);
  return JSON.parse(String(fields.get(String(fields.get("game")))));
}

/**
 * @param {Wanted} wanted
 * @param {Say} say
 */
async function start(wanted, say) {
  sendNow();
  await startGame(wanted).catch((error) => {
    const { status, message } = asApiError(error);
    say(status === 0 && (isCopy || !navigator.onLine) ? NONE_IN_HAND : message);
  });
}
