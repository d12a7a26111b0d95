/** @import { Why } from "../game/types.js" */
/** @import { Table } from "./table.js" */
import { placesToLight } from "../game/notation.js";
import { playedInWords, stepInWords } from "../game/wording.js";
import { one } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { setWords } from "./card_pictures.js";
import { Ending } from "./ending.js";

/** Marks steps and cards on a table, and says in a legend what each mark means. */
export class Legend {
  #table;
  #ending;

  /**
   * @param {HTMLElement} root holds the markup of `partials/why.html`
   * @param {Table} table
   * @param {AbortSignal} [signal]
   */
  constructor(root, table, signal) {
    this.element = one("#legend", root);
    this.#table = table;
    this.#ending = new Ending(root, table, signal);
  }

  /**
   * Marks the cards behind a loss. Just before the fatal step, it marks that and a better one too.
   * @param {Why | null | undefined} why none removes the marks
   */
  showLoss(why) {
    const isBefore = this.#table.position().line.length === why?.at;
    this.showSteps(isBefore ? { fatal: why.step, hinted: why.instead } : {}, why);
  }

  /**
   * @param {{fatal?: string, played?: string, hinted?: string}} steps by their marks
   * @param {Why | null} [why] the loss that they belong to
   */
  showSteps({ fatal = "", played = "", hinted = "" }, why = null) {
    const position = this.#table.position();
    const blocked = [String(why?.needy)].filter((place) => position.cardAt(place) !== null);
    const blocking = why?.slots.map(String) ?? [];
    this.#table.pinMarks({
      blocking,
      blocked,
      fatal: placesToLight(fatal),
      played: placesToLight(played),
      hinted: placesToLight(hinted),
    });
    this.#ending.offer(why);
    const texts = {
      fatal: fatal && playedInWords(position, fatal),
      played: played && playedInWords(position, played),
      hinted: hinted && _("Better: {step}", { step: stepInWords(position, hinted) }),
    };
    const hasLegend = Boolean(hinted) || blocking.length > 0;
    this.element.hidden = !hasLegend;
    this.#table.element.toggleAttribute("data-has-legend", hasLegend);
    one('[data-mark="blocking"]', this.element).hidden = blocking.length === 0;
    for (const [mark, text] of Object.entries(texts)) {
      const entry = one(`[data-mark="${mark}"]`, this.element);
      entry.hidden = !text;
      setWords(entry, text);
    }
  }
}
