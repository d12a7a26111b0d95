/** The table of a puzzle or a lesson. The server judges each step, and this shows its verdict. */

/** @import { Profile, Puzzle, TableGame } from "../game/types.js" */
/** @import { TablePageData } from "../play/game_table.js" */
/** @import { Part } from "../ui/language.js" */
import "../site/common.js";
import { isPileStep, placesToLight } from "../game/notation.js";
import { replay } from "../game/rules.js";
import { asApiError, requestAndOpen } from "../net/api.js";
import { updateProfile } from "../offline/profile.js";
import { saveServerGame } from "../offline/store.js";
import { listenToMute } from "../play/mute.js";
import { Session } from "../play/session.js";
import { Sync } from "../play/sync.js";
import { listenToStarts } from "../site/starting.js";
import { setWords } from "../table/card_pictures.js";
import { linkMenu } from "../table/menu.js";
import { createTable } from "../table/table.js";
import { Legend } from "../table/why.js";
import {
  all,
  listenToActions,
  navigateTo,
  one,
  readPageData,
  setText,
  visibleText,
  whileBusy,
} from "../ui/dom.js";
import { _, Phrase } from "../ui/language.js";

const TASK = _("The tempting move loses. Find the win.");
const STILL_OPEN = _("Good. Keep going.");
const SOLVED = _("You got past the trap.");

/** @typedef {{task: Part[], moral: Part[], guide: [string, Part[]][]}} Lesson */

/** @type {TablePageData & {table: TableGame, profile: Profile, lesson: Lesson | null}} */
const data = readPageData("#table-data");
const { lesson, settings } = data;
const { game } = data.table;
const guide = lesson?.guide ?? [];
updateProfile(data.profile);
saveServerGame(data.table);
const rules = { variant: data.variants[game.variant], showsEveryCard: guide.length === 0 };
const session = new Session(game.id, rules);
const root = one(".room");
const panel = one("#puzzle-panel");
const table = createTable(root, { position: session.position, settings, controls: { onSteps } });
const legend = new Legend(root, table);
const sync = new Sync(session, table, { draw, say: table.say });
let spoken = "";

listenToActions({
  replay: (button) =>
    whileBusy(button, () =>
      requestAndOpen(`/games/${game.id}/replay`).catch((error) =>
        table.say(asApiError(error).message),
      ),
    ),
});
listenToStarts({ open: (id) => navigateTo(`/play/${id}`), say: table.say });
listenToMute(settings, { root });
linkMenu(root, game);
sync.update();

function puzzle() {
  return /** @type {Puzzle} */ (session.game.puzzle);
}

function stepsTaken() {
  return session.position.line.length - game.start_steps;
}

/** @param {string[]} steps */
function onSteps(steps) {
  const isOffGuide = steps.some((step, index) => step !== guide[stepsTaken() + index]?.[0]);
  if (puzzle().state !== "open") {
    table.mark({});
    table.say(_("This attempt is over."));
  } else if (guide.length > 0 && isOffGuide) {
    table.mark({});
    table.say(_("For now, tap what is lit in blue."));
  } else {
    session.play(steps);
    draw();
  }
}

function draw() {
  const { state, why, rating, change } = puzzle();
  const { position } = session;
  const hasJustEnded = table.element.dataset.status === "open" && state !== "open";
  // A failed puzzle is shown as it stood before the step that failed it.
  table.show(why ? replay(position.deal, position.line.slice(0, why.at)) : position);
  if (why) {
    legend.showLoss(why);
  } else {
    table.pinMarks({ hinted: placesToLight(guide[stepsTaken()]?.[0] ?? "") });
  }
  sync.showStatus();
  table.element.dataset.status = state;
  for (const actions of all("[data-when]")) {
    actions.hidden = actions.dataset.when !== state;
  }
  const [title, text] = words();
  one("#puzzle-title").hidden = !title;
  setWords(one("#puzzle-title"), title);
  setWords(one("#puzzle-text"), text);
  const moved = _("Rating {rating} ({change})", {
    rating: String(rating),
    change: signed(Number(change)),
  });
  setText(one("#puzzle-rating"), rating === null ? "" : moved);
  if (visibleText(panel) !== spoken) {
    spoken = visibleText(panel);
    table.announce(spoken);
  }
  if (hasJustEnded) {
    panel.focus({ preventScroll: true });
    if (state === "solved") {
      table.cheer();
    }
  }
}

/** The panel's title and text. */
function words() {
  const { state, why } = puzzle();
  if (why) {
    return [_("That move loses"), new Phrase(why.text_parts)];
  }
  if (state === "solved") {
    const safe = session.position.isWon ? _("You have cleared it.") : SOLVED;
    return lesson ? [_("Well done!"), new Phrase(lesson.moral)] : [_("Solved!"), safe];
  }
  if (lesson) {
    return ["", new Phrase(guide[stepsTaken()]?.[1] ?? lesson.task)];
  }
  const judged = session.game.line.slice(game.start_steps);
  return ["", session.isSaved && !judged.every(isPileStep) ? STILL_OPEN : TASK];
}

/** @param {number} number */
function signed(number) {
  return number < 0 ? `−${-number}` : `+${number}`;
}
