/** @import { Tour } from "./tour.js" */
import { stepInWords } from "../game/wording.js";
import { all, fromTemplate, one, setAttribute } from "../ui/dom.js";
import { _, ngettext, sentences } from "../ui/language.js";
import { moveInWords, summaryOf, verdictOn } from "./commentary.js";

const CHART_HEIGHT = 98;
const RED = _("In the red part, the game was lost.");

/**
 * Fills the panel beside the table: the verdict, the chart, and the steps that cost something.
 * @param {Tour} tour
 */
export function drawSidebar(tour) {
  one("#findings").inert = false;
  one("#verdict").textContent = verdictOn(tour);
  one("#summary").textContent = summaryOf(tour);
  one('[data-action="own"]').ariaPressed = String(!tour.isPar);
  one('[data-action="par"]').ariaPressed = String(tour.isPar);
  one('[data-action="try"]').textContent = tour.isPar ? _("Play this deal") : _("Try from here");
  one("#position").setAttribute("max", String(tour.length));
  one("#moments").replaceChildren(...tour.worstFirst.map((index) => moment(tour, index)));
  drawChart(tour);
}

/**
 * @param {Tour} tour
 * @param {number} index
 */
export function pointAt(tour, index) {
  /** @type {HTMLInputElement} */
  const slider = one("#position");
  slider.valueAsNumber = index;
  slider.ariaValueText = ngettext(
    "After {index} of {count} step",
    "After {index} of {count} steps",
    tour.length,
    { index },
  );
  one("#cursor").style.setProperty("--at", `${(100 * index) / tour.length}%`);
  for (const button of all("[data-index]")) {
    setAttribute(button, "aria-current", button.dataset.index === String(index) ? "step" : null);
  }
}

/** @param {Tour} tour */
function drawChart(tour) {
  const across = (/** @type {number} */ index) => (100 * index) / tour.length;
  const lostFrom = tour.fatalIndex < 0 ? tour.length : tour.fatalIndex;
  let outline = "M0 100";
  for (const index of tour.slips) {
    const rise = (CHART_HEIGHT * (tour.steps[index].cost ?? 0)) / Math.max(tour.movesLost, 1);
    outline += `H${across(index)}v${-rise}`;
  }
  one("#chart .losses").setAttribute("d", `${outline}H${across(lostFrom)}V100z`);
  one("#chart .lost").setAttribute("x", String(across(lostFrom)));
  one("#chart .lost").setAttribute("width", String(100 - across(lostFrom)));
  one("#chart-label").textContent = tour.isPar
    ? _("Drag along the chart to move through the game.")
    : sentences(_("This shows how the extra moves added up."), tour.fatalIndex >= 0 && RED);
  one("#chart-top").textContent = `+${Math.max(tour.movesLost, 1)}`;
  one("#chart-end").textContent = _("Move {move}", { move: tour.positionAt(tour.length).moves });
}

/**
 * @param {Tour} tour
 * @param {number} index
 */
function moment(tour, index) {
  const { step, cost, fatal, better } = tour.steps[index];
  const position = tour.positionAt(index);
  const item = fromTemplate("#moment");
  one("button", item).dataset.index = String(index);
  one("button", item).classList.toggle("lost-it", Boolean(fatal));
  one(".cost", item).textContent = fatal ? _("Fatal") : `+${cost}`;
  one("strong", item).textContent = moveInWords(position, step);
  const instead = better ? _("Better: {step}", { step: stepInWords(position, better) }) : "";
  one("small", item).textContent = fatal ? _("This step lost the game.") : instead;
  return item;
}
