/** @import { Game, Progress, Review, Settings, Variant } from "../game/types.js" */
import "./common.js";
import { freeCards, wholeLayout } from "../game/wording.js";
import { asApiError, openGame, request } from "../net/api.js";
import { Tour } from "../review/tour.js";
import { Viewer } from "../review/viewer.js";
import { closeDialogsOnOutsideTap, showDialog } from "../ui/dialogs.js";
import { listenToActions, one, targetOf, whileBusy } from "../ui/dom.js";

/** @type {{game: Game, variant: Variant, settings: Settings}} */
const { game, variant, settings } = JSON.parse(one("#table-data").textContent ?? "");
const viewer = new Viewer(variant, game);
/** @type {HTMLProgressElement} */
const progress = one("#progress");
/** @type {HTMLInputElement} */
const slider = one("#position");
/** @type {Review} */
let review;

const back = () => viewer.goTo(viewer.index - 1);
const next = () => viewer.goTo(viewer.index + 1);
const watch = () => viewer.togglePlaying();

listenToActions({
  load,
  back,
  next,
  watch,
  own: () => viewer.follow(new Tour(variant, game, review, false)),
  par: watchPar,
  try: (button) => whileBusy(button, tryFromHere),
  menu: () => showDialog("#menu"),
});
closeDialogsOnOutsideTap();

/** @type {Record<string, () => void>} */
const letters = {
  f: () => viewer.voice.announce(freeCards(viewer.board.scene)),
  l: () => viewer.voice.announce(wholeLayout(viewer.board.scene)),
};
/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: back,
  ArrowRight: next,
  Home: () => viewer.goTo(0),
  End: () => viewer.goTo(Infinity),
  " ": watch,
  ...(settings.letter_keys && letters),
};

document.addEventListener("keydown", (event) => {
  const owners = event.key === " " ? "dialog, button" : "dialog";
  const isOthers = targetOf(event, owners) || event.ctrlKey || event.metaKey || event.altKey;
  if (keys[event.key] && !isOthers) {
    event.preventDefault();
    keys[event.key]();
  }
});
slider.addEventListener("input", () => viewer.goTo(slider.valueAsNumber));
one("#moments").addEventListener("click", (event) => {
  const moment = targetOf(event, "[data-index]");
  if (moment) {
    viewer.goTo(Number(moment.dataset.index));
    one(".room").scrollIntoView();
  }
});

if (!progress.hidden) {
  load();
}

async function load() {
  showWaiting("Working it out", "The solver is looking for the best step in every position.");
  try {
    review = await finishedReview();
  } catch (error) {
    showWaiting("No review yet", asApiError(error).message, true);
    return;
  }
  one("#waiting").hidden = true;
  if (review.steps.length === 0) {
    watchPar();
  } else {
    viewer.follow(new Tour(variant, game, review, false));
  }
}

async function finishedReview() {
  for (;;) {
    /** @type {Review | Progress} */
    const answer = await request("POST", `/games/${game.id}/review`);
    if ("steps" in answer) {
      return answer;
    }
    progress.max = answer.total;
    progress.value = answer.done;
  }
}

/**
 * @param {string} title
 * @param {string} note
 */
function showWaiting(title, note, hasFailed = false) {
  one("#waiting-title").textContent = title;
  one("#waiting-note").textContent = note;
  one('[data-action="load"]').textContent = "Try again";
  one("#waiting-actions").hidden = !hasFailed;
  progress.hidden = hasFailed;
}

function watchPar() {
  viewer.follow(new Tour(variant, game, review, true));
  viewer.togglePlaying();
}

async function tryFromHere() {
  if (!viewer.canTry) {
    viewer.voice.say("There is no game left to win from here. Go back a little.");
    return;
  }
  try {
    await openGame(`/games/${game.id}/branch`, { at: viewer.tour?.isPar ? 0 : viewer.index });
  } catch (error) {
    viewer.voice.say(asApiError(error).message);
  }
}
