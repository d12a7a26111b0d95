/** What a win would count for: a daily's rank, the streak, or a challenge. */

/** @import { PlayableGame } from "../offline/store.js" */
import { kindInWords } from "../game/wording.js";
import { msUntil, profile } from "../offline/profile.js";
import { isSameDeal, isWon, playableGames } from "../offline/store.js";
import { _, ngettext } from "../ui/language.js";

const DAILY_HELP = _(
  "A win with help earns only one star and ranks lower. It still counts for your streak.",
);
const CHALLENGE_HELP = _("Your win will be marked “with help”.");

export class Stakes {
  #game;
  #challenge;
  /** @type {string | null} */
  #countsUntil;

  /** @param {PlayableGame} stored */
  constructor(stored) {
    const { game, details } = stored;
    // The server may not know yet that another attempt has won this daily.
    const isEarlierWin = (/** @type {PlayableGame} */ other) =>
      other.game.id !== game.id && isSameDeal(other, stored) && isWon(other);
    this.#game = game;
    this.#challenge = details.challenge?.is_open ? details.challenge : null;
    this.#countsUntil =
      game.date && !playableGames().some(isEarlierWin) ? details.counts_until : null;
    /** Whether a win could give a daily result when the table was opened. */
    this.couldCount = this.countsForStreak;
  }

  get countsForStreak() {
    return this.#countsUntil !== null && msUntil(this.#countsUntil) > 0;
  }

  get isRanked() {
    return this.countsForStreak && msUntil(String(this.#game.sealed_until)) > 0;
  }

  /** The warning to confirm before the first help, or null if help affects no result. */
  get costOfHelp() {
    if (this.countsForStreak) {
      return DAILY_HELP;
    }
    return this.#challenge && CHALLENGE_HELP;
  }

  /** As `costOfHelp`, but an ordinary game warns too, unless the player has had help lately. */
  get costOfHint() {
    const isWarned = this.#game.typed || playableGames().some(({ game }) => game.assisted);
    return this.costOfHelp ?? (isWarned ? null : _("A win with help earns one star."));
  }

  /**
   * The kind of game, and what is at stake if anything is.
   * @param {boolean} isWon
   * @param {boolean} isAssisted
   */
  caption(isWon, isAssisted) {
    const day = kindInWords(this.#game, profile.today);
    const isUnranked = this.#game.date && !this.countsForStreak && !isWon;
    return [isUnranked ? _("{day}, unranked", { day }) : day, this.#goal(isWon, isAssisted)];
  }

  /**
   * @param {boolean} isWon
   * @param {boolean} isAssisted
   */
  #goal(isWon, isAssisted) {
    if (this.#challenge) {
      return ngettext("To beat: {count} move", "To beat: {count} moves", this.#challenge.moves);
    }
    if (this.#game.start_steps > 0 && (isWon || !this.countsForStreak)) {
      return _("Begun mid-way");
    }
    if (isWon || this.#game.typed) {
      return "";
    }
    if (this.countsForStreak && !this.isRanked) {
      return _("For your streak only");
    }
    if (isAssisted) {
      return _("With help: one star");
    }
    return this.isRanked ? _("Only your first win counts") : "";
  }
}
