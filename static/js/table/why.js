/** @import { Position } from "../game/rules.js" */
/** @import { Partner, Why } from "../game/types.js" */
/** @import { Words } from "../ui/language.js" */
/** @import { Table } from "./table.js" */
import { nameOf, rankOnCard } from "../game/card_names.js";
import { placesOf, placesToLight } from "../game/notation.js";
import { playedInWords, stepInWords } from "../game/wording.js";
import { fromTemplate, one } from "../ui/dom.js";
import { _, pgettext, sentences } from "../ui/language.js";
import { setWords } from "./card_pictures.js";
import { Ending, lossMarks } from "./ending.js";

const FATES_IN_ORDER = ["used", "buried", "covered", "taken", "above", "below", "gone"];

/** Highlights the steps and cards of a review or a loss, and captions the highlights. */
export class Legend {
  #table;
  #picture;
  #ending;

  /**
   * @param {HTMLElement} root holds the markup of `partials/why.html`
   * @param {Table} table
   * @param {AbortSignal} [signal]
   */
  constructor(root, table, signal) {
    this.element = one("#legend", root);
    this.#picture = one("#partners", root);
    this.#table = table;
    this.#ending = new Ending(root, table, signal);
  }

  /**
   * Shows the stuck card and its partners. Marks the losing step too, if it comes next.
   * @param {Why | null | undefined} why null removes the marks
   */
  showLoss(why) {
    const isBefore = this.#table.position().line.length === why?.at;
    this.showSteps(isBefore ? { fatal: why.step, hinted: why.instead } : {}, why);
  }

  /**
   * @param {{fatal?: string, played?: string, hinted?: string}} steps by kind of highlight
   * @param {Why | null} [why] the loss that they belong to
   */
  showSteps({ fatal = "", played = "", hinted = "" }, why = null) {
    const position = this.#table.position();
    this.#table.pinMarks({
      ...(why && lossMarks(why)),
      fatal: placesToLight(fatal),
      played: placesToLight(played),
      // A loss has enough highlights already.
      hinted: why ? [] : placesToLight(hinted),
    });
    this.#ending.offer(why);
    this.#picture.hidden = !why;
    this.#picture.replaceChildren(...(why ? pictureOf(position, why) : []));
    const texts = {
      played: played && playedInWords(position, played),
      hinted: hinted && betterInWords(position, hinted, why),
    };
    this.element.hidden = !hinted;
    this.#table.element.toggleAttribute("data-has-legend", Boolean(hinted || why));
    for (const [mark, text] of Object.entries(texts)) {
      const entry = one(`[data-mark="${mark}"]`, this.element);
      entry.hidden = !text;
      setWords(entry, text);
    }
  }
}

/**
 * Describes the better step, and which card to save unless the loss's own text says so.
 * @param {Position} position
 * @param {string} better
 * @param {Why | null} why
 */
function betterInWords(position, better, why) {
  const advice = _("Better: {step}", { step: stepInWords(position, better) });
  const [card, other] = why && !why.spared && placesOf(why.step).length > 0 ? why.missed : [];
  const isTaken = placesOf(better).some((place) => position.faceAt(place) === card);
  if (!other || other === card || isTaken) {
    return advice;
  }
  const params = { card: nameOf(card), other: nameOf(other) };
  return sentences(advice, _("Save {card:the} for {other:the}.", params));
}

/**
 * Builds captioned pictures of the stuck card and each card that could pair with it.
 * @param {Position} position
 * @param {Why} why
 */
function pictureOf({ deal: { cards } }, { needy, partners }) {
  const place = (/** @type {Partner} */ { fate }) => FATES_IN_ORDER.indexOf(fate);
  const rank = rankOnCard(partners[0].card);
  return [
    captioned(
      "stuck",
      nameOf(cards[needy]).plain,
      pgettext("under a card", "Needs any {rank}", { rank }),
    ),
    ...partners
      .toSorted((first, second) => place(first) - place(second))
      .map((partner) =>
        captioned(partner.fate, nameOf(partner.card).plain, captionOf(partner, cards)),
      ),
  ];
}

/**
 * @param {string} fate
 * @param {Words} card
 * @param {Words} caption
 */
function captioned(fate, card, caption) {
  const item = fromTemplate("#partner");
  item.dataset.fate = fate;
  setWords(one(".partner-card", item), card);
  setWords(one(".partner-fate", item), caption);
  return item;
}

/**
 * @param {Partner} partner
 * @param {string[]} cards of the deal
 */
function captionOf({ fate, other_slot }, cards) {
  if (other_slot !== null) {
    const card = nameOf(cards[other_slot]);
    return fate === "taken"
      ? pgettext("under a card", "Needed by {card}", { card })
      : pgettext("under a card", "Behind {card}", { card });
  }
  /** @type {Record<string, string>} */
  const captions = {
    used: pgettext("under a card", "You used"),
    buried: pgettext("under a card", "Buried"),
    taken: pgettext("under a card", "Used later"),
    above: pgettext("under a card", "In the way"),
    below: pgettext("under a card", "Trapped"),
    gone: pgettext("under a card", "Gone"),
  };
  return captions[fate];
}
