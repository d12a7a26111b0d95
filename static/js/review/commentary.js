/** The review in words. */

/** @import { Position } from "../game/rules.js" */
/** @import { ReviewedLine } from "./line.js" */
import { playedInWords, stepInWords } from "../game/wording.js";
import { _, ngettext, Phrase, sentences } from "../ui/language.js";

const LATER_WINS = _("From now on, a win on this deal counts as “with help”.");

/**
 * Describes the next step, and how good it is.
 * @param {ReviewedLine} line
 * @param {Position} position
 */
export function commentOn(line, position) {
  const index = position.line.length;
  if (index === line.length) {
    return position.isWon ? wonIn(position.moves) : _("You stopped here.");
  }
  const { step, cost, better, why } = line.steps[index];
  if (why) {
    return new Phrase(why.text_parts);
  }
  if (line.isPlayback) {
    return _("Next: {step}", { step: stepInWords(position, step) });
  }
  if (line.isPar) {
    return _("Best: {step}", { step: stepInWords(position, step) });
  }
  const played = playedInWords(position, step);
  if (cost) {
    // Beside a better step, the legend says what was played.
    const price = ngettext("That cost {count} extra move.", "That cost {count} extra moves.", cost);
    return sentences(!better && played, price);
  }
  return sentences(
    played,
    cost === null ? _("The game was already lost.") : _("No move was better."),
  );
}

/** @param {ReviewedLine} line */
export function verdictOn(line) {
  const end = line.positionAt(line.length);
  if (line.isPar) {
    return line.isPlayback ? wonIn(end.moves) : _("Par {par}", { par: end.moves });
  }
  if (line.fatalIndex >= 0) {
    return _("Lost at move {move}", { move: line.positionAt(line.fatalIndex + 1).moves });
  }
  if (!end.isWon) {
    return _("Still winnable");
  }
  return line.movesLost ? wonIn(end.moves) : _("A perfect game");
}

/** @param {number} moves */
function wonIn(moves) {
  return ngettext("Won in {count} move", "Won in {count} moves", moves);
}

/** @param {ReviewedLine} line */
export function summaryOf(line) {
  if (line.isPar) {
    return line.isPlayback ? "" : sentences(_("No win is shorter."), LATER_WINS);
  }
  const moves = line.steps.filter(
    ({ step, cost, fatal }) => step !== "recycle" && (cost !== null || fatal),
  );
  const best = moves.filter(({ cost }) => cost === 0).length;
  const caveat = line.movesLost > 0 && _("The review knows every card, even the face-down ones.");
  return sentences(
    _("Perfect moves: {best} of {moves}.", { best, moves: moves.length }),
    caveat,
    !line.isSealed && LATER_WINS,
  );
}
