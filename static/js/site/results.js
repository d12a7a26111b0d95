/** The result of a win, in words. Only the server can say whether it is ranked, late or neither. */

/** @import { Challenge, Daily, Game, Leaderboard, Me } from "../game/types.js" */
import { asApiError, request } from "../net/api.js";
import { _, locale, ngettext, sentences } from "../ui/language.js";

/**
 * @typedef {object} Result
 * @property {string} text
 * @property {number} [streak] in days, after a daily result
 * @property {string | null} [share] the player's result on that daily, for sharing
 * @property {string | null} [firstWin] the id of an earlier win that remains the result
 * @property {string} [trophy] in words, if this win completed a month
 * @property {boolean} [asksName] whether it put a guest on the leaderboard under a generated name
 */

/**
 * @param {Game} game a win that the server has
 * @param {object} stakes
 * @param {string | null} [stakes.challenge] the code of the challenge that it counts for
 * @param {boolean} stakes.couldCount whether it began as a daily that could count for the streak
 * @returns {Promise<Result>}
 */
export async function resultOf(game, { challenge, couldCount }) {
  try {
    /** @type {Daily | null} */
    const daily = game.date ? await request("GET", `/daily/${game.variant}/${game.date}`) : null;
    const result = (daily && (await dailyResult(game, daily, couldCount))) ?? {
      text: challenge ? await challengeResult(game, challenge) : "",
    };
    return daily?.trophy_game === game.id ? { ...result, trophy: trophyOf(daily.date) } : result;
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
 * @param {Daily} daily
 * @param {boolean} couldCount
 * @returns {Promise<Result | null>} null for a win in the archive
 */
async function dailyResult(game, { result, share }, couldCount) {
  if (!result) {
    const text = _("It arrived too late for the leaderboard or the streak.");
    return couldCount ? { text } : null;
  }
  /** @type {[Leaderboard, Me]} */
  const [board, { streak, chose_name, anonymous, settings }] = await Promise.all([
    request("GET", `/daily/${game.variant}/${game.date}/leaderboard?limit=1`),
    request("GET", "/me"),
  ]);
  if (result.game !== game.id) {
    return {
      text: firstWinStands(result.moves),
      share,
      streak: streak.current,
      firstWin: result.game,
    };
  }
  const unranked = result.void
    ? _("This site has made this result void. It still counts for your streak.")
    : result.late && _("Too late for a rank, but it counts.");
  const days = ngettext("Streak: {count} day.", "Streak: {count} days.", streak.current);
  return {
    text: sentences(rankInWords(board, game.assisted) || unranked, streak.current && days),
    streak: streak.current,
    share,
    asksName: Boolean(board.you) && !(chose_name || anonymous) && settings.name_prompt,
  };
}

/** @param {string} date of the month */
function trophyOf(date) {
  const form = /** @type {const} */ ({ month: "long", year: "numeric", timeZone: "UTC" });
  return _("Trophy won: {month}", { month: new Date(date).toLocaleDateString(locale, form) });
}

/**
 * @param {Leaderboard} board
 * @param {boolean} isAssisted
 */
function rankInWords({ you, total }, isAssisted) {
  if (!you) {
    return "";
  }
  const params = { rank: you.rank, total };
  return isAssisted
    ? _("Rank {rank} of {total}, with help.", params)
    : _("Rank {rank} of {total}.", params);
}

/** @param {number} moves */
function firstWinStands(moves) {
  return ngettext(
    "Your first win, in {count} move, stays your result.",
    "Your first win, in {count} moves, stays your result.",
    moves,
  );
}
