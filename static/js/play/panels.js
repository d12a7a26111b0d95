/** @import { Why } from "../game/types.js" */
/** @import { Position } from "../game/rules.js" */
/** @import { Table } from "../table/table.js" */
/** @import { PageData } from "./game_table.js" */
/** @import { Session } from "./session.js" */
import { isPair, isSameLine } from "../game/notation.js";
import { asClock } from "../game/wording.js";
import { ownGames, updateCopies } from "../offline/copies.js";
import { isUnstored, isWon } from "../offline/store.js";
import { showWhy } from "../table/why.js";
import { one, setAttribute, setText, shownText } from "../ui/dom.js";
import { _, ngettext } from "../ui/language.js";
import { offerSharing, shareOf, showReport } from "./report.js";
import { resultOf, waitingWin } from "./results.js";

const NOT_STORED = _(
  "This browser cannot store your win. Keep this page open until it has been sent.",
);

/** The panels that say a game is stuck, lost or won, and why it was lost. */
export class Panels {
  #stuck = one("#stuck-panel");
  #won = one("#won-panel");
  #note = one("#won-note");
  #table;
  #session;
  #data;
  #wasWon;
  #hasResult = false;
  /** @type {string[] | null} a line from which, a hint has said, no way is left */
  #lostLine = null;
  /** @type {{why: Why, leadUp: string[]} | null} */
  #loss = null;

  /**
   * @param {Table} table
   * @param {Session} session
   * @param {PageData} data
   */
  constructor(table, session, data) {
    this.#table = table;
    this.#session = session;
    this.#data = data;
    this.#wasWon = session.position.isWon;
  }

  draw() {
    const { status, line } = this.#session.position;
    setAttribute(one("#table"), "data-status", status);
    const isStuck = status === "stuck";
    // Once lost, always lost, until an undo goes back past that point.
    const lost = this.#lostLine;
    const isLost = lost !== null && isSameLine(lost, line.slice(0, lost.length));
    if (!isLost) {
      this.#lostLine = null;
    }
    if (isStuck || isLost) {
      setText(one("#stuck-title"), status === "stuck" ? _("No more pairs") : _("No way left"));
    }
    const hasWhy = this.#drawWhy();
    one('[data-action="last-pair"]').hidden = !line.some(isPair);
    this.#showStuck((isStuck || isLost) && !hasWhy);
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

  /**
   * @param {Why} why
   * @param {string[]} line that holds its step
   */
  explain(why, line) {
    this.#loss = { why, leadUp: line.slice(0, why.at) };
    this.draw();
    if (this.#loss) {
      this.#table.announce(shownText("#why-panel"));
    }
  }

  /** The loss that is being explained. */
  get why() {
    return this.#loss?.why;
  }

  get isOpen() {
    return !this.#stuck.hidden || !this.#won.hidden || this.#loss !== null;
  }

  /** Whether to ask before leaving it. */
  get hasGameToLose() {
    return this.#stuck.hidden && this.#won.hidden && this.#session.position.line.length > 0;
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

  /** It stays until the game goes another way than the one that lost. */
  #drawWhy() {
    const { line } = this.#session.position;
    if (this.#loss) {
      const { why, leadUp } = this.#loss;
      const isBefore = isSameLine(line, leadUp);
      const isAfter = isSameLine(line.slice(0, why.at + 1), [...leadUp, why.step]);
      const move = leadUp.filter((step) => step !== "recycle").length + 1;
      const title = isBefore
        ? _("Just before move {move}, which lost the game", { move })
        : _("Move {move} lost the game", { move });
      setText(one("#why-title"), title);
      setText(one("#why-text"), why.text);
      one("#why-actions").hidden = isBefore;
      this.#loss = isBefore || isAfter ? this.#loss : null;
      showWhy(this.#table, this.why);
    }
    one("#why-panel").hidden = !this.#loss;
    return Boolean(this.#loss);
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
      document.querySelector("[data-true-until]")?.remove();
      skipWonDaily();
      this.#won.focus({ preventScroll: true });
      this.#table.announce(
        ngettext(
          "You won in {count} move, {duration}.",
          "You won in {count} moves, {duration}.",
          position.moves,
          { duration: asClock(playedMs) },
        ),
      );
    }
    if (isSaved && !this.#hasResult) {
      this.#hasResult = true;
      this.#showHonours();
      const { challenge, ranked_until } = this.#data;
      const result = await resultOf(game, { challenge, wasAtStake: Boolean(ranked_until) });
      this.#setNote(result.words);
      // Home's copy shows the streak.
      updateCopies(["/"]);
      if (game.date) {
        const shared = await (result.firstWin ? shareOf(result.firstWin) : showReport(game));
        offerSharing(game, shared ?? result.share);
      }
    } else if (trouble && isUnstored(game.id)) {
      this.#setNote(NOT_STORED);
    } else if (trouble) {
      this.#setNote(waitingWin(this.#data.ranked_until));
    }
  }

  /** Only the server knows of help or of another try on another device, so this waits for it. */
  async #showHonours() {
    const { at_par, first_try } = this.#session.game;
    const earned = Object.entries({ par: at_par, "first-try": first_try });
    const honours = earned.filter(([, isEarned]) => isEarned).map(([name]) => name);
    one("#table").dataset.honours = honours.join(" ");
    for (const name of honours) {
      one(`[data-honour="${name}"]`).hidden = false;
    }
    if (honours.length > 0 && !this.#wasWon) {
      await Promise.allSettled(this.#won.getAnimations().map(({ finished }) => finished));
      this.#table.cheer(honours.length);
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

/** The page may be older than this device's win on the daily that it offers next. */
function skipWonDaily() {
  /** @type {HTMLElement | null} */
  const button = document.querySelector("#next-daily");
  const { variant } = JSON.parse(button?.dataset.start ?? "{}");
  const date = button?.dataset.date;
  const attempts = ownGames().filter(({ game }) => game.variant === variant && game.date === date);
  if (button && attempts.some(isWon)) {
    button.hidden = true;
    one("#next-practice").hidden = false;
  }
}
