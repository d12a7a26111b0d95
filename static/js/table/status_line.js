import { one, setAttribute, setText } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, sentences } from "../ui/language.js";

const MAX_ANNOUNCEMENTS = 6;

/** The table's line of text, and its announcements to screen readers. */
export class StatusLine {
  #line;
  #announcer;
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
   * @param {string} message
   * @param {string} [spokenOnly] more detail for those who cannot see the cards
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

  /** @param {string} text shown until it is set to nothing */
  setWarning(text) {
    if (text !== this.#warning) {
      this.announce(text || _("Your moves are saved."));
    }
    this.#warning = text;
    this.#draw();
  }

  /**
   * Speaks without showing. Each is a new node, so that the same words are spoken twice running.
   * @param {string} text
   */
  async announce(text) {
    await afterNextPaint();
    const paragraph = document.createElement("p");
    paragraph.textContent = text;
    this.#announcer.append(paragraph);
    if (this.#announcer.childElementCount > MAX_ANNOUNCEMENTS) {
      this.#announcer.firstElementChild?.remove();
    }
  }

  async #draw() {
    await afterNextPaint();
    setText(this.#line, this.#message || this.#warning || this.#tip);
    setAttribute(this.#line, "data-tone", this.#message ? "notice" : "quiet");
  }
}
