/** Draws a sentence, with a small picture for each card that it names. */

/** @import { Part, Words } from "../ui/language.js" */
import { rankOnCard } from "../game/card_names.js";
import { fromTemplate, one } from "../ui/dom.js";
import { partsOf } from "../ui/language.js";

/**
 * Like `setText`. The element's text is the whole sentence, with the cards' names.
 * @param {Element} element
 * @param {Words} words
 */
export function setWords(element, words) {
  const parts = partsOf(words).map(({ text, card }) => ({ text: unbroken(text), card }));
  if (element.textContent !== parts.map(({ text }) => text).join("")) {
    element.replaceChildren(...parts.map(nodeOf));
  }
}

/** @param {Part} part */
function nodeOf({ text, card }) {
  if (!card) {
    return text;
  }
  const picture = fromTemplate("#small-card");
  picture.dataset.suit = card[1];
  one("[data-label]", picture).dataset.label = rankOnCard(card);
  one("use", picture).setAttribute("href", `#suit-${card[1]}`);
  one(".visually-hidden", picture).textContent = text;
  return picture;
}

/**
 * Keeps a number on the line of the word before it, as in "row 3".
 * @param {string} text
 */
function unbroken(text) {
  return text.replace(/ (?=\d)/g, "\u00a0");
}
