/** @import { Daily, Game, Leaderboard, Me } from "../game/types.js" */
/** @import { Scene } from "../game/scene.js" */
/** @import { FocusRing } from "../board/focus.js" */
/** @import { Voice } from "./voice.js" */
import { isSameLine } from "../game/notation.js";
import { asClock, counted } from "../game/wording.js";
import { asApiError, request } from "../net/api.js";
import { one, setAttribute } from "../ui/dom.js";
import { share } from "../ui/share.js";

/** The panels that say a game is stuck, lost or won. */
export class Panels {
  #stuck = one("#stuck-panel");
  #won = one("#won-panel");
  #voice;
  #focus;
  #movesToBeat;
  #wasDismissed = false;
  /** @type {string[] | null} a line from which, a hint has said, no way is left */
  #lostLine = null;

  /**
   * @param {Voice} voice
   * @param {FocusRing} focus
   * @param {number | null} movesToBeat of a challenge
   */
  constructor(voice, focus, movesToBeat) {
    this.#movesToBeat = movesToBeat;
    this.#voice = voice;
    this.#focus = focus;
  }

  /** @param {Scene} scene */
  show(scene) {
    setAttribute(one("#table"), "data-status", scene.status);
    this.#wasDismissed &&= scene.game.status === "stuck";
    const isStuck = scene.status === "stuck" && !this.#wasDismissed;
    const isLost = this.#lostLine !== null && isSameLine(this.#lostLine, scene.line);
    if (!isLost) {
      this.#lostLine = null;
    }
    if (isStuck || isLost) {
      one("#stuck-title").textContent = scene.status === "stuck" ? "No more pairs" : "No way left";
    }
    this.#showStuck(isStuck || isLost);
    if (scene.status === "won" && this.#won.hidden) {
      this.#showWon(scene.game);
    }
  }

  /** @param {Scene} scene */
  showLost(scene) {
    this.#lostLine = scene.line;
    this.show(scene);
  }

  get isOpen() {
    return !this.#stuck.hidden || !this.#won.hidden;
  }

  /** Lets a stuck player look at the cards. */
  dismiss() {
    this.#wasDismissed ||= !this.#stuck.hidden;
    this.#lostLine = null;
    this.#showStuck(false);
  }

  /** @param {boolean} isShown */
  #showStuck(isShown) {
    if (isShown === !this.#stuck.hidden) {
      return;
    }
    const hadFocus = this.#stuck.contains(document.activeElement);
    this.#stuck.hidden = !isShown;
    if (isShown) {
      this.#stuck.focus({ preventScroll: true });
    } else if (hadFocus) {
      this.#focus.enter();
    }
  }

  /** @param {Game} game */
  async #showWon(game) {
    this.#won.hidden = false;
    this.#won.focus({ preventScroll: true });
    this.#voice.announce(`You won in ${counted(game.moves, "move")}, ${asClock(game.played_ms)}.`);
    const note = one("#won-note");
    note.textContent = this.#movesToBeat
      ? challengeNote(game, this.#movesToBeat)
      : practiceNote(game);
    if (game.mode === "daily") {
      note.textContent = await dailyNote(game);
    }
    this.#voice.announce(note.textContent);
  }
}

/**
 * @param {Game} game
 * @param {number} movesToBeat
 */
function challengeNote({ moves }, movesToBeat) {
  const gap = `${counted(Math.abs(moves - movesToBeat), "move")} ${moves < movesToBeat ? "fewer" : "more"} than`;
  return `${moves === movesToBeat ? "Level with" : gap} the ${movesToBeat} of the challenge.`;
}

/** @param {Game} game */
function practiceNote(game) {
  const help = game.assisted ? "Won with a little help." : "All your own work.";
  if (game.par === null) {
    return help;
  }
  const over = game.moves - game.par;
  return `${over === 0 ? "That is par: nobody can do better." : `${over} over par.`} ${help}`;
}

/** @param {Game} game */
async function dailyNote(game) {
  const daily = `/daily/${game.variant}/${game.date}`;
  try {
    /** @type {[Daily, Leaderboard, Me]} */
    const [{ result, share: words }, { you, total, better_than }, { streak }] = await Promise.all([
      request("GET", daily),
      request("GET", `${daily}/leaderboard?limit=1`),
      request("GET", "/me"),
    ]);
    if (!result) {
      return "This day is over, so the win counts as practice.";
    }
    offerSharing(words ?? "", `/leaderboard/${game.variant}/${game.date}`);
    if (result.game !== game.id) {
      return `Your first win, in ${counted(result.moves, "move")}, stays your result.`;
    }
    const beaten = better_than ? `, better than ${better_than}% of other players` : "";
    const unranked = result.late ? "Too late to be ranked, but it counts." : "";
    const place = you
      ? `Rank ${you.rank} of ${total}${game.assisted ? ", assisted" : ""}${beaten}.`
      : unranked;
    return `${place} Your streak is ${counted(streak.current, "day")}.`;
  } catch (error) {
    asApiError(error);
    return "Your win is saved.";
  }
}

/**
 * @param {string} words
 * @param {string} path
 */
function offerSharing(words, path) {
  const button = one("#share");
  button.removeAttribute("aria-disabled");
  button.addEventListener("click", async () => {
    button.textContent = (await share(words, path)) || button.textContent;
  });
}
