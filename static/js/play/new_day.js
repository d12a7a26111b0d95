/** Warns the player when the open daily can no longer be ranked. */

/** @import { Daily } from "../game/types.js" */
/** @import { GameTable } from "./game_table.js" */
import { asApiError, request } from "../net/api.js";
import { updateProfile } from "../offline/profile.js";
import { listenToActions, one, visibleText } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const CHECK_EVERY_MS = 10 * 60_000;
const LATE = _("A win here still keeps your streak.");
const OVER = _("This deal no longer counts for a rank or a streak.");

/** @param {GameTable} play */
export function watchForNewDay(play) {
  const { root, signal, session, table, stakes } = play;
  const panel = one("#new-day", root);
  const note = one("#new-day-text", panel);

  async function check() {
    if (document.hidden || session.position.isWon) {
      return;
    }
    /** @type {Daily} */
    const { now, date, ends_at } = await request("GET", `/daily/${session.game.variant}/today`);
    updateProfile({ now, today: date, day_ends_at: ends_at });
    const text = stakes.countsForStreak ? LATE : OVER;
    if (!stakes.isRanked && text !== note.textContent) {
      note.textContent = text;
      panel.hidden = false;
      table.announce(visibleText(panel));
      play.draw();
    }
  }

  function playOn() {
    panel.hidden = true;
    table.focus();
  }

  const checkQuietly = () => check().catch(asApiError);
  const timer = setInterval(checkQuietly, CHECK_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", checkQuietly, { signal });
  listenToActions({ "play-on": playOn }, { root, signal });
}
