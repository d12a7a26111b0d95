/** @import { ReviewedLine } from "./line.js" */
import { playedInWords, stepInWords } from "../game/wording.js";
import { setWords } from "../table/card_pictures.js";
import { all, fromTemplate, one, setAttribute } from "../ui/dom.js";
import { _, pgettext } from "../ui/language.js";
import { summaryOf, verdictOn } from "./commentary.js";

const CHART_HEIGHT = 98;

/**
 * Fills the panel beside the table: the verdict, the chart, and the steps that cost something.
 * @param {ReviewedLine} line
 */
export function drawSidebar(line) {
  one("#findings").inert = false;
  one("#verdict").textContent = verdictOn(line);
  one("#summary").textContent = summaryOf(line);
  one('[data-action="own"]').ariaPressed = String(!line.isPar);
  one('[data-action="par"]').ariaPressed = String(line.isPar);
  for (const button of all('[data-action="try"]')) {
    button.textContent = line.isPar ? _("Play this deal") : _("Try from here");
  }
  one("#position").setAttribute("max", String(line.length));
  one("#moments").replaceChildren(...line.worstFirst.map((index) => mistakeItem(line, index)));
  drawChart(line);
}

/**
 * @param {ReviewedLine} line
 * @param {number} index
 */
export function moveCursor(line, index) {
  /** @type {HTMLInputElement} */
  const slider = one("#position");
  slider.valueAsNumber = index;
  slider.ariaValueText = _("Move {move}", { move: line.positionAt(index).moves });
  one("#cursor").style.setProperty("--at", `${(100 * index) / line.length}%`);
  for (const button of all("[data-index]")) {
    setAttribute(button, "aria-current", button.dataset.index === String(index) ? "step" : null);
  }
}

/** @param {ReviewedLine} line */
function drawChart(line) {
  const across = (/** @type {number} */ index) => (100 * index) / line.length;
  const lostFrom = line.fatalIndex < 0 ? line.length : line.fatalIndex;
  let outline = "M0 100";
  for (const index of line.mistakes) {
    const rise = (CHART_HEIGHT * (line.steps[index].cost ?? 0)) / Math.max(line.movesLost, 1);
    outline += `H${across(index)}v${-rise}`;
  }
  one("#chart .losses").setAttribute("d", `${outline}H${across(lostFrom)}V100z`);
  one("#chart .lost").setAttribute("x", String(across(lostFrom)));
  one("#chart .lost").setAttribute("width", String(100 - across(lostFrom)));
  one("#chart-label").textContent = line.isPar ? _("Drag to skip ahead") : _("Extra moves");
  one("#chart-top").textContent = `+${Math.max(line.movesLost, 1)}`;
  one("#chart-top").hidden = line.isPar;
  one("#chart-zero").hidden = line.isPar;
  one("#chart-end").textContent = _("Move {move}", { move: line.positionAt(line.length).moves });
}

/**
 * @param {ReviewedLine} line
 * @param {number} index
 */
function mistakeItem(line, index) {
  const { step, cost, fatal, better, why } = line.steps[index];
  const position = line.positionAt(index);
  const item = fromTemplate("#moment");
  one("button", item).dataset.index = String(index);
  one("button", item).classList.toggle("lost-it", Boolean(fatal));
  one(".cost", item).textContent = fatal
    ? pgettext("a move that lost the game", "Lost")
    : `+${cost}`;
  setWords(one("strong", item), playedInWords(position, step));
  const instead = why?.instead ?? better;
  if (instead) {
    setWords(one(".better", item), _("Better: {step}", { step: stepInWords(position, instead) }));
  }
  return item;
}
