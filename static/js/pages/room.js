/** A race's room: who is here, the host's choices, the countdown and the results. */

import { listenToNickname, saveNickname } from "../forms/nickname.js";
import { asApiError, ensurePlayer, request, requestAndOpen } from "../net/api.js";
import { RoomFeed } from "../race/feed.js";
import { drawMatch, drawMembers, drawStandings } from "../race/lists.js";
import { alertToStart, drawClock } from "../race/stage.js";
import { headlinesOf } from "../race/wording.js";
import { ask } from "../ui/dialogs.js";
import {
  all,
  listenToActions,
  navigateTo,
  one,
  readPageData,
  setText,
  whileBusy,
} from "../ui/dom.js";
import { _, sentences } from "../ui/language.js";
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
const data = readPageData("#room-data");
const path = `/races/${data.room.code}`;
const feed = new RoomFeed(data.room, draw);
const sitOut = /** @type {HTMLInputElement} */ (one("#sitting-out input"));
const buttonFor = (/** @type {string} */ action) => one(`[data-action="${action}"]`);
let shownPhase = data.room.phase;
let wasMember = false;
let isLeaving = false;

listenToActions({
  join: (button) => runAction(button, join),
  start: (button) => runAction(button, () => change("POST", "/start")),
  "race-again": (button) => runAction(button, raceAgain),
  sit: (button) => runAction(button, openTable),
  challenge: (button) => runAction(button, challenge),
  "add-bot": (button) => runAction(button, () => addBot(String(button.dataset.strength))),
  remove: (button) => runAction(button, () => remove(String(button.dataset.member))),
  end: (button) => runAction(button, () => changeIfSure(END, "/end")),
  "end-match": (button) => runAction(button, () => changeIfSure(END_MATCH, "/end-match")),
  leave: (button) => runAction(button, leave),
});
one("#rounds").addEventListener("change", ({ target }) => {
  const rounds = Number(/** @type {HTMLInputElement} */ (target).value);
  runAction(one("#rounds"), () => change("PATCH", "", { rounds }));
});
sitOut.addEventListener("change", async () => {
  await runAction(sitOut, () => change("PATCH", "/me", { sits_out: sitOut.checked }));
  drawSittingOut(feed.room);
});
// Joining again is what shows a member's new name to the others.
listenToNickname(async () => {
  if (wasMember) {
    await runAction(buttonFor("join"), join);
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
  drawActions(room, isFull);
  drawSittingOut(room);
  drawHostControls(room, Boolean(member?.is_host) && !isRacing, isFull);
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
  if (alertToStart(room) && phase === "running") {
    runAction(buttonFor("sit"), openTable);
  }
}

/**
 * @param {Room} room
 * @param {boolean} isFull
 */
function drawActions(room, isFull) {
  const { phase, members, match } = room;
  const member = members.find(({ is_you }) => is_you);
  const state = room.racers.find(({ is_you }) => is_you)?.state;
  const isOver = phase === "finished";
  const isDone = isOver || state === "won" || state === "gave_up";
  const next =
    match && !match.is_over ? _("Next race") : room.round ? _("Rematch") : _("Start the race");
  const isNewMatch = room.rounds > 1 && (!match || match.is_over);
  const canJoin = !member && !isFull && !room.is_public && !room.was_removed;

  showControl(
    buttonFor("join"),
    canJoin,
    phase === "lobby" ? _("Join the race") : _("Join the room"),
  );
  showControl(buttonFor("start"), room.can_start, isNewMatch ? _("Start a match") : next);
  showControl(buttonFor("race-again"), room.is_public && (!member || (isDone && !room.can_start)));
  showControl(buttonFor("sit"), phase === "running" && (state === "absent" || state === "playing"));
  showControl(one("#review"), isOver && room.game);
  showControl(buttonFor("challenge"), isOver && state === "won");
  showControl(buttonFor("end"), room.can_end && phase === "running");
  showControl(one("#elsewhere"), !member && (!canJoin || phase !== "lobby"));
  showControl(buttonFor("leave"), member);
  one("#review").setAttribute("href", `/review/${room.game}`);
}

/** @param {Room} room */
function drawSittingOut(room) {
  const member = room.members.find(({ is_you }) => is_you);
  showControl(one("#sitting-out"), member && !room.is_public && !isPlaying(room));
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
 * @param {boolean} isShown
 * @param {boolean} isFull
 */
function drawHostControls({ match, rounds }, isShown, isFull) {
  const isMidMatch = match && !match.is_over;
  showControl(one("#hosting"), isShown);
  showControl(one("#ending"), isMidMatch);
  showControl(one("#bots"), !isFull);
  showControl(one("#rounds"), !isMidMatch);
  for (const input of /** @type {HTMLInputElement[]} */ (all("#rounds:not([aria-busy]) input"))) {
    input.checked = Number(input.value) === rounds;
  }
}

/**
 * @param {HTMLElement} element
 * @param {unknown} isShown
 * @param {string} [text]
 */
function showControl(element, isShown, text) {
  element.hidden = !isShown;
  if (isShown && text) {
    setText(element, text);
  }
}

/**
 * @param {string} method
 * @param {string} action
 * @param {object} [body]
 */
async function change(method, action, body) {
  feed.update(await request(method, `${path}${action}`, body));
}

async function join() {
  if (!(await saveNickname())) {
    return;
  }
  await ensurePlayer();
  await change("POST", "/join");
  feed.connect();
}

function openTable() {
  return requestAndOpen(`${path}/game`);
}

async function challenge() {
  /** @type {{code: string}} */
  const { code } = await request("POST", `/games/${feed.room.game}/challenge`);
  await navigateTo(`/challenge/${code}`);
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
  await leaveRoom();
  await navigateTo(feed.room.is_public ? "/" : "/friends");
}

/** Joins the new room before leaving this one, which closes when it is empty. */
async function raceAgain() {
  const code = await raceNow(feed.room.variant);
  if (code !== feed.room.code) {
    await leaveRoom();
  }
  await navigateTo(`/race/${code}`);
}

async function leaveRoom() {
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
function runAction(control, work) {
  return whileBusy(control, () => work().catch((error) => toast(asApiError(error).message)));
}
