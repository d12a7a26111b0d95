/** @import { Position } from "../game/rules.js" */
/** @import { StoredLoss, Why } from "../game/types.js" */
/** @import { Table } from "../table/table.js" */
/** @import { Session } from "./session.js" */
import { nameOf } from "../game/card_names.js";
import { isPair, isSameLine, placesOf, placesToLight } from "../game/notation.js";
import { replay } from "../game/rules.js";
import { stepInWords } from "../game/wording.js";
import { setWords } from "../table/card_pictures.js";
import { Legend } from "../table/why.js";
import { all, listenToActions, one, setText, visibleText } from "../ui/dom.js";
import { _, locale, Phrase } from "../ui/language.js";

/** The two panels of a lost game: one says that it is stuck, and the other which step lost it. */
export class LossPanels {
  #stuckPanel;
  #whyPanel;
  #table;
  #session;
  #legend;
  /** @type {string[] | null} a line from which a hint has found no way to win */
  #lostLine = null;
  /** @type {StoredLoss | null} */
  #loss = null;

  /**
   * @param {HTMLElement} root
   * @param {Table} table
   * @param {Session} session stores the explanation across reloads
   * @param {AbortSignal} signal
   */
  constructor(root, table, session, signal) {
    this.#stuckPanel = one("#stuck-panel", root);
    this.#whyPanel = one("#why-panel", root);
    this.#table = table;
    this.#session = session;
    this.#legend = new Legend(root, table, signal);
    listenToActions({ "close-why": () => this.#closeWhy() }, { root, signal });
    this.#open(session.stored.loss ?? null);
  }

  /** The loss that is being explained. */
  get why() {
    return this.#loss?.why;
  }

  get isStuck() {
    return !this.#stuckPanel.hidden;
  }

  /**
   * @param {Position} position
   * @returns {boolean} whether either panel is open
   */
  draw(position) {
    const { status, line } = position;
    // A lost game stays lost until an undo goes back past that point.
    const lost = this.#lostLine;
    const isLost = lost !== null && isSameLine(lost, line.slice(0, lost.length));
    if (!isLost) {
      this.#lostLine = null;
    }
    const isStuck = status === "stuck" || isLost;
    if (isStuck) {
      const title = status === "stuck" ? _("No moves left") : _("No way to win");
      setText(one("h2", this.#stuckPanel), title);
    }
    const hasWhy = this.#drawWhy(position);
    one('[data-action="last-pair"]', this.#stuckPanel).hidden = !line.some(isPair);
    for (const [index, button] of all(".button:not([hidden])", this.#stuckPanel).entries()) {
      button.classList.toggle("primary", index === 0);
    }
    this.#showStuck(isStuck && !hasWhy);
    return isStuck || hasWhy;
  }

  /** @param {Position} position from which no way to win is left */
  showLost(position) {
    this.#lostLine = position.line;
    this.draw(position);
  }

  /**
   * @param {Why} why
   * @param {string[]} line that contains the fatal step
   */
  explain(why, line) {
    const loss = { why, line, locale };
    this.#session.saveLoss(loss);
    this.#open(loss);
    this.draw(this.#table.position());
    if (this.#loss) {
      this.#table.announce(visibleText(this.#whyPanel));
    }
  }

  /**
   * Sets the loss. If the game was rewound to the fatal step, offers the losing line as Redo.
   * @param {StoredLoss | null} loss
   */
  #open(loss) {
    this.#loss = loss;
    if (loss && isSameLine(this.#table.position().line, loss.line.slice(0, loss.why.at))) {
      this.#table.offerRedo(loss.line);
    }
  }

  /**
   * Draws the explanation, or drops it once play diverges. Returns whether it is shown.
   * @param {Position} position
   */
  #drawWhy({ deal, line }) {
    this.#whyPanel.hidden = !this.#loss;
    if (!this.#loss) {
      return false;
    }
    const { why, line: lostLine } = this.#loss;
    const lineBefore = lostLine.slice(0, why.at);
    const isBefore = isSameLine(line, lineBefore);
    if (!(isBefore || isSameLine(line.slice(0, why.at + 1), [...lineBefore, why.step]))) {
      this.#forget();
      return false;
    }
    const panel = this.#whyPanel;
    setWords(one("#why-title", panel), titleOf(replay(deal, lineBefore), why.step));
    // Omit text that was stored in another language.
    setWords(
      one("#why-text", panel),
      this.#loss.locale === locale ? new Phrase(why.text_parts) : "",
    );
    one('[data-action="take-back"]', panel).hidden = isBefore;
    one('[data-action="close-why"]', panel).hidden = !isBefore;
    this.#legend.showLoss(why);
    return true;
  }

  #forget() {
    this.#loss = null;
    this.#session.saveLoss(null);
    this.#legend.showLoss(null);
    this.#whyPanel.hidden = true;
  }

  /** Closes the explanation and shows the better step. */
  #closeWhy() {
    const better = String(this.why?.instead);
    this.#forget();
    this.#table.mark({ hinted: placesToLight(better) });
    this.#table.say(_("Better: {step}", { step: stepInWords(this.#table.position(), better) }));
    this.#table.focus();
  }

  /** @param {boolean} isShown */
  #showStuck(isShown) {
    if (isShown === this.isStuck) {
      return;
    }
    const hadFocus = this.#stuckPanel.contains(document.activeElement);
    this.#stuckPanel.hidden = !isShown;
    if (isShown) {
      this.#stuckPanel.focus({ preventScroll: true });
    } else if (hadFocus) {
      this.#table.focus();
    }
  }
}

/**
 * @param {Position} position
 * @param {string} fatal a pair, a turn or a recycle, as taking a King never loses
 */
function titleOf(position, fatal) {
  if (fatal === "recycle") {
    return _("Recycling lost the game");
  }
  const places = fatal === "turn" ? ["d"] : placesOf(fatal);
  const faces = places.map((place) => position.faceAt(place));
  if (faces[0] === faces[1]) {
    return _("That pair lost the game");
  }
  const [card, other] = faces.map((face) => nameOf(face));
  return other
    ? _("Pairing {card:the} and {other:the} lost the game", { card, other })
    : _("Turning past {card:the} lost the game", { card });
}
