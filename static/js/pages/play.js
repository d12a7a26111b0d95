/**
 * The table page. It draws whichever stored game the address names, so one page serves every
 * practice game and daily, and moving to another game needs no page load.
 */

/** @import { TablePageData } from "../play/game_table.js" */
/** @import { Launcher } from "../site/starting.js" */
import "../site/common.js";
import { gameIdInAddress } from "../net/api.js";
import { refillHand } from "../offline/hand.js";
import { profile, updateProfile } from "../offline/profile.js";
import { isPlayable, loadGame, saveServerGame } from "../offline/store.js";
import { GameTable } from "../play/game_table.js";
import { listenToStarts } from "../site/starting.js";
import { fromTemplate, one, readPageData } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";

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
    history.pushState(null, "", `/play/${id}`);
    openFromStore();
    ignoreSecondTap(one(".room"));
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
  const root = fromTemplate(`#room-${variant}`);
  previous?.destroy();
  previous?.root.remove();
  one("main").append(root);
  current = new GameTable(root, id, { ...data, variant: data.variants[variant], launcher, onFork });
  const title = one("h1", root).textContent;
  document.title = `${title} · Heart & Pyramid`;
  one('meta[name="theme-color"]').setAttribute("content", String(root.dataset.themeColour));
  one("#signed-out a").setAttribute("href", `/account/sign-in?next=/play/${id}`);
  if (previous) {
    current.table.announce(String(title));
  }
  if (hadFocus) {
    current.table.focus();
  }
  if (profile.played.length > 0) {
    afterNextPaint().then(refillHand);
  }
  return current;
}

/**
 * The second half of a double tap on Next deal would land on the new table.
 * @param {HTMLElement} root
 */
function ignoreSecondTap(root) {
  const first = lastClick;
  const ignore = (/** @type {MouseEvent} */ event) => {
    const isSoon = first && event.timeStamp - first.timeStamp < DOUBLE_TAP.ms;
    if (isSoon && Math.hypot(event.x - first.x, event.y - first.y) < DOUBLE_TAP.px) {
      event.stopPropagation();
    }
  };
  root.addEventListener("pointerdown", ignore, { capture: true });
  root.addEventListener("click", ignore, { capture: true });
}

/** @param {string} id of the attempt that has taken over this game's line */
function onFork(id) {
  history.replaceState(null, "", `/play/${id}`);
  show(id, String(current?.session.game.variant));
}
