/** @import { Position } from "../game/rules.js" */
/** @import { Table } from "../table/table.js" */
/** @import { Session } from "./session.js" */
import { isSameLine } from "../game/notation.js";
import { asClock, counted } from "../game/wording.js";
import { updateCopies } from "../offline/copies.js";
import { isUnstored } from "../offline/store.js";
import { one, setAttribute, setText } from "../ui/dom.js";
import { share } from "../ui/share.js";
import { resultOf, waitingWin } from "./results.js";

const NOT_STORED =
  "This browser cannot store your win. Keep this page open until it has been sent.";

/** The panels that say a game is stuck, lost or won. */
export class Panels {
  #stuck = one("#stuck-panel");
  #won = one("#won-panel");
  #note = one("#won-note");
  #table;
  #session;
  #challenge;
  #wasDismissed = false;
  #hasResult = false;
  /** @type {string[] | null} a line from which, a hint has said, no way is left */
  #lostLine = null;

  /**
   * @param {Table} table
   * @param {Session} session
   * @param {string | null} challenge the code of the one that this game counts for
   */
  constructor(table, session, challenge) {
    this.#table = table;
    this.#session = session;
    this.#challenge = challenge;
  }

  draw() {
    const { status, line } = this.#session.position;
    setAttribute(one("#table"), "data-status", status);
    this.#wasDismissed &&= status === "stuck";
    const isStuck = status === "stuck" && !this.#wasDismissed;
    const isLost = this.#lostLine !== null && isSameLine(this.#lostLine, line);
    if (!isLost) {
      this.#lostLine = null;
    }
    if (isStuck || isLost) {
      setText(one("#stuck-title"), status === "stuck" ? "No more pairs" : "No way left");
    }
    this.#showStuck(isStuck || isLost);
    if (status === "won") {
      this.#showWon();
    } else {
      this.#won.hidden = true;
    }
  }

  /** @param {Position} position */
  showLost({ line }) {
    this.#lostLine = line;
    this.draw();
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

  /**
   * Says something where the player is looking: the win panel hides the message line.
   * @param {string} words
   */
  say(words) {
    if (this.#won.hidden) {
      this.#table.say(words);
    } else {
      setText(one("#won-notice"), words);
    }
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
      this.#table.focus();
    }
  }

  async #showWon() {
    const { game, position, playedMs, isSaved, trouble } = this.#session;
    if (this.#won.hidden) {
      this.#won.hidden = false;
      this.#won.focus({ preventScroll: true });
      this.#table.announce(`You won in ${counted(position.moves, "move")}, ${asClock(playedMs)}.`);
    }
    if (isSaved && !this.#hasResult) {
      this.#hasResult = true;
      const result = await resultOf(game, this.#challenge);
      this.#setNote(result.words);
      offerSharing(result.share, `/leaderboard/${game.variant}/${game.date}`);
      // Home's copy shows the streak.
      updateCopies(["/"]);
    } else if (trouble && isUnstored(game.id)) {
      this.#setNote(NOT_STORED);
    } else if (trouble) {
      this.#setNote(waitingWin(game));
    }
  }

  /** @param {string} words */
  #setNote(words) {
    if (this.#note.textContent !== words) {
      this.#note.textContent = words;
      this.#table.announce(words);
    }
  }
}

/**
 * @param {string | null | undefined} words
 * @param {string} path
 */
function offerSharing(words, path) {
  if (words) {
    const button = one("#share");
    button.removeAttribute("aria-disabled");
    button.addEventListener("click", async () => {
      button.textContent = (await share(words, path)) || button.textContent;
    });
  }
}
