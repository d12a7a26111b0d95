/** @import { Why } from "../game/types.js" */
/** @import { Table } from "./table.js" */
import { placesToLight } from "../game/notation.js";
import { stepInWords } from "../game/wording.js";
import { one, setText } from "../ui/dom.js";

/**
 * Marks the cards behind a loss, and says what each mark means. Before the fatal step that is the
 * step itself and a better one too.
 * @param {Table} table
 * @param {Why | null | undefined} why none takes the marks away
 */
export function showWhy(table, why) {
  const isBefore = table.position().line.length === why?.at;
  compare(table, isBefore ? { fatal: why.step, hinted: why.instead } : {}, why?.slots);
}

/**
 * Marks steps on the table, and names them in the legend.
 * @param {Table} table
 * @param {{fatal?: string, played?: string, hinted?: string}} steps by their marks
 * @param {number[]} [slots] that cannot be cleared
 */
export function compare(table, { fatal = "", played = "", hinted = "" }, slots = []) {
  table.keepMarks({
    blocking: slots.map(String),
    fatal: placesToLight(fatal),
    played: placesToLight(played),
    hinted: placesToLight(hinted),
  });
  one("#legend").hidden = !hinted && slots.length === 0;
  one('[data-mark="blocking"]').hidden = slots.length === 0;
  for (const [mark, step] of Object.entries({ fatal, played, hinted })) {
    one(`[data-mark="${mark}"]`).hidden = !step;
    setText(one(`[data-mark="${mark}"] dd`), step && stepInWords(table.position(), step));
  }
}
