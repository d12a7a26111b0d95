/** Stars, by the rule of `stars_for` in app/games/game.py. A test holds the two together. */

/** @import { Game } from "./types.js" */
import { _, ngettext } from "../ui/language.js";

/**
 * @param {number} moves of a win
 * @param {Pick<Game, "par" | "assisted">} game
 */
export function starsFor(moves, { par, assisted }) {
  if (assisted || par === null || moves > mostMoves(par, 2)) {
    return 1;
  }
  return moves > mostMoves(par, 3) ? 2 : 3;
}

/**
 * What a win needs for the most stars whose limit has not been passed.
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
  const most = mostMoves(par, stars);
  return stars === 3
    ? ngettext(
        "Win in {count} move for three stars.",
        "Win in {count} moves for three stars.",
        most,
      )
    : ngettext("Win in {count} move for two stars.", "Win in {count} moves for two stars.", most);
}

/**
 * What one more star would have needed.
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
  const most = mostMoves(par, stars + 1);
  return ngettext(
    "{count} move would have earned another star.",
    "{count} moves would have earned another star.",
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
function mostMoves(par, stars) {
  return par + Math.floor(par / (stars === 3 ? 10 : 4));
}
