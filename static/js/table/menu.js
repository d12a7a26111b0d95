/** @import { Game } from "../game/types.js" */
import { all, one } from "../ui/dom.js";

/**
 * Points the menu at this game's leaderboard, and lets Settings and How to play lead back to it.
 * @param {HTMLElement} root
 * @param {Game} game
 */
export function linkMenu(root, { id, variant, date }) {
  one("[data-to-leaderboard]", root).setAttribute(
    "href",
    `/leaderboard/${variant}/${date ?? "today"}`,
  );
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("[data-leads-back]", root))) {
    link.search = `game=${id}`;
  }
}
