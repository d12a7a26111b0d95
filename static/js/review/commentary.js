/** The review in words. */

/** @import { Position } from "../game/rules.js" */
/** @import { ReviewedLine } from "./line.js" */
import { stepInWords } from "../game/wording.js";
import { _, ngettext, Phrase, sentences } from "../ui/language.js";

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
 * @param {ReviewedLine} line
 * @param {Position} position
 */
export function commentOn(line, position) {
  const index = position.line.length;
  if (index === line.length) {
    return endOf(line, position);
  }
  const { step, cost, why } = line.steps[index];
  const move = moveInWords(position, step);
  if (why) {
    return new Phrase(why.text_parts);
  }
  if (cost) {
    return ngettext(
      "This step cost you {count} extra move.",
      "This step cost you {count} extra moves.",
      cost,
    );
  }
  if (line.isPar) {
    return move;
  }
  return sentences(move, cost === null ? _("The game was already lost.") : _("Best."));
}

/**
 * @param {ReviewedLine} line
 * @param {Position} position
 */
function endOf(line, position) {
  if (position.isWon) {
    return line.movesLost
      ? ngettext("Won in {count} move.", "Won in {count} moves.", position.moves)
      : ngettext(
          "Won in {count} move, which is par.",
          "Won in {count} moves, which is par.",
          position.moves,
        );
  }
  return line.fatalIndex < 0
    ? _("You stopped here. The deal can still be won.")
    : _("You stopped here, with no way left to win.");
}

/** @param {ReviewedLine} line */
export function verdictOn(line) {
  const end = line.positionAt(line.length);
  if (line.isPar) {
    return ngettext("Par is {count} move", "Par is {count} moves", end.moves);
  }
  if (line.fatalIndex >= 0) {
    return _("Lost at move {move}", { move: line.positionAt(line.fatalIndex + 1).moves });
  }
  if (!end.isWon) {
    return _("Still winnable");
  }
  return line.movesLost ? _("{over} over par", { over: line.movesLost }) : _("A perfect game");
}

/** @param {ReviewedLine} line */
export function summaryOf(line) {
  if (line.isPar) {
    return sentences(
      _("The solver has proven that no line wins this deal in fewer moves."),
      LATER_WINS,
    );
  }
  const moves = line.steps.filter(
    ({ step, cost, fatal }) => step !== "recycle" && (cost !== null || fatal),
  );
  const best = moves.filter(({ cost }) => cost === 0).length;
  const caveat = line.mistakes.length > 0 && _("The solver sees the face-down cards; you did not.");
  return sentences(
    _("Best moves: {best} of {moves}.", { best, moves: moves.length }),
    !line.isReport && LATER_WINS,
    caveat,
  );
}
