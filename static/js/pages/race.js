/** The table during a race: ordinary play, with the rivals and the clock beside it. */

/** @import { Profile, TableGame } from "../game/types.js" */
/** @import { TablePageData } from "../play/game_table.js" */
/** @import { Racer, Room } from "../race/types.js" */
import "../site/common.js";
import { formatDuration } from "../game/wording.js";
import { request } from "../net/api.js";
import { updateProfile } from "../offline/profile.js";
import { saveServerGame } from "../offline/store.js";
import { GameTable } from "../play/game_table.js";
import { withServer } from "../play/server_actions.js";
import { RoomFeed } from "../race/feed.js";
import { drawRows, leadersFirst } from "../race/lists.js";
import { drawOutline } from "../race/outline.js";
import { botRivalInWords, nameOf, ordinal, placeInWords, shortNameOf } from "../race/wording.js";
import { listenToStarts } from "../site/starting.js";
import { ask } from "../ui/dialogs.js";
import { listenToActions, navigateTo, one, readPageData, setText, whileBusy } from "../ui/dom.js";
import { _, ngettext, pgettext, sentences } from "../ui/language.js";

const TICK_MS = 250;
const CELEBRATION_MS = 2500;
const RIVALS_IN_STRIP = 3;
const RIVALS_IN_COLUMN = 7;
const RESTART = {
  title: _("Start this deal again?"),
  text: _("The clock runs on."),
  yes: _("Replay"),
};
const GIVE_UP = {
  title: _("Give up this race?"),
  text: _("You are ranked by the cards that you have left."),
  yes: _("Give up"),
};

/** @type {TablePageData & {table: TableGame, profile: Profile, room: Room}} */
const data = readPageData("#table-data");
const first = data.room;
const variant = data.variants[first.variant];
updateProfile(data.profile);
saveServerGame(data.table);
const play = new GameTable(one(".room"), data.table.game.id, { ...data, variant });
const { table } = play;
const roomPage = `/race/${first.code}`;
const feed = new RoomFeed(first, draw, { isAtTable: true });
const hasColumn = matchMedia("(width >= 1000px) and (height >= 560px) and (aspect-ratio > 1)");
const usualTitle = document.title;
const winners = new Set(first.racers.filter(({ place }) => place).map(({ seat }) => seat));
let hasBot = first.racers.some(({ is_bot }) => is_bot);
let isLeaving = false;

hasColumn.addEventListener("change", () => draw(feed.room));
document.addEventListener("visibilitychange", flagTitleIfMissed);
flagTitleIfMissed();
setInterval(drawClock, TICK_MS);
listenToStarts({ open: (id) => navigateTo(`/play/${id}`), say: table.say });
listenToActions({
  restart: async () => (!play.isInProgress || (await ask(RESTART))) && table.undoTo(0),
  "give-up": (button) => whileBusy(button, giveUp),
});

/** @param {Room} room */
function draw(room) {
  const you = room.racers.find(({ is_you }) => is_you);
  // The next race has begun, the host has removed this player, or they have given up elsewhere.
  if (room.game !== first.game || (you?.state === "gave_up" && room.phase !== "finished")) {
    location.replace(roomPage);
    return;
  }
  if (you?.place && you.state === "won") {
    setText(one("#won-title"), placeInWords(you.place));
  }
  drawRivals(room, you);
  announceNewBot(room);
  announceWins(room);
  drawClock();
  if (room.phase === "finished" && !isLeaving) {
    isLeaving = true;
    setText(one("#won-panel .primary"), _("See the results"));
    setText(one("#race-clock"), _("Finished"));
    one("#standing").hidden = true;
    table.say(_("The race is over."));
    setTimeout(() => location.replace(roomPage), CELEBRATION_MS);
  }
}

/**
 * Shows the rivals nearest to this player in the standings.
 * @param {Room} room
 * @param {Racer | undefined} you
 */
function drawRivals({ racers }, you) {
  const most = hasColumn.matches ? RIVALS_IN_COLUMN : RIVALS_IN_STRIP;
  const rivals = racers.filter((racer) => racer !== you).toSorted(leadersFirst);
  const ahead = you ? rivals.filter((rival) => leadersFirst(rival, you) < 0).length : 0;
  const from = Math.max(Math.min(ahead - Math.ceil(most / 2), rivals.length - most), 0);
  // Sorted by seat number, so that a close race does not reorder them at every step.
  const nearest = rivals.slice(from, from + most).toSorted((a, b) => a.seat - b.seat);
  const standing = _("{place} of {racers}", { place: ordinal(ahead + 1), racers: racers.length });
  setText(
    one("#standing"),
    rivals.length > 1 ? standing : pgettext("after the time that is left", "to go"),
  );
  drawRows(one("#rivals"), "#rival", nearest, (row, racer) => {
    const { state, place, cards_left, moves } = racer;
    const outcome = {
      absent: _("Not here"),
      playing: pgettext("cards", "{number} left", { number: cards_left }),
      gave_up: _("Gave up"),
      won: ordinal(place ?? 0),
    };
    row.dataset.state = state;
    setText(one("bdi", row), hasColumn.matches ? nameOf(racer) : shortNameOf(racer, racers));
    setText(one(".outcome", row), outcome[state]);
    // Translators: follows a rival's cards left, where there is little room.
    const movesSoFar = ngettext("· {count} move", "· {count} moves", moves);
    setText(one(".moves", row), state === "absent" ? "" : ` ${movesSoFar}`);
    drawOutline(one("svg", row), variant, racer.layout);
  });
}

/** @param {Room} room */
function announceNewBot({ racers }) {
  const bot = racers.find(({ is_bot }) => is_bot);
  if (bot && !hasBot) {
    hasBot = true;
    table.say(botRivalInWords(bot));
  }
}

/** @param {Room} room */
function announceWins({ racers, phase }) {
  const noHumanHasWon = !racers.some(({ seat, is_bot }) => winners.has(seat) && !is_bot);
  for (const racer of racers.filter(({ seat, state }) => state === "won" && !winners.has(seat))) {
    winners.add(racer.seat);
    const news = _("{name} has cleared it, and is {place}.", {
      name: nameOf(racer),
      place: ordinal(Number(racer.place)),
    });
    const duration = formatDuration(Math.ceil(feed.msLeft / 1000) * 1000);
    const warning = _("You have {duration} left.", { duration });
    if (!racer.is_you && phase === "running") {
      table.say(sentences(news, noHumanHasWon && !racer.is_bot && warning));
    }
  }
}

function flagTitleIfMissed() {
  const isMissed = document.hidden && play.session.position.line.length === 0;
  document.title = isMissed ? _("▶ The race has begun!") : usualTitle;
}

function drawClock() {
  if (!isLeaving && Number.isFinite(feed.msLeft)) {
    setText(one("#race-clock"), formatDuration(feed.msLeft));
  }
}

async function giveUp() {
  if (await ask(GIVE_UP)) {
    await withServer(play, _("Giving up needs a connection."), async () => {
      await request("POST", `/races/${first.code}/give-up`);
      await navigateTo(roomPage);
    });
  }
}
