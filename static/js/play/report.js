/** The report in a daily's win panel, and its Share button. */

/** @import { Game, Report } from "../game/types.js" */
import { counted } from "../game/wording.js";
import { asApiError, workOut } from "../net/api.js";
import { one } from "../ui/dom.js";
import { share } from "../ui/share.js";
import { comparison } from "./results.js";

/**
 * @param {Game} game a won daily
 * @param {string | null | undefined} plainShare for want of a report, as a later win has none
 */
export async function showReport(game, plainShare) {
  let words = plainShare;
  try {
    /** @type {Report} */
    const report = await workOut(`/games/${game.id}/report`);
    const slips = report.steps.filter(({ cost }) => cost > 0).length;
    words = report.share;
    one("#won-squares").textContent = report.share.split("\n")[1];
    one("#won-squares").ariaLabel = `${counted(slips, "step")} cost you moves.`;
    one("#won-report").textContent = comparison(report, game);
  } catch (error) {
    asApiError(error);
  }
  const button = one("#share");
  if (words) {
    button.removeAttribute("aria-disabled");
    button.addEventListener("click", async () => {
      const path = `/leaderboard/${game.variant}/${game.date}`;
      button.textContent = (await share(words, path)) || button.textContent;
    });
  }
}
