/** A race's room: who is here, the host's choices, the countdown and the results. */

import { asApiError, becomeGuest, openGame, request } from "../net/api.js";
import { RoomFeed } from "../race/feed.js";
import { drawMatch, drawMembers, drawStandings } from "../race/lists.js";
import { cueStart, drawClock } from "../race/stage.js";
import { headlinesOf } from "../race/wording.js";
import { ask } from "../ui/dialogs.js";
import { all, dataIn, leaveFor, listenToActions, one, setText, whileBusy } from "../ui/dom.js";
import { _, sentences } from "../ui/language.js";
import { listenToNickname, saveNickname } from "../ui/nickname.js";
import { toast } from "../ui/toast.js";
/** @import { Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
import { raceNow } from "./site.js";

const TICK_MS = 100;
const LEAVE = {
  title: _("Leave the room?"),
  text: _("That gives up your race. You are ranked by the cards that you have left."),
  yes: _("Leave"),
};
const END = {
  title: _("End the race for everyone?"),
  text: _("Those still playing are ranked by the cards that they have left."),
  yes: _("End the race"),
};
const END_MATCH = {
  title: _("End the match now?"),
  text: _("The races so far decide it."),
  yes: _("End the match"),
};

/** @type {{room: Room, variant: Variant, most_members: number}} */
const data = dataIn("#room-data");
const path = `/races/${data.room.code}`;
const feed = new RoomFeed(data.room, draw);
const sitOut = /** @type {HTMLInputElement} */ (one("#sitting-out input"));
const buttonFor = (/** @type {string} */ action) => one(`[data-action="${action}"]`);
let shownPhase = data.room.phase;
let wasMember = false;
let isLeaving = false;

listenToActions({
  join: (button) => attempt(button, join),
  start: (button) => attempt(button, () => change("POST", "/start")),
  "race-again": (button) => attempt(button, raceAgain),
  sit: (button) => attempt(button, sit),
  challenge: (button) => attempt(button, challenge),
  "add-bot": (button) => attempt(button, () => addBot(String(button.dataset.strength))),
  remove: (button) => attempt(button, () => remove(String(button.dataset.member))),
  end: (button) => attempt(button, () => changeIfSure(END, "/end")),
  "end-match": (button) => attempt(button, () => changeIfSure(END_MATCH, "/end-match")),
  leave: (button) => attempt(button, leave),
});
one("#rounds").addEventListener("change", ({ target }) => {
  const rounds = Number(/** @type {HTMLInputElement} */ (target).value);
  attempt(one("#rounds"), () => change("PATCH", "", { rounds }));
});
sitOut.addEventListener("change", async () => {
  await attempt(sitOut, () => change("PATCH", "/me", { sits_out: sitOut.checked }));
  offerSittingOut(feed.room);
});
// Joining again is what shows a member's new name to the others.
listenToNickname(async () => {
  if (wasMember) {
    await attempt(buttonFor("join"), join);
  }
});
setInterval(() => drawClock(feed), TICK_MS);

/** @param {Room} room */
function draw(room) {
  const { phase, members } = room;
  const member = members.find(({ is_you }) => is_you);
  const isFull = members.length >= data.most_members;
  const [headline, subline] = headlinesOf(room, isFull);
  const isRacing = phase === "countdown" || phase === "running";

  one("#room").dataset.phase = phase;
  one("#room").dataset.inviting = String(member === members[0] && !room.round);
  setText(one("#headline"), headline);
  setText(one("#subline"), subline);
  offerActions(room, isFull);
  offerSittingOut(room);
  offerHostsChoices(room, Boolean(member?.is_host) && !isRacing, isFull);
  drawStandings(room, data.variant);
  drawMatch(room);
  drawMembers(
    room,
    ({ is_you, is_bot }) => Boolean(member?.is_host) && !is_you && !(is_bot && isRacing),
  );
  drawClock(feed);
  if (phase !== shownPhase && phase === "countdown") {
    one(".stage").scrollIntoView({ block: "nearest" });
  }
  if (wasMember && !member && !isLeaving && !room.was_removed) {
    toast(_("You are no longer in this room."));
  }
  shownPhase = phase;
  wasMember = Boolean(member);
  if (cueStart(room) && phase === "running") {
    attempt(buttonFor("sit"), sit);
  }
}

/**
 * @param {Room} room
 * @param {boolean} isFull
 */
function offerActions(room, isFull) {
  const { phase, members, match } = room;
  const member = members.find(({ is_you }) => is_you);
  const state = room.racers.find(({ is_you }) => is_you)?.state;
  const isOver = phase === "finished";
  const isDone = isOver || state === "won" || state === "gave_up";
  const next =
    match && !match.is_over ? _("Next race") : room.round ? _("Rematch") : _("Start the race");
  const isNewMatch = room.rounds > 1 && (!match || match.is_over);
  const canJoin = !member && !isFull && !room.is_public && !room.was_removed;

  offer(buttonFor("join"), canJoin, phase === "lobby" ? _("Join the race") : _("Join the room"));
  offer(buttonFor("start"), room.can_start, isNewMatch ? _("Start a match") : next);
  offer(buttonFor("race-again"), room.is_public && (!member || (isDone && !room.can_start)));
  offer(buttonFor("sit"), phase === "running" && (state === "absent" || state === "playing"));
  offer(one("#review"), isOver && room.game);
  offer(buttonFor("challenge"), isOver && state === "won");
  offer(buttonFor("end"), room.can_end && phase === "running");
  offer(one("#elsewhere"), !member && (!canJoin || phase !== "lobby"));
  offer(buttonFor("leave"), member);
  one("#review").setAttribute("href", `/review/${room.game}`);
}

/** @param {Room} room */
function offerSittingOut(room) {
  const member = room.members.find(({ is_you }) => is_you);
  offer(one("#sitting-out"), member && !room.is_public && !isPlaying(room));
  if (!sitOut.hasAttribute("aria-busy")) {
    sitOut.checked = Boolean(member?.sits_out);
  }
}

/** @param {Room} room */
function isPlaying({ phase, racers }) {
  return phase === "running" && racers.some(({ is_you, state }) => is_you && state === "playing");
}

/**
 * @param {Room} room
 * @param {boolean} isOffered
 * @param {boolean} isFull
 */
function offerHostsChoices({ match, rounds }, isOffered, isFull) {
  const isMidMatch = match && !match.is_over;
  offer(one("#hosting"), isOffered);
  offer(one("#ending"), isMidMatch);
  offer(one("#bots"), !isFull);
  offer(one("#rounds"), !isMidMatch);
  for (const input of /** @type {HTMLInputElement[]} */ (all("#rounds:not([aria-busy]) input"))) {
    input.checked = Number(input.value) === rounds;
  }
}

/**
 * @param {HTMLElement} element
 * @param {unknown} isOffered
 * @param {string} [text]
 */
function offer(element, isOffered, text) {
  element.hidden = !isOffered;
  if (isOffered && text) {
    setText(element, text);
  }
}

/**
 * @param {string} method
 * @param {string} action
 * @param {object} [body]
 */
async function change(method, action, body) {
  feed.take(await request(method, `${path}${action}`, body));
}

async function join() {
  if (!(await saveNickname())) {
    return;
  }
  await becomeGuest();
  await change("POST", "/join");
  feed.connect();
}

function sit() {
  return openGame(`${path}/game`);
}

async function challenge() {
  /** @type {{code: string}} */
  const { code } = await request("POST", `/games/${feed.room.game}/challenge`);
  await leaveFor(`/challenge/${code}`);
}

/** @param {string} strength */
async function addBot(strength) {
  await change("POST", "/bots", { strength });
  toast(_("{name} has joined.", { name: feed.room.members.at(-1)?.name }));
  if (feed.room.members.length === 2) {
    buttonFor("start").focus();
  }
}

/** @param {string} id */
async function remove(id) {
  const { members, match } = feed.room;
  const member = members.find((each) => each.id === id);
  const wayBack = member?.is_away
    ? _("They are away, so they can join again by the link.")
    : _("They will not be able to join this room again.");
  const text = sentences(match && !match.is_over && _("They lose their points."), wayBack);
  const title = _("Remove {name}?", { name: member?.name });
  if (member?.is_bot || (await ask({ title, text, yes: _("Remove") }))) {
    await request("DELETE", `${path}/members/${id}`);
    await change("POST", "/here");
  }
}

/**
 * @param {typeof END} question
 * @param {string} action
 */
async function changeIfSure(question, action) {
  if (await ask(question)) {
    await change("POST", action);
  }
}

async function leave() {
  if (isPlaying(feed.room) && !(await ask(LEAVE))) {
    return;
  }
  await goOut();
  await leaveFor(feed.room.is_public ? "/" : "/friends");
}

/** The new seat comes first, as an empty room closes and this page would then say so. */
async function raceAgain() {
  const code = await raceNow(feed.room.variant);
  if (code !== feed.room.code) {
    await goOut();
  }
  await leaveFor(`/race/${code}`);
}

async function goOut() {
  isLeaving = true;
  await request("POST", `${path}/leave`).catch((error) => {
    // Not in the room: an earlier try went through.
    if (!["not_allowed", "expired"].includes(asApiError(error).code ?? "")) {
      throw error;
    }
  });
}

/**
 * @param {HTMLElement} control
 * @param {() => Promise<void>} work
 */
function attempt(control, work) {
  return whileBusy(control, () => work().catch((error) => toast(asApiError(error).message)));
}
