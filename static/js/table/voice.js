import { one, setAttribute, setText } from "../ui/dom.js";
import { afterNextPaint } from "../ui/frames.js";
import { _, sentences } from "../ui/language.js";

const KEPT_ANNOUNCEMENTS = 6;

/** The table's one message line, and what it says to screen readers. */
export class Voice {
  #line;
  #announcer;
  #message = "";
  #resting = "";
  #trouble = "";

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

  hush() {
    this.#message = "";
    this.#draw();
  }

  /** @param {string} text shown while there is nothing else to say */
  setResting(text) {
    if (text && text !== this.#resting) {
      this.announce(text);
    }
    this.#resting = text;
    this.#draw();
  }

  /** @param {string} text shown until it is set to nothing */
  setTrouble(text) {
    if (text !== this.#trouble) {
      this.announce(text || _("Your moves are saved."));
    }
    this.#trouble = text;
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
    if (this.#announcer.childElementCount > KEPT_ANNOUNCEMENTS) {
      this.#announcer.firstElementChild?.remove();
    }
  }

  async #draw() {
    await afterNextPaint();
    setText(this.#line, this.#message || this.#trouble || this.#resting);
    setAttribute(this.#line, "data-tone", this.#message ? "notice" : "quiet");
  }
}
