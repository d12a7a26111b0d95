/** What a win came to, in words. Only the server can say whether it is ranked, late or practice. */

/** @import { Challenge, Daily, Game, Leaderboard, Me, Report } from "../game/types.js" */
import { counted, timeAndWeekday } from "../game/wording.js";
import { asApiError, request } from "../net/api.js";

/**
 * @typedef {object} Result
 * @property {string} words
 * @property {string | null} [share] the player's result on that daily, for sharing
 */

/**
 * @param {Game} game a win that the server has
 * @param {string | null} challenge the code of the challenge that it counts for
 * @returns {Promise<Result>}
 */
export async function resultOf(game, challenge) {
  try {
    if (game.mode === "daily") {
      return await dailyResult(game);
    }
    return { words: challenge ? await challengeResult(game, challenge) : practiceResult(game) };
  } catch (error) {
    asApiError(error);
    return { words: "Your win is saved." };
  }
}

/**
 * It promises no mark, since the game may have gone on elsewhere.
 * @param {string | null} rankedUntil of a daily that can still give a result
 */
export function waitingWin(rankedUntil) {
  const waiting = "Your win is kept on this device, and is waiting to be sent.";
  if (!rankedUntil) {
    return waiting;
  }
  const deadline = timeAndWeekday(new Date(rankedUntil));
  return `${waiting} It can be ranked only if it arrives by ${deadline}.`;
}

/**
 * How a win compares, and when there will be more to learn from it.
 * @param {Report} report
 * @param {Game} game
 */
export function comparison({ plain_wins, plain_moves, field_wins, field_moves }, game) {
  const plain = plain_moves
    ? `Playing with no plan wins ${plain_wins} times in 100, in about ${plain_moves} moves.`
    : "Playing with no plan never wins this deal.";
  const field =
    field_wins === 1
      ? `The one other winner took ${field_moves}.`
      : `The other winners typically took ${field_moves}.`;
  const opens = game.allowed.includes("review") ? null : game.sealed_until;
  const review = opens && `The full review opens at ${timeAndWeekday(new Date(opens))}.`;
  return [plain, field_wins && field, review].filter(Boolean).join(" ");
}

/** @param {Game} win */
function practiceResult({ moves, par, assisted }) {
  const over = `That is ${moves - Number(par)} over par. Par is the fewest moves that can win this deal.`;
  const againstPar = moves === par ? "That is par: no win has fewer moves." : over;
  const help = assisted ? "You had a little help." : "All your own work.";
  return par === null ? help : `${againstPar} ${help}`;
}

/** @param {Game} game a win that was sent while the player was away from its table */
export async function sentWinNotice(game) {
  const kind = game.mode === "daily" ? "daily win" : "win";
  const sent = `Your ${kind} in ${counted(game.moves, "move")} has been sent.`;
  return game.mode === "daily" ? `${sent} ${(await resultOf(game, null)).words}` : sent;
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
  const gap = counted(Math.abs(game.moves - Number(sender.moves)), "move");
  const words =
    game.moves === sender.moves
      ? `That is level with the ${sender.moves} of the challenge.`
      : game.moves < Number(sender.moves)
        ? `That is ${gap} fewer than the ${sender.moves} of the challenge.`
        : `That is ${gap} more than the ${sender.moves} of the challenge.`;
  return game.assisted ? `${words} It is marked as assisted.` : words;
}

/** @param {Game} game */
async function dailyResult(game) {
  const daily = `/daily/${game.variant}/${game.date}`;
  /** @type {[Daily, Leaderboard, Me]} */
  const [{ result, share }, { you, total, better_than, tied_with }, { streak }] = await Promise.all(
    [request("GET", daily), request("GET", `${daily}/leaderboard?limit=1`), request("GET", "/me")],
  );
  if (!result) {
    return { words: "Its day was over when the win arrived, so it counts as practice." };
  }
  if (result.game !== game.id) {
    return { words: firstWinStands(result.moves), share };
  }
  const ahead = better_than ? `, better than ${better_than}% of other players` : "";
  const beaten = tied_with ? `, shared with ${counted(tied_with, "other player")}` : ahead;
  const unranked = result.late ? "It arrived too late to be ranked, but it counts." : "";
  const place = you
    ? `Rank ${you.rank} of ${total}${game.assisted ? ", assisted" : ""}${beaten}.`
    : unranked;
  const streakWords = `Your streak is ${counted(streak.current, "day")}.`;
  return { words: `${place} ${streakWords}`.trim(), share };
}

/** @param {number} moves */
function firstWinStands(moves) {
  return `Your first win, in ${counted(moves, "move")}, stays your result.`;
}
