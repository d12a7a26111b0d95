/** @import { ReviewedLine } from "./line.js" */
import { stepInWords } from "../game/wording.js";
import { setWords } from "../table/card_pictures.js";
import { all, fromTemplate, one, setAttribute } from "../ui/dom.js";
import { _, ngettext, sentences } from "../ui/language.js";
import { moveInWords, summaryOf, verdictOn } from "./commentary.js";

const CHART_HEIGHT = 98;
const RED = _("In the red part, the game was lost.");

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
  one('[data-action="try"]').textContent = line.isPar ? _("Play this deal") : _("Try from here");
  one("#position").setAttribute("max", String(line.length));
  one("#moments").replaceChildren(...line.worstFirst.map((index) => moment(line, index)));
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
  slider.ariaValueText = ngettext(
    "After {index} of {count} step",
    "After {index} of {count} steps",
    line.length,
    { index },
  );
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
  one("#chart-label").textContent = line.isPar
    ? _("Drag along the chart to move through the game.")
    : sentences(_("This shows how the extra moves added up."), line.fatalIndex >= 0 && RED);
  one("#chart-top").textContent = `+${Math.max(line.movesLost, 1)}`;
  one("#chart-end").textContent = _("Move {move}", { move: line.positionAt(line.length).moves });
}

/**
 * @param {ReviewedLine} line
 * @param {number} index
 */
function moment(line, index) {
  const { step, cost, fatal, better } = line.steps[index];
  const position = line.positionAt(index);
  const item = fromTemplate("#moment");
  one("button", item).dataset.index = String(index);
  one("button", item).classList.toggle("lost-it", Boolean(fatal));
  one(".cost", item).textContent = fatal ? _("Fatal") : `+${cost}`;
  setWords(one("strong", item), moveInWords(position, step));
  const instead = better ? _("Better: {step}", { step: stepInWords(position, better) }) : "";
  setWords(one("small", item), fatal ? _("This step lost the game.") : instead);
  return item;
}
