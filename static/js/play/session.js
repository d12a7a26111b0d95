/** @import { Deal, Position } from "../game/rules.js" */
/** @import { Change, StoredLoss } from "../game/types.js" */
/** @import { PlayableGame } from "../offline/store.js" */
import { isSameLine } from "../game/notation.js";
import { replay } from "../game/rules.js";
import { asApiError, request } from "../net/api.js";
import { refillHand } from "../offline/hand.js";
import { applyServerGame, deliver, sendErrors, sendNow, sendSoon } from "../offline/outbox.js";
import { profile, updateProfile } from "../offline/profile.js";
import {
  addNotice,
  isOnlyInMemory,
  isUnsent,
  isWon,
  lineOf,
  loadGame,
  newAttempt,
  playedMsOf,
  saveGame,
  versionOf,
} from "../offline/store.js";
import { afterNextPaint } from "../ui/frames.js";
import { _ } from "../ui/language.js";

const LONGEST_GAP_MS = 60_000;
const NOT_LEGAL = _("Some saved moves did not fit this deal, and are lost.");

/** A stored game while it is being played: its position, its changes and its clock. */
export class Session {
  #deal;
  /** @type {PlayableGame} */
  #stored;
  #position;
  #hasChanged = false;
  /** @type {number | null} when the page was last shown or played on; null while hidden */
  #gapStart = document.hidden ? null : performance.now();

  /**
   * @param {string} id of a stored game that has its details
   * @param {Pick<Deal, "variant">} rules
   * @param {AbortSignal} [signal] ends the session
   */
  constructor(id, rules, signal) {
    const stored = /** @type {PlayableGame} */ (loadGame(id));
    this.#deal = { ...rules, cards: stored.details.cards, passes: stored.game.passes };
    this.#stored = { ...stored, usedAt: Date.now(), forkedTo: undefined };
    this.#position = replay(this.#deal, lineOf(stored));
    if (!isSameLine(this.#position.line, lineOf(stored))) {
      this.#dropIllegalChanges();
    }
    saveGame(this.#stored);
    const onVisibilityChange = () => this.#setInView(!document.hidden);
    document.addEventListener("visibilitychange", onVisibilityChange, { signal });
    addEventListener("pagehide", () => this.#setInView(false), { signal });
    signal?.addEventListener("abort", () => this.#setInView(false));
  }

  get stored() {
    return this.#stored;
  }

  /** The server's last version. */
  get game() {
    return this.#stored.game;
  }

  /** @returns {Position} */
  get position() {
    return this.#position;
  }

  get isSaved() {
    return !isUnsent(this.#stored);
  }

  /** Why the changes have not reached the server, if sending has failed. */
  get sendError() {
    return this.isSaved ? undefined : sendErrors.get(this.game.id);
  }

  get playedMs() {
    return playedMsOf(this.#stored) + (this.#position.isWon ? 0 : this.#gapMs());
  }

  /** The clock stops after a minute without a move. */
  get isPaused() {
    return !this.#position.isWon && this.#gapMs() === LONGEST_GAP_MS;
  }

  /** Reads the store again, which the outbox or another tab may have changed. */
  reload() {
    this.#stored = { ...this.#stored, origin: undefined, ...loadGame(this.game.id) };
    const line = lineOf(this.#stored);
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

  /** Stores a new game on this deal, which replaces this one, and returns its id. */
  replay() {
    this.reload();
    const stored = this.#stored;
    const attempt = newAttempt(stored, { replaces: true });
    // A challenge's result is the first win.
    const challenge = isWon(stored) ? null : stored.details.challenge;
    saveGame({ ...stored, replacedAt: versionOf(stored) });
    saveGame({ ...attempt, details: { ...stored.details, challenge } });
    return attempt.game.id;
  }

  /** Records help locally: it does not change the version, so the outbox would miss it. */
  markAssisted() {
    this.reload();
    this.#stored = { ...this.#stored, game: { ...this.game, assisted: true, first_try: false } };
    saveGame(this.#stored);
  }

  /** Records help after a win, which makes only later Replays assisted. */
  markDealHelped() {
    this.reload();
    this.#stored = { ...this.#stored, details: { ...this.#stored.details, was_helped: true } };
    saveGame(this.#stored);
  }

  /** @param {StoredLoss | null} loss */
  saveLoss(loss) {
    this.reload();
    this.#stored = { ...this.#stored, loss };
    saveGame(this.#stored);
  }

  deliver() {
    return deliver(this.game.id);
  }

  /** Catches up with play elsewhere. A failure is left for the next change to report. */
  async refresh() {
    if (!(await this.deliver())) {
      await request("GET", `/games/${this.game.id}`).then(applyServerGame, asApiError);
    }
  }

  /**
   * Stores the changes and schedules sending them.
   * @param {Change[]} added
   * @param {Position} position
   */
  #add(added, position) {
    const before = this.#position;
    this.reload();
    // Another tab has just played, and the tap was meant for the position that was on screen.
    if (this.#position !== before) {
      return;
    }
    const { changes, changedAt } = this.#stored;
    const ms = Math.round(this.#gapMs());
    this.#gapStart &&= performance.now();
    this.#position = position;
    this.#stored = {
      ...this.#stored,
      changes: [...changes, ...added.map((change, index) => ({ ...change, ms: index ? 0 : ms }))],
      changedAt: this.isSaved ? Date.now() : changedAt,
      usedAt: Date.now(),
      idleMs: 0,
      isWon: position.isWon,
    };
    saveGame(this.#stored);
    const isLive = ["race", "puzzle"].includes(this.game.mode);
    const isUrgent = position.isWon || isLive || isOnlyInMemory(this.game.id);
    if (isUrgent || this.sendError?.isSignedOut) {
      afterNextPaint().then(sendNow);
    } else {
      sendSoon();
    }
    if (!this.#hasChanged) {
      this.#hasChanged = true;
      afterNextPaint().then(() => this.#afterFirstChange());
    }
  }

  #afterFirstChange() {
    updateProfile({ played: [...new Set([this.game.variant, ...profile.played])] });
    refillHand();
  }

  /** The time at the table since the last change. The clock starts with the first. */
  #gapMs() {
    const inView = this.#gapStart === null ? 0 : performance.now() - this.#gapStart;
    const gap = Math.min((this.#stored.idleMs ?? 0) + inView, LONGEST_GAP_MS);
    return versionOf(this.#stored) > 0 ? gap : 0;
  }

  /** @param {boolean} isInView */
  #setInView(isInView) {
    const stored = loadGame(this.game.id);
    if (!isInView && stored) {
      this.#stored = { ...this.#stored, idleMs: this.#gapMs() };
      saveGame({ ...stored, idleMs: this.#stored.idleMs });
    }
    this.#gapStart = isInView ? performance.now() : null;
  }

  /** Repairs a corrupted stored game. */
  #dropIllegalChanges() {
    const stored = this.#stored;
    const isLegal = (/** @type {number} */ count) =>
      isSameLine(replay(this.#deal, lineOf(stored, count)).line, lineOf(stored, count));
    const firstIllegal = stored.changes.findIndex((_, index) => !isLegal(index + 1));
    // At version 0, the next refresh adopts the server's game.
    const emptied = { game: { ...stored.game, version: 0, line: [] }, changes: [] };
    const repair = isLegal(0) ? { changes: stored.changes.slice(0, firstIllegal) } : emptied;
    this.#stored = { ...stored, ...repair, isWon: false };
    this.#position = replay(this.#deal, lineOf(this.#stored));
    addNotice({ game: this.game.id, text: NOT_LEGAL });
  }
}
