/**
 * A step or an undo that the server has not yet answered.
 * @typedef {object} Change
 * @property {number} version the version that it applies to
 * @property {string[]} line the line that it leads to
 * @property {string} [step] absent for an undo
 */

/**
 * Keeps unanswered changes through a reload of the tab. Storage may be switched off or full;
 * then they last as long as the page.
 */
export class Outbox {
  #key;

  /** @param {string} gameId */
  constructor(gameId) {
    this.#key = `outbox:${gameId}`;
  }

  /** @returns {Change[]} */
  load() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "[]");
    } catch {
      return [];
    }
  }

  /** @param {Change[]} changes */
  save(changes) {
    try {
      if (changes.length > 0) {
        sessionStorage.setItem(this.#key, JSON.stringify(changes));
      } else {
        sessionStorage.removeItem(this.#key);
      }
    } catch {
      // See above.
    }
  }
}
