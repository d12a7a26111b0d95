import { readJson, writeJson } from "../ui/storage.js";

/** Undo and redo. A "run", several steps from one action, is undone as a unit. */
export class History {
  /** @type {Map<string, number>} from a line that ends in a run to its length before the run */
  #runs;
  #deal;
  /** @type {{after: string, steps: string[]}[]} */
  #undone = [];

  /** @param {string} deal a storage key; only the latest deal's runs are stored */
  constructor(deal) {
    this.#deal = deal;
    this.#runs = new Map(Object.entries(readJson("localStorage", "runs")?.[deal] ?? {}));
  }

  /**
   * @param {string[]} line
   * @param {string[]} steps about to be taken
   */
  recordPlay(line, steps) {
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
   * @param {number} length of the line after the undo
   */
  recordUndo(line, length) {
    this.#undone.push({ after: String(line.slice(0, length)), steps: line.slice(length) });
  }

  /** @param {string[]} line */
  lengthBeforeLast(line) {
    return this.#runs.get(String(line)) ?? line.length - 1;
  }

  /**
   * Returns the steps to redo: none if the line has changed since the undo.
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
