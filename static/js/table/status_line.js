/** @import { Words } from "../ui/language.js" */
import { one, setAttribute } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, sentences } from "../ui/language.js";
import { setWords } from "./card_pictures.js";

const MAX_ANNOUNCEMENTS = 6;

/** The table's line of text, and its announcements to screen readers. */
export class StatusLine {
  #line;
  #announcer;
  /** @type {Words} */
  #message = "";
  #tip = "";
  #warning = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#line = one("#message", root);
    this.#announcer = one("#announcer", root);
  }

  /**
   * Shows a message, and speaks it, until the player's next action.
   * @param {Words} message
   * @param {Words} [spokenOnly] more detail for those who cannot see the cards
   */
  say(message, spokenOnly = "") {
    this.#message = message;
    this.#draw();
    this.announce(sentences(message, spokenOnly));
  }

  clear() {
    this.#message = "";
    this.#draw();
  }

  /** @param {string} text shown while there is nothing else to say */
  setTip(text) {
    if (text && text !== this.#tip) {
      this.announce(text);
    }
    this.#tip = text;
    this.#draw();
  }

  /** @param {string} text shown until set to "" */
  setWarning(text) {
    if (text !== this.#warning) {
      this.announce(text || _("Your moves are saved."));
    }
    this.#warning = text;
    this.#draw();
  }

  /**
   * Announces to screen readers only. A new node each time makes repeated text be spoken again.
   * @param {Words} text
   */
  async announce(text) {
    await afterNextPaint();
    const paragraph = document.createElement("p");
    paragraph.textContent = String(text);
    this.#announcer.append(paragraph);
    if (this.#announcer.childElementCount > MAX_ANNOUNCEMENTS) {
      this.#announcer.firstElementChild?.remove();
    }
  }

  async #draw() {
    await afterNextPaint();
    setWords(this.#line, this.#message || this.#warning || this.#tip);
    setAttribute(this.#line, "data-tone", this.#message ? "notice" : "quiet");
  }
}
