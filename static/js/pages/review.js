/** The review of a game: steps through its line, with the solver's verdicts. */

/** @import { Game, Review, Settings, Variant } from "../game/types.js" */
import "../site/common.js";
import { letterOf } from "../board/keyboard.js";
import { isSameLine } from "../game/notation.js";
import { replay } from "../game/rules.js";
import { freeCards, wholeLayout } from "../game/wording.js";
import { asApiError, ensurePlayer, pollUntilDone, request, requestAndOpen } from "../net/api.js";
import { deliver } from "../offline/outbox.js";
import { ReviewedLine } from "../review/line.js";
import { Viewer } from "../review/viewer.js";
import { listenToStarts } from "../site/starting.js";
import { linkMenu } from "../table/menu.js";
import { createTable } from "../table/table.js";
import { Legend } from "../table/why.js";
import {
  closestTarget,
  listenToActions,
  navigateTo,
  one,
  readPageData,
  whileBusy,
} from "../ui/dom.js";
import { _ } from "../ui/language.js";

/** @type {{game: Game, variant: Variant, cards: string[], settings: Settings, is_sealed?: boolean, playback_of?: number}} */
const { game, variant, cards, settings, is_sealed, playback_of } = readPageData("#table-data");
const deal = { variant, cards, passes: game.passes };
const root = one(".room");
const table = createTable(root, { position: replay(deal, []), settings });
const viewer = new Viewer(table, new Legend(root, table));
one("#table").dataset.status = "review";
table.setFigure("par", game.par ?? "–");
/** @type {HTMLProgressElement} */
const progress = one("#progress");
/** @type {HTMLInputElement} */
const slider = one("#position");
/** @type {Review} */
let review;
/** @type {{own: ReviewedLine, par: ReviewedLine}} each keeps its place while the other is shown */
let lines;

const back = () => viewer.goTo(viewer.index - 1);
const next = () => viewer.goTo(viewer.index + 1);
const watch = () => viewer.togglePlaying();

listenToStarts({ open: (id) => navigateTo(`/play/${id}`), say: table.say });
listenToActions({
  load,
  back,
  next,
  watch,
  ending: () => viewer.pause(),
  own: () => viewer.follow(lines.own),
  par: watchPar,
  try: (button) => whileBusy(button, tryFromHere),
});
linkMenu(root, game);

/** @type {Record<string, () => void>} */
const letters = {
  f: () => table.announce(freeCards(table.position())),
  l: () => table.announce(wholeLayout(table.position())),
};
/** @type {Record<string, () => void>} */
const keys = {
  arrowleft: back,
  arrowright: next,
  home: () => viewer.goTo(0),
  end: () => viewer.goTo(Infinity),
  " ": watch,
  ...(settings.letter_keys && letters),
};

document.addEventListener("keydown", (event) => {
  const owners = event.key === " " ? "dialog, button" : "dialog";
  const isIgnored = closestTarget(event, owners) || event.ctrlKey || event.metaKey || event.altKey;
  const action = keys[letterOf(event)];
  if (action && !isIgnored) {
    event.preventDefault();
    action();
  }
});
slider.addEventListener("input", () => viewer.goTo(slider.valueAsNumber));
one("#moments").addEventListener("click", (event) => {
  const moment = closestTarget(event, "[data-index]");
  if (moment) {
    viewer.goTo(Number(moment.dataset.index));
    root.scrollIntoView();
  }
});

if (!progress.hidden) {
  load();
}

async function load() {
  showWaiting(_("Working it out"), "");
  try {
    review = await finishedReview();
  } catch (error) {
    showWaiting(_("No review yet"), asApiError(error).message, true);
    return;
  }
  lines = { own: new ReviewedLine(deal, review, false), par: new ReviewedLine(deal, review, true) };
  one("#waiting").hidden = true;
  table.setFigure("par", review.par);
  if (review.steps.length === 0) {
    watchPar();
  } else {
    viewer.follow(lines.own);
  }
}

/** @returns {Promise<Review>} */
async function finishedReview() {
  if (playback_of) {
    await ensurePlayer();
    const { line } = await request("POST", `/results/${playback_of}/line`);
    return { version: 0, par: Number(game.par), steps: [], par_line: line, isPlayback: true };
  }
  await deliver(game.id);
  // While solutions are hidden (sealed), the report gives costs but no better steps.
  const kind = is_sealed ? "report" : "review";
  const answer = await pollUntilDone(`/games/${game.id}/${kind}`, ({ done, total }) => {
    progress.max = total;
    progress.value = done;
  });
  return { par_line: [], ...answer };
}

/**
 * @param {string} title
 * @param {string} note
 */
function showWaiting(title, note, hasFailed = false) {
  one("#waiting-title").textContent = title;
  one("#waiting-note").textContent = note;
  one('[data-action="load"]').textContent = _("Try again");
  one("#waiting-actions").hidden = !hasFailed;
  progress.hidden = hasFailed;
}

function watchPar() {
  viewer.follow(lines.par);
  viewer.togglePlaying();
}

async function tryFromHere() {
  if (!viewer.canTry) {
    table.say(_("There is nothing to try from here. Go back a few moves."));
    return;
  }
  const at = viewer.line?.isPar ? 0 : viewer.index;
  await branch(at, review.version).catch((error) => table.say(asApiError(error).message));
}

/**
 * @param {number} at
 * @param {number} version
 * @returns {Promise<void>}
 */
async function branch(at, version) {
  try {
    await requestAndOpen(`/games/${game.id}/branch`, { at, version });
  } catch (error) {
    /** @type {Game | undefined} */
    const present = asApiError(error).game;
    if (!present) {
      throw error;
    }
    const shown = review.steps.slice(0, at).map(({ step }) => step);
    if (isSameLine(shown, present.line.slice(0, at))) {
      return branch(at, present.version);
    }
    table.say(_("This game has changed. Reload the page."));
  }
}
