/** @import { Variant } from "../game/types.js" */
/** @import { Room } from "../race/types.js" */
import "./site.js";
import { asClock } from "../game/wording.js";
import { asApiError, becomeGuest, openGame, request } from "../net/api.js";
import { RoomFeed } from "../race/feed.js";
import { drawMembers, drawStandings } from "../race/lists.js";
import { headlinesOf } from "../race/wording.js";
import { dataIn, leaveFor, listenToActions, one, setText, whileBusy } from "../ui/dom.js";
import { listenToNickname, saveNickname } from "../ui/nickname.js";
import { toast } from "../ui/toast.js";

const TICK_MS = 100;

/** @type {{room: Room, variant: Variant, most_members: number}} */
const data = dataIn("#room-data");
const path = `/races/${data.room.code}`;
const feed = new RoomFeed(data.room, draw);
const buttonFor = (/** @type {string} */ action) => one(`[data-action="${action}"]`);

listenToActions({
  join: (button) => attempt(button, join),
  start: (button) => attempt(button, async () => feed.take(await request("POST", `${path}/start`))),
  sit: (button) => attempt(button, sit),
  leave: (button) => attempt(button, leave),
});
// Joining again is what shows a member's new name to the others.
listenToNickname(async () => {
  if (feed.room.members.some(({ is_you }) => is_you)) {
    await attempt(buttonFor("join"), join);
  }
});
setInterval(drawClock, TICK_MS);

/** @param {Room} room */
function draw(room) {
  const { phase, members, racers } = room;
  const member = members.find(({ is_you }) => is_you);
  const racer = racers.find(({ is_you }) => is_you);
  const isFull = members.length >= data.most_members;
  const [headline, subline] = headlinesOf(room, isFull);
  const isDue = member && phase === "running" && racer?.state === "absent";

  one("#room").dataset.phase = phase;
  one("#room").dataset.alone = String(Boolean(member) && members.length === 1 && !room.round);
  setText(one("#headline"), headline);
  setText(one("#subline"), subline);
  offer(
    buttonFor("join"),
    !member && !isFull,
    phase === "lobby" ? "Join the race" : "Join the room",
  );
  offer(buttonFor("start"), room.can_start, room.round ? "Rematch" : "Start the race");
  offer(buttonFor("sit"), isDue || (phase === "running" && racer?.state === "playing"));
  offer(buttonFor("leave"), member);
  offer(one("#review"), phase === "finished" && room.game);
  offer(one("#elsewhere"), !member && (isFull || phase !== "lobby"));
  one("#review").setAttribute("href", `/review/${room.game}`);
  drawStandings(room, data.variant);
  drawMembers(room, data.most_members);
  drawClock();
  if (phase === "countdown") {
    one(".stage").scrollIntoView({ block: "nearest" });
  }
  if (isDue) {
    attempt(buttonFor("sit"), sit);
  }
}

function drawClock() {
  const { msLeft, room } = feed;
  const seconds = String(Math.ceil(msLeft / 1000) || "Go!");
  const isTimed = Number.isFinite(msLeft);
  offer(one("#race-clock"), isTimed, room.phase === "countdown" ? seconds : asClock(msLeft));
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

async function join() {
  if (!(await saveNickname())) {
    return;
  }
  await becomeGuest();
  /** @type {Room} */
  const room = await request("POST", `${path}/join`);
  feed.connect();
  feed.take(room);
}

function sit() {
  return openGame(`${path}/game`);
}

async function leave() {
  await request("POST", `${path}/leave`).catch((error) => {
    // Not in the room: an earlier try went through.
    if (!["not_allowed", "expired"].includes(asApiError(error).code ?? "")) {
      throw error;
    }
  });
  await leaveFor("/friends");
}

/**
 * @param {HTMLElement} button
 * @param {() => Promise<void>} errand
 */
function attempt(button, errand) {
  return whileBusy(button, () => errand().catch((error) => toast(asApiError(error).message)));
}
