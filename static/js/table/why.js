/** @import { Why } from "../game/types.js" */
/** @import { Table } from "./table.js" */
import { isPair, placesToLight } from "../game/notation.js";
import { namesAt, stepInWords } from "../game/wording.js";
import { one, setText } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { offerEnding } from "./ending.js";

/**
 * Marks the cards behind a loss, and says what each mark means. Before the fatal step that is the
 * step itself and a better one too.
 * @param {Table} table
 * @param {Why | null | undefined} why none takes the marks away
 */
export function showWhy(table, why) {
  const isBefore = table.position().line.length === why?.at;
  compare(table, isBefore ? { fatal: why.step, hinted: why.instead } : {}, why);
}

/**
 * Marks steps on the table, and names them in the legend.
 * @param {Table} table
 * @param {{fatal?: string, played?: string, hinted?: string}} steps by their marks
 * @param {Why | null} [why] the loss that they belong to
 */
export function compare(table, { fatal = "", played = "", hinted = "" }, why = null) {
  const position = table.position();
  const needy = [String(why?.needy)].filter((place) => position.cardAt(place) !== null);
  const blocking = why?.slots.map(String) ?? [];
  table.keepMarks({
    blocking,
    needy,
    fatal: placesToLight(fatal),
    played: placesToLight(played),
    hinted: placesToLight(hinted),
  });
  offerEnding(table, why);
  const [card] = namesAt(position, needy);
  const isToWait = card && isPair(fatal) && hinted === "turn";
  const words = {
    fatal: fatal && stepInWords(position, fatal),
    played: played && stepInWords(position, played),
    hinted: isToWait
      ? _("turn a card, saving a partner for {card:the}.", { card })
      : hinted && stepInWords(position, hinted),
    needy: card ? _("{card:The} missed its partner.", { card }) : "",
  };
  const hasLegend = Boolean(hinted) || blocking.length + needy.length > 0;
  one("#legend").hidden = !hasLegend;
  one("#table").toggleAttribute("data-has-legend", hasLegend);
  one('[data-mark="blocking"]').hidden = blocking.length === 0;
  for (const [mark, text] of Object.entries(words)) {
    one(`[data-mark="${mark}"]`).hidden = !text;
    setText(one(`[data-mark="${mark}"] [data-words]`), text);
  }
}
