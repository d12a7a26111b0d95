/** "Solve any deal": draws a typed deal as the server reads it, and then starts it. */

/** @import { Variant } from "../game/types.js" */
import "./site.js";
import { clearErrors, onSubmit, showErrors } from "../forms/forms.js";
import { cardName, rankOnCard } from "../game/card_names.js";
import { asApiError, request, requestAndOpen } from "../net/api.js";
import { all, fromTemplate, one, readPageData, setAttribute } from "../ui/dom.js";
import { _ } from "../ui/language.js";

const DEBOUNCE_MS = 300;
const HALF_CARD = 26;
const ROW_HEIGHT = 35;
const DECK_CARDS_A_ROW = 8;

/** @typedef {{layout: string[], deck: string[]}} Reading */

/** @type {Record<string, Variant["slots"]>} */
const layouts = readPageData("#layouts");
/** @type {HTMLFormElement} */
const form = one("#solve");
const verdict = one("#verdict");
const progress = one("#deal-progress");
const figure = one("#reading");
/** @type {Reading | null} the parsed deal on screen, the only one that can be started */
let reading = null;
let edits = 0;

form.addEventListener("input", readSoon);
// The browser may have filled the form in again, after Back.
addEventListener("pageshow", () => new FormData(form).get("deal") && readSoon());

onSubmit(form, async (button) => {
  if (!reading) {
    await read(true);
    return;
  }
  const body = { ...chosenRules(), deal: [...reading.layout, ...reading.deck].join(" ") };
  const editsBefore = edits;
  try {
    await requestAndOpen("/games", body, button.value === "watch" ? "review" : "play");
  } catch (error) {
    const { code, message } = asApiError(error);
    if (edits !== editsBefore) {
      return;
    }
    // "Unwinnable" is shown as a result, not as an input error.
    verdict.hidden = code !== "unwinnable";
    verdict.textContent = message;
    if (verdict.hidden) {
      showErrors(form, { deal: message });
    }
  }
});

function readSoon() {
  const edit = ++edits;
  reading = null;
  verdict.hidden = true;
  clearErrors(form);
  setWaiting(true);
  setTimeout(() => edit === edits && read(false), DEBOUNCE_MS);
}

/** @param {boolean} isSubmit true on submit; while typing, errors are shown only as a note */
async function read(isSubmit) {
  const edit = edits;
  const { variant } = chosenRules();
  const { deal, deck_order } = Object.fromEntries(new FormData(form));
  /** @type {Reading | null} */
  let answer = null;
  let fault = "";
  try {
    answer = await request("POST", `/variants/${variant}/read`, { deal, deck_order });
  } catch (error) {
    fault = asApiError(error).message;
  }
  if (edit !== edits) {
    return;
  }
  reading = answer;
  setWaiting(false);
  figure.hidden = !answer;
  progress.textContent =
    fault || _("All 52 cards are read. Check the drawing below before you start.");
  progress.hidden = !answer && (isSubmit || !deal);
  clearErrors(form);
  if (answer) {
    draw(variant, answer);
    if (isSubmit) {
      figure.scrollIntoView({ block: "nearest" });
    }
  } else if (isSubmit) {
    showErrors(form, { deal: fault });
  }
}

/** @param {boolean} isWaiting */
function setWaiting(isWaiting) {
  for (const button of all(".button", form)) {
    setAttribute(button, "aria-disabled", isWaiting || null);
  }
}

/**
 * @param {string} variant
 * @param {Reading} cards
 */
function draw(variant, { layout, deck }) {
  figure.dataset.variant = variant;
  const slots = layouts[variant];
  drawCards(one("#read-layout"), layout, (index) => [slots[index].left, slots[index].row]);
  drawCards(one("#read-deck"), deck, (index) => [
    (index % DECK_CARDS_A_ROW) * 2,
    Math.floor(index / DECK_CARDS_A_ROW),
  ]);
  one("#read-deck g").classList.add("picked");
}

/**
 * @param {Element} picture
 * @param {string[]} cards
 * @param {(index: number) => number[]} spotOf in half cards across, and in rows
 */
function drawCards(picture, cards, spotOf) {
  const spots = cards.map((_, index) => spotOf(index));
  const width = (Math.max(...spots.map(([left]) => left)) + 2) * HALF_CARD;
  const height = (Math.max(...spots.map(([, row]) => row)) + 2) * ROW_HEIGHT;
  picture.setAttribute("viewBox", `-2 -1 ${width + 2} ${height + 2}`);
  picture.setAttribute("aria-label", cards.map(cardName).join(", "));
  picture.replaceChildren(
    ...cards.map(([rank, suit], index) => {
      const card = one("g", fromTemplate("#drawn-card"));
      const [left, row] = spots[index];
      card.dataset.suit = suit;
      card.setAttribute("transform", `translate(${left * HALF_CARD} ${row * ROW_HEIGHT})`);
      one("text", card).textContent = rankOnCard(rank);
      one("use", card).setAttribute("href", `#suit-${suit}`);
      one("use", card).setAttribute("x", rank === "T" ? "31" : "26");
      return card;
    }),
  );
}

/** @returns {{variant: string, passes?: number}} */
function chosenRules() {
  return JSON.parse(String(new FormData(form).get("game")));
}
