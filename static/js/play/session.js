/** @import { Deal, Position } from "../game/rules.js" */
/** @import { Change, Game } from "../game/types.js" */
/** @import { Kept } from "../offline/store.js" */
import { isSameLine } from "../game/notation.js";
import { replay } from "../game/rules.js";
import { asApiError, page, request } from "../net/api.js";
import { isCopy } from "../offline/copies.js";
import { deliver, hear, outbox, sendNow, sendSoon } from "../offline/outbox.js";
import { addNotice, isUnstored, keep, keptGame, lineOf, playedMsOf } from "../offline/store.js";
import { afterNextPaint } from "../ui/frames.js";
import { _ } from "../ui/language.js";

const LONGEST_GAP_MS = 60_000;
const NOT_LEGAL = _("Some moves that were kept on this device did not fit the deal, and are lost.");

/** One game on this device: its kept changes, the position that they lead to, and its clock. */
export class Session {
  #deal;
  /** @type {Kept} */
  #kept;
  #position;
  /** @type {number | null} when the table came into view or was last played on; null out of view */
  #since = document.hidden ? null : performance.now();

  /**
   * @param {Deal} deal
   * @param {Game} game as the page was drawn, perhaps before a batch arrived, or long ago
   */
  constructor(deal, game) {
    const stored = keptGame(game.id);
    const lead = (stored?.game.version ?? -1) - game.version;
    const isAhead = stored && (stored.changes.length > 0 || lead > 0 || (isCopy && lead === 0));
    this.#deal = deal;
    this.#kept = {
      ...stored,
      owner: String(page.meantFor),
      game: isAhead ? { ...game, ...stored.game } : game,
      changes: stored?.changes ?? [],
      usedAt: Date.now(),
      forkedTo: undefined,
    };
    this.#position = replay(deal, lineOf(this.#kept));
    if (!isSameLine(this.#position.line, lineOf(this.#kept))) {
      this.#dropIllegalChanges(game);
    }
    keep(this.#kept);
    outbox.atTable = game.id;
    document.addEventListener("visibilitychange", () => this.#setInView(!document.hidden));
    addEventListener("pagehide", () => this.#setInView(false));
  }

  /** The server's last word. */
  get game() {
    return this.#kept.game;
  }

  /** @returns {Position} */
  get position() {
    return this.#position;
  }

  get isSaved() {
    return this.#kept.changes.length === 0;
  }

  /** Why the changes have not reached the server, if a try has failed. */
  get trouble() {
    return this.isSaved ? undefined : outbox.troubles.get(this.game.id);
  }

  get playedMs() {
    return playedMsOf(this.#kept) + (this.#position.isWon ? 0 : this.#gapMs());
  }

  /** Reads the store again, which the outbox or another tab may have changed. */
  reread() {
    const stored = keptGame(this.game.id);
    this.#kept = (stored?.forkedTo && keptGame(stored.forkedTo)) || stored || this.#kept;
    const line = lineOf(this.#kept);
    if (!isSameLine(line, this.#position.line)) {
      this.#position = replay(this.#deal, line);
    }
  }

  /** @param {string[]} steps */
  play(steps) {
    const after = steps.reduce((position, step) => position.after(step), this.#position);
    this.#add(
      steps.map((step) => ({ step })),
      after,
    );
  }

  /** @param {number} length */
  undoTo(length) {
    this.#add([{ undo_to: length }], replay(this.#deal, this.#position.line.slice(0, length)));
  }

  /** Help changes the game but not its version, so no answer brings this news. */
  markAssisted() {
    this.reread();
    this.#kept = { ...this.#kept, game: { ...this.game, assisted: true, first_try: false } };
    keep(this.#kept);
  }

  deliver() {
    return deliver(this.game.id);
  }

  /** Catches up with play elsewhere. A failure is left for the next change to report. */
  async refresh() {
    if (!(await this.deliver())) {
      await request("GET", `/games/${this.game.id}`).then(hear, asApiError);
    }
  }

  /**
   * The changes are stored before the cards move.
   * @param {Change[]} added
   * @param {Position} position
   */
  #add(added, position) {
    const before = this.#position;
    this.reread();
    // Another tab has just played, and the tap was meant for what this one still showed.
    if (this.#position !== before) {
      return;
    }
    const { changes, changedAt } = this.#kept;
    const ms = Math.round(this.#gapMs());
    this.#since &&= performance.now();
    this.#position = position;
    this.#kept = {
      ...this.#kept,
      changes: [...changes, ...added.map((change, index) => ({ ...change, ms: index ? 0 : ms }))],
      changedAt: changes.length > 0 ? changedAt : Date.now(),
      usedAt: Date.now(),
      idleMs: 0,
      isWon: position.isWon,
    };
    keep(this.#kept);
    const isWatched = ["race", "puzzle"].includes(this.game.mode);
    const isUrgent = position.isWon || isWatched || isUnstored(this.game.id);
    if (isUrgent || this.trouble?.isSignedOut) {
      afterNextPaint().then(sendNow);
    } else {
      sendSoon();
    }
  }

  /** The time at the table since the last change. The clock starts with the first. */
  #gapMs() {
    const { game, changes, idleMs = 0 } = this.#kept;
    const inView = this.#since === null ? 0 : performance.now() - this.#since;
    return game.version + changes.length > 0 ? Math.min(idleMs + inView, LONGEST_GAP_MS) : 0;
  }

  /** @param {boolean} isInView */
  #setInView(isInView) {
    const stored = keptGame(this.game.id);
    if (!isInView && stored) {
      this.#kept = { ...stored, idleMs: this.#gapMs() };
      keep(this.#kept);
    }
    this.#since = isInView ? performance.now() : null;
  }

  /** @param {Game} game as the page was drawn */
  #dropIllegalChanges(game) {
    const kept = this.#kept;
    const isLegal = (/** @type {number} */ count) =>
      isSameLine(replay(this.#deal, lineOf(kept, count)).line, lineOf(kept, count));
    const changes = kept.changes.slice(
      0,
      kept.changes.findIndex((_, index) => !isLegal(index + 1)),
    );
    this.#kept = isLegal(0) ? { ...kept, changes, isWon: false } : { ...kept, game, changes: [] };
    this.#position = replay(this.#deal, lineOf(this.#kept));
    addNotice({ game: game.id, text: NOT_LEGAL });
  }
}
