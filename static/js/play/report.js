/** The report in a daily's win panel, and its Share button. */

/** @import { Game, Report } from "../game/types.js" */
import { asApiError, workOut } from "../net/api.js";
import { one } from "../ui/dom.js";
import { ngettext } from "../ui/language.js";
import { share } from "../ui/share.js";
import { comparison } from "./results.js";

/**
 * @param {Game} game a won daily
 * @returns {Promise<string | null>} the lines to share, if it has a report
 */
export async function showReport(game) {
  try {
    /** @type {Report} */
    const report = await workOut(`/games/${game.id}/report`);
    const slips = report.steps.filter(({ cost }) => cost > 0).length;
    const squares = one("#won-squares");
    for (const square of report.share.split("\n")[1]) {
      squares.appendChild(document.createElement("span")).dataset.square = square;
    }
    squares.role = "img";
    squares.ariaLabel = ngettext(
      "{count} step cost you moves.",
      "{count} steps cost you moves.",
      slips,
    );
    one("#won-report").textContent = comparison(report, game);
    return report.share;
  } catch (error) {
    one("#won-report").textContent = asApiError(error).message;
    return null;
  }
}

/**
 * @param {string} id of a won daily
 * @returns {Promise<string | null>} the lines to share, if it has a report
 */
export async function shareOf(id) {
  try {
    return /** @type {Report} */ (await workOut(`/games/${id}/report`)).share;
  } catch (error) {
    asApiError(error);
    return null;
  }
}

/**
 * @param {Game} game
 * @param {string | null | undefined} words
 */
export function offerSharing(game, words) {
  const button = one("#share");
  if (words) {
    button.removeAttribute("aria-disabled");
    button.addEventListener("click", async () => {
      const path = `/leaderboard/${game.variant}/${game.date}`;
      button.textContent = (await share(words, path)) || button.textContent;
    });
  }
}
