/** Stars for a win. Mirrors `stars_for` in app/games/game.py. Par is the shortest win. */

/** @import { Game } from "./types.js" */
import { _, ngettext } from "../ui/language.js";

/**
 * @param {number} moves of a win
 * @param {Pick<Game, "par" | "assisted">} game
 */
export function starsFor(moves, { par, assisted }) {
  if (assisted || par === null || moves > moveLimit(par, 2)) {
    return 1;
  }
  return moves > moveLimit(par, 3) ? 2 : 3;
}

/**
 * Says how many moves earn the most stars still within reach.
 * @param {number} moves so far
 * @param {Game} game
 */
export function nextStarInWords(moves, game) {
  const { par, assisted, typed } = game;
  if (typed || assisted) {
    return whyNoMoreStars(game);
  }
  const stars = starsFor(moves + 1, game);
  if (par === null || stars === 1) {
    return _("Any win earns a star.");
  }
  return targetInWords(par, stars);
}

/**
 * Says what one more star would have needed.
 * @param {number} moves of a win
 * @param {Game} game
 */
export function missedStarInWords(moves, game) {
  const { par, assisted, typed } = game;
  if (typed || assisted) {
    return whyNoMoreStars(game);
  }
  const stars = starsFor(moves, game);
  if (par === null || stars === 3) {
    return "";
  }
  return targetInWords(par, stars + 1);
}

/**
 * @param {number} par
 * @param {number} stars 2 or 3
 */
function targetInWords(par, stars) {
  const most = moveLimit(par, stars);
  return stars === 3
    ? ngettext(
        "For three stars, win within {count} move.",
        "For three stars, win within {count} moves.",
        most,
      )
    : ngettext(
        "For two stars, win within {count} move.",
        "For two stars, win within {count} moves.",
        most,
      );
}

/** @param {Game} game typed, or played with help */
function whyNoMoreStars({ typed }) {
  return typed ? _("A typed deal earns no stars.") : _("A win with help earns one star.");
}

/**
 * @param {number} par
 * @param {number} stars 2 or 3
 */
function moveLimit(par, stars) {
  return par + Math.floor(par / (stars === 3 ? 10 : 4));
}
