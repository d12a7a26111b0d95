/** The buttons and the dialog that start a game, on any page. */

/** @import { Game, GameRequest } from "../game/types.js" */
import { rulesInWords } from "../game/wording.js";
import { asApiError, isStoredPage, request } from "../net/api.js";
import { findOnDevice, hasRules, practiceInHand } from "../offline/hand.js";
import { sendNow } from "../offline/outbox.js";
import { profile, setUsualRules } from "../offline/profile.js";
import { addNotice, saveServerGame } from "../offline/store.js";
import { showAndWait } from "../ui/dialogs.js";
import { all, closestTarget, one, setText, whileBusy } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const TIMEOUT_WITH_FALLBACK_MS = 4000;
const NOT_ON_DEVICE = _("That is not on this device, so it needs a connection.");

/**
 * How a page shows a game that has been started.
 * @typedef {object} Launcher
 * @property {(id: string) => unknown} open
 * @property {(text: string) => void} say why no game has started yet
 * @property {boolean} [opensFromStore] with no page load, as the table page does
 */

/**
 * Starts the game that a pressed button names in its `data-start`, and explains a chosen level.
 * @param {Launcher} launcher
 */
export function listenToStarts(launcher) {
  document.addEventListener("click", (event) => {
    const button = closestTarget(event, "[data-start]");
    // A newcomer's two requests at once would make two guests.
    if (button && !document.querySelector("button[aria-busy]")) {
      if (button.dataset.takesAMoment) {
        launcher.say(button.dataset.takesAMoment);
      }
      whileBusy(button, () => start(JSON.parse(String(button.dataset.start)), launcher));
    }
  });
  document.addEventListener("change", (event) => {
    const levels = closestTarget(event, ".levels");
    if (levels) {
      showChoice(levels);
    }
  });
  // The browser may have restored what was chosen on an earlier visit.
  all(".levels").forEach(showChoice);
}

/**
 * Asks for a variant and a level, with the usual levels selected, and deals that game.
 * @param {HTMLElement} button
 * @param {Launcher} launcher
 */
export async function chooseDeal(button, launcher) {
  /** @type {HTMLFormElement} */
  const form = one("#new-deal form");
  for (const input of /** @type {HTMLInputElement[]} */ (all("fieldset input", form))) {
    input.checked ||= hasRules(JSON.parse(input.value), profile.usual[input.name]);
  }
  showChoice(form);
  if (await showAndWait("#new-deal")) {
    await whileBusy(button, () => start({ ...chosenRules(form), remember: true }, launcher));
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {GameRequest}
 */
export function chosenRules(form) {
  const fields = new FormData(form);
  return JSON.parse(String(fields.get(String(fields.get("game")))));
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
 * The table and the offline pages take a stored game first. Other pages ask the server first.
 * @param {GameRequest} wanted
 * @param {Launcher} launcher
 */
async function start(wanted, launcher) {
  const stored = findOnDevice(wanted);
  const isNewLevel = wanted.remember && !hasRules(wanted, profile.usual[wanted.variant]);
  if (stored && !isNewLevel && (launcher.opensFromStore || isStoredPage)) {
    await launcher.open(stored.game.id);
    return;
  }
  const fallback = stored ?? practiceInHand(wanted)[0];
  try {
    await launcher.open(await startOnServer(wanted, launcher, Boolean(fallback)));
  } catch (thrown) {
    const error = asApiError(thrown);
    if (!(fallback && (error.mayHaveSucceeded || error.isTemporary))) {
      const isOffline = error.status === 0 && (isStoredPage || !navigator.onLine);
      launcher.say(isOffline ? NOT_ON_DEVICE : error.message);
      return;
    }
    if (fallback !== stored) {
      const text = _(
        "That level needs a connection, so here is a deal from this device ({level}).",
        {
          level: rulesInWords(fallback.game),
        },
      );
      addNotice({ game: fallback.game.id, text });
    }
    await launcher.open(fallback.game.id);
  }
}

/**
 * @param {GameRequest} wanted
 * @param {Launcher} launcher
 * @param {boolean} hasFallback
 * @returns {Promise<string>} the game's id
 */
async function startOnServer(wanted, { opensFromStore }, hasFallback) {
  const options = hasFallback ? { timeoutMs: TIMEOUT_WITH_FALLBACK_MS } : {};
  sendNow();
  /** @type {Game} */
  const game = await request("POST", "/games", wanted, options);
  if (wanted.remember) {
    setUsualRules(game);
  }
  if (opensFromStore || isStoredPage) {
    saveServerGame(await request("GET", `/games/${game.id}/table`, undefined, options));
  }
  return game.id;
}
