/** The result of a win, in words. Only the server can say whether it is ranked, late or practice. */

/** @import { Challenge, Daily, Game, Leaderboard, Me } from "../game/types.js" */
import { asApiError, request } from "../net/api.js";
import { _, ngettext, sentences } from "../ui/language.js";

/**
 * @typedef {object} Result
 * @property {string} text
 * @property {string | null} [share] the player's result on that daily, for sharing
 * @property {string | null} [firstWin] the id of the game that is that result, if it is another
 */

/**
 * @param {Game} game a win that the server has
 * @param {object} stakes
 * @param {string | null} [stakes.challenge] the code of the challenge that it counts for
 * @param {boolean} stakes.wasAtStake whether it was begun as a daily that could give a result
 * @returns {Promise<Result>}
 */
export async function resultOf(game, { challenge, wasAtStake }) {
  try {
    const daily = game.date ? await dailyResult(game, wasAtStake) : null;
    if (daily) {
      return daily;
    }
    return { text: challenge ? await challengeResult(game, challenge) : practiceResult(game) };
  } catch (error) {
    asApiError(error);
    return { text: _("Your win is saved.") };
  }
}

/** @param {Game} win */
function practiceResult({ moves, par, assisted, typed }) {
  const over = _("That is {over} over par. Par is the fewest moves that can win this deal.", {
    over: moves - Number(par),
  });
  const againstPar = moves === par ? _("That is par: no win has fewer moves.") : over;
  const unaided = typed
    ? _("A deal that was typed in never counts as a first try or at par.")
    : _("All your own work.");
  const help = assisted ? _("You had a little help.") : unaided;
  return sentences(par !== null && againstPar, help);
}

/**
 * @param {Game} game
 * @param {string} code
 */
async function challengeResult(game, code) {
  /** @type {Challenge} */
  const { sender, takers } = await request("GET", `/challenges/${code}`);
  const yours = takers.find(({ is_you }) => is_you);
  if (yours?.moves && yours.game !== game.id) {
    return firstWinStands(yours.moves);
  }
  const words = againstChallenge(game.moves, Number(sender.moves));
  return sentences(words, game.assisted && _("It is marked as assisted."));
}

/**
 * @param {number} yours
 * @param {number} moves to beat
 */
function againstChallenge(yours, moves) {
  if (yours < moves) {
    return ngettext(
      "That is {count} move fewer than the {moves} of the challenge.",
      "That is {count} moves fewer than the {moves} of the challenge.",
      moves - yours,
      { moves },
    );
  }
  if (yours > moves) {
    return ngettext(
      "That is {count} move more than the {moves} of the challenge.",
      "That is {count} moves more than the {moves} of the challenge.",
      yours - moves,
      { moves },
    );
  }
  return _("That is level with the {moves} of the challenge.", { moves });
}

/**
 * @param {Game} game
 * @param {boolean} wasAtStake
 * @returns {Promise<Result | null>} null for a win in the archive
 */
async function dailyResult(game, wasAtStake) {
  const daily = `/daily/${game.variant}/${game.date}`;
  /** @type {[Daily, Leaderboard, Me]} */
  const [{ result, share }, board, { streak }] = await Promise.all([
    request("GET", daily),
    request("GET", `${daily}/leaderboard?limit=1`),
    request("GET", "/me"),
  ]);
  if (!result) {
    const text = _("Its day was over when the win arrived, so it counts as practice.");
    return wasAtStake ? { text } : null;
  }
  if (result.game !== game.id) {
    return { text: firstWinStands(result.moves), share, firstWin: result.game };
  }
  const unranked = result.late && _("It arrived too late to be ranked, but it counts.");
  const days = ngettext(
    "Your streak is {count} day.",
    "Your streak is {count} days.",
    streak.current,
  );
  return {
    text: sentences(rankInWords(board, game.assisted) || unranked, streak.current && days),
    share,
  };
}

/**
 * @param {Leaderboard} board
 * @param {boolean} isAssisted
 */
function rankInWords({ you, total, better_than: percent, tied_with }, isAssisted) {
  if (!you) {
    return "";
  }
  const facts = { rank: you.rank, total };
  const rank = isAssisted
    ? _("Rank {rank} of {total}, assisted.", facts)
    : _("Rank {rank} of {total}.", facts);
  const others = tied_with
    ? ngettext(
        "{count} other player has the same result.",
        "{count} other players have the same result.",
        tied_with,
      )
    : percent && _("That is better than {percent}% of other players.", { percent });
  return sentences(rank, others);
}

/** @param {number} moves */
function firstWinStands(moves) {
  return ngettext(
    "Your first win, in {count} move, stays your result.",
    "Your first win, in {count} moves, stays your result.",
    moves,
  );
}
