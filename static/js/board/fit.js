/** Chooses the arrangement of the table that gives the largest cards, and sets their size. */

import { one } from "../ui/dom.js";

const CARD_HEIGHT = 1.4; // in card widths
const GAPS_BETWEEN_ROWS = 6;
const ROW_STEPS = { least: 0.5, most: 0.6 }; // in card heights
const SMALLEST_CARD_PX = 12;

/**
 * `table_shapes.css` draws these. The words stand above and below the cards, or in a rail at one
 * side; with two rails, the piles stand in the other.
 * @typedef {"stacked" | "rail" | "rails"} Arrangement
 * @typedef {{arrangement: Arrangement, width: number, rowStep: number, overflows: boolean}} Fit
 */

/**
 * @param {HTMLElement} table
 * @param {boolean} keepsArrangement a longer message must not move the piles to another side
 */
export function fitCards(table, keepsArrangement) {
  // With no cards, the field is all the room that the words leave.
  table.style.setProperty("--card-width", "0px");
  table.style.setProperty("--row-step", "0px");
  const present = /** @type {Arrangement} */ (table.dataset.arrangement);
  const kept = keepsArrangement ? measure(table, present) : null;
  const { arrangement, width, rowStep } = kept && !kept.overflows ? kept : bestFit(table);
  table.dataset.arrangement = arrangement;
  table.style.setProperty("--card-width", `${width}px`);
  table.style.setProperty("--row-step", `${rowStep}px`);
}

/** @param {HTMLElement} table */
function bestFit(table) {
  /** @type {Arrangement[]} */
  const arrangements = ["stacked", "rails", "rail"];
  const isUpright = table.clientHeight > table.clientWidth;
  const fits = arrangements.slice(0, isUpright ? 1 : undefined).map((each) => measure(table, each));
  return fits.sort((a, b) => Number(a.overflows) - Number(b.overflows) || b.width - a.width)[0];
}

/**
 * @param {HTMLElement} table
 * @param {Arrangement} arrangement
 * @returns {Fit}
 */
function measure(table, arrangement) {
  table.dataset.arrangement = arrangement;
  const style = getComputedStyle(table);
  const [across, down] = ["--across", "--down"].map((name) => Number(style.getPropertyValue(name)));
  const field = one(".field", table).getBoundingClientRect();
  const tray = one(".tray", table);
  const hasPilesBeside = arrangement === "rails";
  const heights = hasPilesBeside ? down : down + 1;
  const limits = [field.width / across, field.height / heights / CARD_HEIGHT];
  if (hasPilesBeside) {
    // Two piles by two. Their labels have taken some of that room already.
    const gap = Number.parseFloat(getComputedStyle(tray).columnGap);
    limits.push((field.width + tray.offsetWidth - gap) / (across + 2));
    limits.push((field.height - tray.offsetHeight) / 2 / CARD_HEIGHT);
  }
  const width = Math.max(Math.floor(Math.min(...limits)), SMALLEST_CARD_PX);
  const height = width * CARD_HEIGHT;
  const spare = Math.max(field.height - heights * height, 0) / GAPS_BETWEEN_ROWS;
  const rowStep = Math.min(height * ROW_STEPS.least + spare, height * ROW_STEPS.most);
  return { arrangement, width, rowStep, overflows: table.scrollHeight > table.clientHeight };
}
