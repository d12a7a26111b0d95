/** Tells a player who comes back to a daily's table that its day has passed. */

/** @import { Daily } from "../game/types.js" */
/** @import { GameTable } from "./game_table.js" */
import { asApiError, request } from "../net/api.js";
import { all, listenToActions, one, shownText } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const LOOK_EVERY_MS = 10 * 60_000;
const LATE = _("Ranking has closed, but a win on this deal still counts for a streak.");
const OVER = _("This deal’s day is over, so a win on it is not ranked, and keeps no streak.");

/** @param {GameTable} play */
export function watchForNewDay({ session, table }) {
  const { variant, date } = session.game;
  const panel = one("#new-day");
  let told = "";

  // Only the server's clock can say what day it is.
  async function look() {
    if (document.hidden || session.position.isWon) {
      return;
    }
    /** @type {[Daily, Daily]} */
    const [own, today] = await Promise.all([
      request("GET", `/daily/${variant}/${date}`),
      request("GET", `/daily/${variant}/today`),
    ]);
    const hasPassed = (/** @type {string} */ moment) => Date.parse(moment) <= Date.parse(today.now);
    const isOver = hasPassed(own.late_until);
    const words = isOver ? OVER : LATE;
    for (const promise of all("[data-true-until]")) {
      promise.hidden = hasPassed(own.closes_at);
    }
    if (today.date > String(date) && words !== told && (isOver || hasPassed(own.closes_at))) {
      told = words;
      one("#new-day-text").textContent = words;
      panel.hidden = false;
      table.announce(shownText("#new-day"));
    }
  }

  const lookQuietly = () => look().catch(asApiError);
  document.addEventListener("visibilitychange", lookQuietly);
  setInterval(lookQuietly, LOOK_EVERY_MS);
  listenToActions({
    "play-on": () => {
      panel.hidden = true;
      table.focus();
    },
  });
}
