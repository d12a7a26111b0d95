/** What a win came to, in words. Only the server can say whether it is ranked, late or practice. */

/** @import { Challenge, Daily, Game, Leaderboard, Me, Report } from "../game/types.js" */
import { timeAndWeekday } from "../game/wording.js";
import { asApiError, request } from "../net/api.js";
import { _, ngettext, sentences } from "../ui/language.js";

/**
 * @typedef {object} Result
 * @property {string} words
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
    return { words: challenge ? await challengeResult(game, challenge) : practiceResult(game) };
  } catch (error) {
    asApiError(error);
    return { words: _("Your win is saved.") };
  }
}

/**
 * It promises no mark, since the game may have gone on elsewhere.
 * @param {string | null} rankedUntil of a daily that can still give a result
 */
export function waitingWin(rankedUntil) {
  const waiting = _("Your win is kept on this device, and is waiting to be sent.");
  if (!rankedUntil) {
    return waiting;
  }
  const time = timeAndWeekday(new Date(rankedUntil));
  return sentences(waiting, _("It can be ranked only if it arrives by {time}.", { time }));
}

/**
 * How a win compares, and when there will be more to learn from it.
 * @param {Report} report
 * @param {Game} game
 */
export function comparison({ plain_wins, plain_moves, field_wins, field_moves }, game) {
  const plain = plain_moves
    ? ngettext(
        "Playing with no plan wins once in 100, in about {moves} moves.",
        "Playing with no plan wins {count} times in 100, in about {moves} moves.",
        plain_wins,
        { moves: plain_moves },
      )
    : _("Playing with no plan never wins this deal.");
  const field =
    field_wins === 1
      ? _("The one other winner took {moves}.", { moves: field_moves })
      : _("The other winners typically took {moves}.", { moves: field_moves });
  const opens = game.allowed.includes("review") ? null : game.sealed_until;
  const time = opens && timeAndWeekday(new Date(opens));
  return sentences(
    plain,
    field_wins && field,
    time && _("The full review opens at {time}.", { time }),
  );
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

/** @param {Game} game a win that was sent while the player was away from its table */
export async function sentWinNotice(game) {
  if (!game.date) {
    return ngettext(
      "Your win in {count} move has been sent.",
      "Your win in {count} moves has been sent.",
      game.moves,
    );
  }
  const sent = ngettext(
    "Your daily win in {count} move has been sent.",
    "Your daily win in {count} moves has been sent.",
    game.moves,
  );
  return sentences(sent, (await resultOf(game, { wasAtStake: true })).words);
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
    const words = _("Its day was over when the win arrived, so it counts as practice.");
    return wasAtStake ? { words } : null;
  }
  if (result.game !== game.id) {
    return { words: firstWinStands(result.moves), share, firstWin: result.game };
  }
  const unranked = result.late && _("It arrived too late to be ranked, but it counts.");
  const days = ngettext(
    "Your streak is {count} day.",
    "Your streak is {count} days.",
    streak.current,
  );
  return {
    words: sentences(rankInWords(board, game.assisted) || unranked, streak.current && days),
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
