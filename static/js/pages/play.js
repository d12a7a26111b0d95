/**
 * The table page. It draws whichever stored game the address names, so one page serves every
 * ordinary game and daily, and moving to another game needs no page load.
 */

/** @import { Game } from "../game/types.js" */
/** @import { TablePageData } from "../play/game_table.js" */
/** @import { Launcher } from "../site/starting.js" */
import "../site/common.js";
import { rulesInWords } from "../game/wording.js";
import { gameIdInAddress } from "../net/api.js";
import { hasRules, refillHand } from "../offline/hand.js";
import { profile, updateProfile } from "../offline/profile.js";
import { isPlayable, loadGame, saveServerGame } from "../offline/store.js";
import { GameTable } from "../play/game_table.js";
import { listenToStarts } from "../site/starting.js";
import { closeDialogs } from "../ui/dialogs.js";
import { fromTemplate, one, readPageData } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _ } from "../ui/language.js";

const DOUBLE_TAP = { ms: 400, px: 30 };

/** @type {TablePageData} */
const data = readPageData("#table-data");
/** @type {GameTable | undefined} */
let current;
/** @type {MouseEvent | undefined} */
let lastClick;

/** @type {Launcher} */
const launcher = {
  opensFromStore: true,
  say: (text) => current?.say(text),
  open(id) {
    const left = current?.session.game;
    history.pushState(null, "", `/play/${id}`);
    openFromStore();
    announceNewLevel(left);
    ignoreSecondTap();
  },
};

if (data.table && data.profile) {
  updateProfile(data.profile);
  saveServerGame(data.table);
  history.replaceState(null, "", location.pathname);
  show(data.table.game.id, data.table.game.variant);
} else {
  openFromStore();
}
addEventListener("popstate", openFromStore);
addEventListener(
  "click",
  (event) => {
    lastClick = event;
  },
  { capture: true },
);
listenToStarts(launcher);

function openFromStore() {
  const stored = loadGame(gameIdInAddress());
  if (!isPlayable(stored)) {
    // `?online` stops the service worker from answering with this page again.
    location.replace(`${location.pathname}?online`);
    return;
  }
  const { session } = show(stored.game.id, stored.game.variant);
  afterNextPaint().then(() => session.refresh());
}

/**
 * @param {string} id
 * @param {string} variant
 */
function show(id, variant) {
  const previous = current;
  const hadFocus = previous?.root.contains(document.activeElement);
  const { root, board } = prepareRoom(variant);
  const options = { ...data, variant: data.variants[variant], launcher, onFork, board };
  const opened = new GameTable(root, id, options);
  current = opened;
  const title = one("h1", root).textContent;
  document.title = `${title} · Heart & Pyramid`;
  one('meta[name="theme-color"]').setAttribute("content", String(root.dataset.themeColour));
  one("#signed-out a").setAttribute("href", `/account/sign-in?next=/play/${id}`);
  if (previous) {
    opened.table.announce(String(title));
  }
  afterNextPaint().then(() => {
    if (hadFocus && !document.activeElement?.closest(".panel")) {
      opened.table.focus();
    }
    if (profile.played.length > 0) {
      refillHand();
    }
  });
  return opened;
}

/**
 * Ends the current game's table. Its markup and its board are reused if the variant is the same.
 * @param {string} variant
 */
function prepareRoom(variant) {
  const board = current?.release();
  if (current?.root.dataset.variant !== variant) {
    board?.destroy();
    current?.root.remove();
    return { root: one("main").appendChild(fromTemplate(`#room-${variant}`)) };
  }
  const { root } = current;
  const { content } = /** @type {HTMLTemplateElement} */ (one(`#room-${variant}`));
  const blank = (/** @type {string} */ selector) => one(selector, content).cloneNode(true);
  // Reset the parts that hold the last game's text.
  one(".notes", root).replaceChildren(...blank(".notes").childNodes);
  one("#won-panel", root).replaceWith(blank("#won-panel"));
  one('.controls [data-action="hint"]', root).removeAttribute("aria-busy");
  closeDialogs();
  return { root, board };
}

/** @param {Game | undefined} left the game that the player has just left */
function announceNewLevel(left) {
  const game = current?.session.game;
  if (game && !game.date && (left?.date || !hasRules(game, left))) {
    current?.say(_("New game: {level}", { level: rulesInWords(game) }));
  }
}

/** Stops a double tap on New game from also tapping the new table. */
function ignoreSecondTap() {
  const first = lastClick;
  const ignore = (/** @type {MouseEvent} */ event) => {
    const isSoon = first && event.timeStamp - first.timeStamp < DOUBLE_TAP.ms;
    if (isSoon && Math.hypot(event.x - first.x, event.y - first.y) < DOUBLE_TAP.px) {
      event.stopPropagation();
    }
  };
  const options = { capture: true, signal: current?.signal };
  current?.root.addEventListener("pointerdown", ignore, options);
  current?.root.addEventListener("click", ignore, options);
}

/** @param {string} id of the new game that holds this one's conflicting steps */
function onFork(id) {
  history.replaceState(null, "", `/play/${id}`);
  show(id, String(current?.session.game.variant));
}
