/** @import { Position } from "../game/rules.js" */
/** @import { Why } from "../game/types.js" */
/** @import { Table } from "../table/table.js" */
import { isPair, isSameLine, placesToLight } from "../game/notation.js";
import { setWords } from "../table/card_pictures.js";
import { Legend } from "../table/why.js";
import { all, listenToActions, one, setText, visibleText } from "../ui/dom.js";
import { _, Phrase } from "../ui/language.js";

/** The two panels of a lost game: one says that it is stuck, and the other which step lost it. */
export class LossPanels {
  #stuckPanel;
  #whyPanel;
  #table;
  #legend;
  /** @type {string[] | null} a line from which a hint has found no way to win */
  #lostLine = null;
  /** @type {{why: Why, lineBefore: string[]} | null} */
  #loss = null;

  /**
   * @param {HTMLElement} root
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(root, table, signal) {
    this.#stuckPanel = one("#stuck-panel", root);
    this.#whyPanel = one("#why-panel", root);
    this.#table = table;
    this.#legend = new Legend(root, table, signal);
    listenToActions({ "close-why": () => this.#closeWhy() }, { root, signal });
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
  draw({ status, line }) {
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
    const hasWhy = this.#drawWhy(line);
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
    this.#loss = { why, lineBefore: line.slice(0, why.at) };
    this.draw(this.#table.position());
    if (this.#loss) {
      this.#table.announce(visibleText(this.#whyPanel));
    }
  }

  /**
   * The explanation stays until the game takes another step than the one that lost.
   * @param {string[]} line
   */
  #drawWhy(line) {
    if (this.#loss) {
      const { why, lineBefore } = this.#loss;
      const isBefore = isSameLine(line, lineBefore);
      const isAfter = isSameLine(line.slice(0, why.at + 1), [...lineBefore, why.step]);
      const move = lineBefore.filter((step) => step !== "recycle").length + 1;
      const title = isBefore
        ? _("The losing move is undone")
        : _("Move {move} lost the game", { move });
      setText(one("#why-title", this.#whyPanel), title);
      setWords(one("#why-text", this.#whyPanel), new Phrase(why.text_parts));
      one('[data-action="take-back"]', this.#whyPanel).hidden = isBefore;
      one('[data-action="close-why"]', this.#whyPanel).hidden = !isBefore;
      this.#loss = isBefore || isAfter ? this.#loss : null;
      this.#legend.showLoss(this.why);
    }
    this.#whyPanel.hidden = !this.#loss;
    return Boolean(this.#loss);
  }

  /** Only the better step stays lit. */
  #closeWhy() {
    const hinted = placesToLight(this.why?.instead ?? "");
    this.#loss = null;
    this.#legend.showLoss(null);
    this.#whyPanel.hidden = true;
    this.#table.mark({ hinted });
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
