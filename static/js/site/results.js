/** The result of a win, in words. Only the server can say whether it is ranked, late or neither. */

/** @import { Challenge, Daily, Game, Leaderboard, Me } from "../game/types.js" */
import { asApiError, request } from "../net/api.js";
import { _, ngettext, sentences } from "../ui/language.js";

/**
 * @typedef {object} Result
 * @property {string} text
 * @property {number} [streak] in days, after a daily result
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
    return { text: challenge ? await challengeResult(game, challenge) : "" };
  } catch (error) {
    asApiError(error);
    return { text: _("Your win is saved.") };
  }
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
  return againstChallenge(game.moves, Number(sender.moves));
}

/**
 * @param {number} yours
 * @param {number} moves to beat
 */
function againstChallenge(yours, moves) {
  if (yours < moves) {
    return ngettext(
      "You beat the challenge by {count} move.",
      "You beat the challenge by {count} moves.",
      moves - yours,
    );
  }
  return yours === moves
    ? _("You matched the challenge.")
    : ngettext("The challenge was {count} move.", "The challenge was {count} moves.", moves);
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
    const text = _("It arrived too late for the leaderboard or the streak.");
    return wasAtStake ? { text } : null;
  }
  if (result.game !== game.id) {
    return {
      text: firstWinStands(result.moves),
      share,
      streak: streak.current,
      firstWin: result.game,
    };
  }
  const unranked = result.late && _("Too late for a rank, but it counts.");
  const days = ngettext("Streak: {count} day.", "Streak: {count} days.", streak.current);
  return {
    text: sentences(rankInWords(board, game.assisted) || unranked, streak.current && days),
    streak: streak.current,
    share,
  };
}

/**
 * @param {Leaderboard} board
 * @param {boolean} isAssisted
 */
function rankInWords({ you, total }, isAssisted) {
  if (!you) {
    return "";
  }
  const facts = { rank: you.rank, total };
  return isAssisted
    ? _("Rank {rank} of {total}, with help.", facts)
    : _("Rank {rank} of {total}.", facts);
}

/** @param {number} moves */
function firstWinStands(moves) {
  return ngettext(
    "Your first win, in {count} move, stays your result.",
    "Your first win, in {count} moves, stays your result.",
    moves,
  );
}
