/** The review in words. */

/** @import { Position } from "../game/rules.js" */
/** @import { Tour } from "./tour.js" */
import { stepInWords } from "../game/wording.js";
import { _, ngettext, sentences } from "../ui/language.js";

const LATER_WINS = _("Your earlier results stand, and later wins on this deal count as assisted.");

/**
 * @param {Position} position the position before a step
 * @param {string} step
 */
export function moveInWords(position, step) {
  return step === "recycle"
    ? _("Recycle the waste.")
    : _("Move {move}: {step}", { move: position.moves + 1, step: stepInWords(position, step) });
}

/**
 * What is about to be played, and how good it is.
 * @param {Tour} tour
 * @param {Position} position
 */
export function commentOn(tour, position) {
  const index = position.line.length;
  if (index === tour.length) {
    return endOf(tour, position);
  }
  const { step, cost, why } = tour.steps[index];
  const move = moveInWords(position, step);
  if (why) {
    return why.text;
  }
  if (cost) {
    return ngettext(
      "This step cost you {count} extra move.",
      "This step cost you {count} extra moves.",
      cost,
    );
  }
  if (tour.isPar) {
    return move;
  }
  return sentences(move, cost === null ? _("The game was already lost.") : _("Best."));
}

/**
 * @param {Tour} tour
 * @param {Position} position
 */
function endOf(tour, position) {
  if (position.isWon) {
    return tour.movesLost
      ? ngettext("Won in {count} move.", "Won in {count} moves.", position.moves)
      : ngettext(
          "Won in {count} move, which is par.",
          "Won in {count} moves, which is par.",
          position.moves,
        );
  }
  return tour.fatalIndex < 0
    ? _("You stopped here. The deal can still be won.")
    : _("You stopped here, with no way left to win.");
}

/** @param {Tour} tour */
export function verdictOn(tour) {
  const end = tour.positionAt(tour.length);
  if (tour.isPar) {
    return ngettext("Par is {count} move", "Par is {count} moves", end.moves);
  }
  if (tour.fatalIndex >= 0) {
    return _("Lost at move {move}", { move: tour.positionAt(tour.fatalIndex + 1).moves });
  }
  if (!end.isWon) {
    return _("Still winnable");
  }
  return tour.movesLost ? _("{over} over par", { over: tour.movesLost }) : _("A perfect game");
}

/** @param {Tour} tour */
export function summaryOf(tour) {
  if (tour.isPar) {
    return sentences(
      _("The solver has proven that no line wins this deal in fewer moves."),
      LATER_WINS,
    );
  }
  const moves = tour.steps.filter(
    ({ step, cost, fatal }) => step !== "recycle" && (cost !== null || fatal),
  );
  const best = moves.filter(({ cost }) => cost === 0).length;
  const caveat = tour.slips.length > 0 && _("The solver sees the face-down cards; you did not.");
  return sentences(
    _("Best moves: {best} of {moves}.", { best, moves: moves.length }),
    !tour.isReport && LATER_WINS,
    caveat,
  );
}
