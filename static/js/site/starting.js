/** The buttons and the dialog that start a game, on any page. */

/** @import { Game, GameRequest } from "../game/types.js" */
import { rulesInWords } from "../game/wording.js";
import { asApiError, isStoredPage, request } from "../net/api.js";
import { findOnDevice, hasRules, practiceInHand } from "../offline/hand.js";
import { sendNow } from "../offline/outbox.js";
import { profile, setUsualRules } from "../offline/profile.js";
import { addNotice, saveServerGame } from "../offline/store.js";
import { closeDialogs, showAndWait } from "../ui/dialogs.js";
import { all, closestTarget, listenToActions, one, setText, whileBusy } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const TIMEOUT_WITH_FALLBACK_MS = 4000;
const NOT_ON_DEVICE = _("That is not on this device, so it needs a connection.");

/**
 * How a page shows a game that has been started.
 * @typedef {object} Launcher
 * @property {(id: string) => unknown} open
 * @property {(text: string) => void} say shows progress or an error
 * @property {boolean} [opensFromStore] with no page load, as the table page does
 */

/**
 * Starts the game that a pressed button names in its `data-start`. At a table, the action `new`
 * deals its game at the usual level, and `choose` asks for a game and a level first.
 * @param {Launcher} launcher
 */
export function listenToStarts(launcher) {
  let isStarting = false;
  /** @type {(button: HTMLElement, wanted: GameRequest) => Promise<void>} */
  const startFrom = async (button, wanted) => {
    // Two concurrent requests from a new visitor would create two guests.
    if (isStarting || (!launcher.opensFromStore && document.querySelector("button[aria-busy]"))) {
      return;
    }
    if (button.dataset.takesAMoment) {
      launcher.say(button.dataset.takesAMoment);
    }
    isStarting = true;
    try {
      await whileBusy(button, () => start(wanted, launcher));
    } finally {
      isStarting = false;
    }
  };
  document.addEventListener("click", (event) => {
    const button = closestTarget(event, "[data-start]");
    if (button) {
      startFrom(button, JSON.parse(String(button.dataset.start)));
    }
  });
  listenToActions({
    new(button) {
      const variant = String(one("main [data-variant]").dataset.variant);
      closeDialogs();
      startFrom(button, profile.usual[variant] ?? { variant });
    },
    async choose(button) {
      const rules = await askForRules();
      if (rules) {
        await whileBusy(button, () => start({ ...rules, remember: true }, launcher));
      }
    },
  });
  document.addEventListener("change", (event) => {
    const levels = closestTarget(event, ".levels");
    if (levels) {
      showChoice(levels, closestTarget(event, "[name=passes]") !== null);
    }
  });
  // The browser may have restored what was chosen on an earlier visit.
  for (const levels of all(".levels")) {
    showChoice(levels);
  }
}

/** Opens the dialog of levels, with the usual ones selected. */
async function askForRules() {
  /** @type {HTMLFormElement} */
  const form = one("#new-deal form");
  for (const input of /** @type {HTMLInputElement[]} */ (all("fieldset input", form))) {
    const usual = profile.usual[String(input.closest("fieldset")?.dataset.game)];
    input.checked ||=
      input.name === "passes"
        ? Number(input.value) === usual?.passes
        : JSON.parse(input.value).level === usual?.level;
  }
  showChoice(form);
  return (await showAndWait("#new-deal")) ? chosenRules(form) : null;
}

/**
 * @param {HTMLFormElement} form
 * @returns {GameRequest}
 */
export function chosenRules(form) {
  const fields = new FormData(form);
  const rules = JSON.parse(String(fields.get(String(fields.get("game")))));
  return rules.passes ? { ...rules, passes: Number(fields.get("passes")) } : rules;
}

/**
 * Updates the level picker. One pass has no levels, so on a conflict the later choice wins.
 * @param {HTMLElement} levels
 */
function showChoice(levels, choseNumberOfPasses = false) {
  const game = one("[name=game]:checked", levels).getAttribute("value");
  for (const group of all("fieldset", levels)) {
    if (
      group.querySelector("[data-level]:checked") &&
      group.querySelector("[data-no-levels]:checked")
    ) {
      const resetTo = choseNumberOfPasses ? "input:not([data-level])" : "[name=passes]";
      /** @type {HTMLInputElement} */ (one(resetTo, group)).checked = true;
    }
    group.inert = group.dataset.game !== game;
    setText(one("output", group), String(all("[data-note]:checked", group).at(-1)?.dataset.note));
  }
}

/**
 * Opens a game. The table and offline pages prefer a stored one; others ask the server first.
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
