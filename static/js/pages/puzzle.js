/** The table of a puzzle, drill or lesson. The server judges each step. */

/** @import { Position } from "../game/rules.js" */
/** @import { Profile, Puzzle, TableGame } from "../game/types.js" */
/** @import { TablePageData } from "../play/game_table.js" */
/** @import { Part } from "../ui/language.js" */
import "../site/common.js";
import { artworkLoaded, faceStyleFor } from "../board/artwork.js";
import { Card } from "../board/card.js";
import { cardName } from "../game/card_names.js";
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
import { _, ngettext, Phrase } from "../ui/language.js";

const TASK = _("The obvious move loses. Find a better one.");
const STILL_OPEN = _("Good. Keep going.");
const SOLVED = _("You got past the trap.");
const CLEAR_THE_REST = _("Now clear the rest.");
const DRILL = _("You went wrong here. Find a better pair.");
const DISGUISED_DRILL = _("This is the same trap with other cards. Find a safe pair.");
const CHECKING = _("Checking that move…");
const STILL_WINS = _("After that move, you can still win.");

/** @typedef {{task: Part[], about: string, moral: Part[], guide: [string, Part[]][]}} Lesson */

/** @type {TablePageData & {table: TableGame, profile: Profile, lesson: Lesson | null}} */
const data = readPageData("#table-data");
const { lesson, settings } = data;
const { game } = data.table;
const guide = lesson?.guide ?? [];
updateProfile(data.profile);
saveServerGame(data.table);
const session = new Session(game.id, { variant: data.variants[game.variant] });
const root = one(".room");
const panel = one("#puzzle-panel");
const opening = replay(session.position.deal, game.line.slice(0, game.start_steps));
dropEmptyRows();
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
artworkLoaded.then(spreadPiles);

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
    table.say(_("For now, follow the blue light."));
  } else {
    session.play(steps);
    draw();
  }
}

function draw() {
  const { state, why } = puzzle();
  const { position } = session;
  const hasJustEnded = table.element.dataset.status === "open" && state !== "open";
  // A failed puzzle is shown as it stood before the step that failed it.
  table.show(why ? replay(position.deal, position.line.slice(0, why.at)) : position);
  if (why) {
    legend.showLoss(why);
  } else {
    table.pinMarks({ hinted: placesToLight(guide[stepsTaken()]?.[0] ?? "") });
  }
  spreadPiles();
  sync.showStatus();
  table.element.dataset.status = state;
  for (const actions of all("[data-when]")) {
    actions.hidden = actions.dataset.when !== state;
  }
  const [title, text] = words();
  one("#puzzle-title").hidden = !title;
  setWords(one("#puzzle-title"), title);
  setWords(one("#puzzle-text"), text);
  setText(one("#puzzle-outcome"), outcome());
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

/** Collapses the rows that are empty from the start. */
function dropEmptyRows() {
  const { slots } = opening.variant;
  const rows = slots
    .filter(({ slot }) => opening.cardAt(String(slot)) !== null)
    .map(({ row }) => row);
  root.style.setProperty("--first-row", String(Math.min(...rows)));
  root.style.setProperty("--last-row", String(Math.max(...rows)));
  all(".row-numbers > span").forEach((number, row) => {
    number.hidden = !rows.includes(row);
  });
}

/** Shows every card of the deck and the waste, from the top. Those that are not free are shaded. */
function spreadPiles() {
  const position = table.position();
  const free = position.freePlaces.map((place) => position.cardAt(place));
  const style = faceStyleFor(0);
  for (const list of all("[data-spread]")) {
    const pile = position.cards[list.dataset.spread === "deck" ? "deck" : "waste"];
    list.dataset.face = style;
    list.style.setProperty("--count", String(Math.max(pile.length, 1)));
    list.replaceChildren();
    for (const number of pile) {
      const face = position.deal.cards[number];
      const item = list.appendChild(document.createElement("li"));
      const card = new Card(item);
      card.setFace(face, style);
      card.setPose({ x: 0, y: 0, z: 0, isFaceUp: true, isCovered: !free.includes(number) }, false);
      card.element.role = "img";
      card.element.ariaLabel = cardName(face);
    }
  }
}

/** The panel's title and text. */
function words() {
  const { state, why, drill } = puzzle();
  if (why) {
    return [_("That move loses"), new Phrase(why.text_parts)];
  }
  if (state === "solved") {
    const safe = session.position.isWon ? _("You have cleared it.") : drill ? STILL_WINS : SOLVED;
    return lesson ? [_("Well done!"), new Phrase(lesson.moral)] : [_("Solved!"), safe];
  }
  if (lesson) {
    const isPastTask =
      countCleared(session.position, lesson.about) > countCleared(opening, lesson.about);
    return ["", isPastTask ? CLEAR_THE_REST : new Phrase(guide[stepsTaken()]?.[1] ?? lesson.task)];
  }
  if (drill) {
    const task = drill.disguised ? DISGUISED_DRILL : DRILL;
    return ["", session.position.line.slice(game.start_steps).every(isPileStep) ? task : CHECKING];
  }
  const judged = session.game.line.slice(game.start_steps);
  return ["", session.isSaved && !judged.every(isPileStep) ? STILL_OPEN : TASK];
}

/**
 * @param {Position} position
 * @param {string} rank
 */
function countCleared({ cards, deal }, rank) {
  return cards.cleared.filter((card) => deal.cards[card][0] === rank).length;
}

/** What the attempt has done to the rating, or to the drill. */
function outcome() {
  const { rating, change, drill } = puzzle();
  if (drill?.retired) {
    return _("That’s twice in a row. You have learnt this one.");
  }
  if (drill?.returns_in_days) {
    return ngettext(
      "This drill returns in {count} day.",
      "This drill returns in {count} days.",
      drill.returns_in_days,
    );
  }
  const figures = { rating: String(rating), change: signed(Number(change)) };
  return rating === null ? "" : _("Rating {rating} ({change})", figures);
}

/** @param {number} number */
function signed(number) {
  return number < 0 ? `−${-number}` : `+${number}`;
}
