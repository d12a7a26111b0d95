/** The table during a race: ordinary play, with the rivals and the clock beside it. */

/** @import { PageData } from "../play/game_table.js" */
/** @import { Racer, Room } from "../race/types.js" */
import "./common.js";
import { asClock, counted } from "../game/wording.js";
import { request } from "../net/api.js";
import { openGameTable } from "../play/game_table.js";
import { withServer } from "../play/server_actions.js";
import { RoomFeed } from "../race/feed.js";
import { drawOutline } from "../race/outline.js";
import { nameOf, ordinal, placeInWords } from "../race/wording.js";
import { ask } from "../ui/dialogs.js";
import {
  dataIn,
  fromTemplate,
  leaveFor,
  listenToActions,
  one,
  setText,
  whileBusy,
} from "../ui/dom.js";

const TICK_MS = 250;
const CELEBRATION_MS = 2500;
const RESTART = {
  title: "Start this deal again?",
  text: "Every step is undone, and the clock runs on.",
  yes: "Replay",
};
const GIVE_UP = {
  title: "Give up this race?",
  text: "You are ranked by the cards that you have left, and stay for the rematch.",
  yes: "Give up",
};

/** @type {PageData} */
const data = dataIn("#table-data");
const play = openGameTable(data);
const { table, panels } = play;
const first = /** @type {Room} */ (data.room);
const roomPage = `/race/${first.code}`;
const feed = new RoomFeed(first, follow);
const rivals = new Map(
  first.racers.filter(({ is_you }) => !is_you).map(({ seat }) => [seat, fromTemplate("#rival")]),
);
let isLeaving = false;

one("#rivals").append(...rivals.values());
setInterval(drawClock, TICK_MS);
listenToActions({
  restart: async () => (!panels.hasGameToLose || (await ask(RESTART))) && table.undoTo(0),
  "give-up": (button) => whileBusy(button, giveUp),
});

/** @param {Room} room */
function follow(room) {
  if (room.round !== first.round) {
    location.replace(roomPage);
    return;
  }
  for (const racer of room.racers) {
    const row = rivals.get(racer.seat);
    if (row) {
      drawRival(row, racer);
    } else if (racer.place && racer.state === "won") {
      setText(one("#won-title"), placeInWords(racer.place));
    }
  }
  drawClock();
  if (room.phase === "finished" && !isLeaving) {
    isLeaving = true;
    setText(one("#won-panel .primary"), "See the results");
    setText(one(".race-clock"), "Finished");
    table.say("The race is over.");
    setTimeout(() => location.replace(roomPage), CELEBRATION_MS);
  }
}

/**
 * @param {HTMLElement} row
 * @param {Racer} racer
 */
function drawRival(row, racer) {
  const { state, place, cards_left, moves } = racer;
  const outcome = { absent: "Not here", playing: "", gave_up: "Gave up", won: ordinal(place ?? 0) };
  const inWords = `${outcome[state] || `${cards_left} left`} · ${counted(moves, "move")}`;
  if (state === "won" && row.dataset.state === "playing") {
    table.say(`${nameOf(racer)} has cleared it, and is ${outcome.won}.`);
  }
  row.dataset.state = state;
  setText(one("bdi", row), nameOf(racer));
  setText(one(".if-roomy", row), state === "absent" ? outcome.absent : inWords);
  setText(one(".if-crowded", row), outcome[state] || `${cards_left} · ${moves}`);
  drawOutline(one("svg", row), data.variant, racer.layout);
}

function drawClock() {
  if (!isLeaving && Number.isFinite(feed.msLeft)) {
    setText(one("#race-clock"), asClock(feed.msLeft));
  }
}

async function giveUp() {
  if (await ask(GIVE_UP)) {
    await withServer(play, "Giving up needs a connection.", async () => {
      await request("POST", `/races/${first.code}/give-up`);
      await leaveFor(roomPage);
    });
  }
}
