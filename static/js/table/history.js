import { readJson, writeJson } from "../ui/storage.js";

/** What Undo takes back and Redo brings again. Steps that were taken in one go count as one. */
export class History {
  /** @type {Map<string, number>} for a line that ends with such steps, its length before them */
  #runs;
  #deal;
  /** @type {{after: string, steps: string[]}[]} */
  #undone = [];

  /** @param {string} deal names the deal, as the runs of the latest one outlast the page */
  constructor(deal) {
    this.#deal = deal;
    this.#runs = new Map(Object.entries(readJson("localStorage", "runs")?.[deal] ?? {}));
  }

  /**
   * @param {string[]} line
   * @param {string[]} steps about to be taken
   */
  played(line, steps) {
    const after = String([...line, ...steps]);
    if (steps.length > 1) {
      this.#runs.set(after, line.length);
      this.#saveRuns();
    } else if (this.#runs.delete(after)) {
      this.#saveRuns();
    }
    this.#undone = String(this.toRedo(line)) === String(steps) ? this.#undone.slice(0, -1) : [];
  }

  /**
   * @param {string[]} line
   * @param {number} length that it is about to be cut to
   */
  undid(line, length) {
    this.#undone.push({ after: String(line.slice(0, length)), steps: line.slice(length) });
  }

  /** @param {string[]} line */
  lengthBeforeLast(line) {
    return this.#runs.get(String(line)) ?? line.length - 1;
  }

  /**
   * Nothing, if the game has since gone another way.
   * @param {string[]} line
   */
  toRedo(line) {
    const last = this.#undone.at(-1);
    return last?.after === String(line) ? last.steps : [];
  }

  #saveRuns() {
    writeJson("localStorage", "runs", { [this.#deal]: Object.fromEntries(this.#runs) });
  }
}
