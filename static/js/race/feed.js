/** @import { News, Progress, Room } from "./types.js" */
import { asApiError, request } from "../net/api.js";

const COUNTDOWN_MS = 5000;
const POLL_MS = 1500;
/** Ten seconds without a word show a member as away, and the others learn of it by asking. */
const CHECK_IN_MS = 4000;
/** A socket can die without a word, so it is pinged at this pace. */
const QUIET_MS = 10_000;
const SOONEST_POLL_MS = 200;
const POLL_PATIENCE_MS = 6000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 20_000;

/** Keeps a room up to date: by socket where there is one, and else by polling. */
export class RoomFeed {
  room;
  #onChange;
  #isAtTable;
  #clockOffset = 0;
  #isLive = false;
  #owesAnswer = false;
  #retryMs = FIRST_RETRY_MS;
  #pollTimer = 0;
  #polledAt = 0;
  /** @type {WebSocket | null} */
  #socket = null;

  /**
   * @param {Room} room
   * @param {(room: Room) => void} onChange
   * @param {{isAtTable?: boolean}} [options] a table need not know who is away
   */
  constructor(room, onChange, { isAtTable = false } = {}) {
    this.#isAtTable = isAtTable;
    this.room = room;
    this.#onChange = onChange;
    queueMicrotask(() => {
      this.take(room);
      this.#poll();
    });
    this.connect();
    setInterval(() => this.#checkSocket(), QUIET_MS);
    document.addEventListener("visibilitychange", () => document.hidden || this.#poll());
  }

  /** Until the clock ends this phase, by the server's clock. */
  get msLeft() {
    const { phase, starts_at, ends_at } = this.room;
    const moment = { lobby: starts_at, countdown: starts_at, running: ends_at, finished: null }[
      phase
    ];
    if (!moment) {
      return Infinity;
    }
    const endsAt = Date.parse(moment) - (phase === "lobby" ? COUNTDOWN_MS : 0);
    return Math.max(endsAt - Date.now() - this.#clockOffset, 0);
  }

  /** @param {Room} room from any source. One that is older than what is shown is passed over. */
  take(room) {
    const shown = this.room;
    const isOlder = room.version === shown.version && Date.parse(room.now) < Date.parse(shown.now);
    if (room.version >= shown.version && !isOlder) {
      this.#clockOffset = Date.parse(room.now) - Date.now();
      this.room = room;
      for (const racer of room.round === shown.round ? shown.racers : []) {
        this.#advance(racer);
      }
      this.#onChange(room);
    }
    this.#planPoll();
  }

  /** @param {Progress} progress */
  #advance({ seat, version, layout, cards_left, moves }) {
    const racer = this.room.racers.find((each) => each.seat === seat);
    if (racer && version > racer.version) {
      Object.assign(racer, { version, layout, cards_left, moves });
    }
  }

  /** A socket speaks to whoever opened it, so call this again once a visitor becomes a player. */
  connect() {
    const origin = location.origin.replace("http", "ws");
    const socket = new WebSocket(`${origin}/api/v1/races/${this.room.code}/live`);
    this.#socket?.close();
    this.#socket = socket;
    socket.addEventListener("message", ({ data }) => this.#hear(JSON.parse(data)));
    socket.addEventListener("close", () => {
      if (socket !== this.#socket) {
        return;
      }
      if (this.#isLive) {
        this.#isLive = false;
        this.#planPoll();
      }
      // The jitter keeps all the pages from coming back to a restarted server at once.
      setTimeout(() => this.connect(), this.#retryMs * (1 + Math.random()));
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    });
  }

  #checkSocket() {
    if (this.#socket?.readyState !== WebSocket.OPEN) {
      return;
    }
    if (this.#owesAnswer) {
      this.#isLive = false;
      this.connect();
      this.#poll();
    } else {
      this.#socket.send(JSON.stringify({ type: "ping" }));
    }
    this.#owesAnswer = !this.#owesAnswer;
  }

  /** @param {News} news */
  #hear(news) {
    this.#isLive = true;
    this.#owesAnswer = false;
    this.#retryMs = FIRST_RETRY_MS;
    if (news.type === "room") {
      this.take(news.room);
    } else if (news.type === "progress" && news.round === this.room.round) {
      this.#advance(news);
      this.#onChange(this.room);
    }
  }

  get #hearsAll() {
    const { phase, racers, is_public } = this.room;
    const hasBot = racers.some(({ is_bot, place }) => is_bot && !place);
    const awaitsStranger = is_public && racers.some(({ state }) => state === "absent");
    return this.#isLive && !(phase === "running" && (hasBot || awaitsStranger));
  }

  /** What follows from the clock brings no news: a phase's end, a computer's step, a lost seat. */
  #planPoll(soonestMs = SOONEST_POLL_MS) {
    const pace = this.#hearsAll ? CHECK_IN_MS : POLL_MS;
    // Counted from the last poll, or a busy room's news would put the next one off for ever.
    const wait = Math.min(this.#polledAt + pace - performance.now(), this.msLeft);
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => this.#poll(), Math.max(wait, soonestMs));
  }

  async #poll() {
    this.#polledAt = performance.now();
    try {
      const isQuiet = this.#isAtTable && this.#hearsAll && this.msLeft > 0;
      const path = `/races/${this.room.code}/${isQuiet ? "still-here" : "here"}`;
      const room = await request("POST", path, undefined, { patienceMs: POLL_PATIENCE_MS });
      if (room) {
        this.take(room);
      } else {
        this.#planPoll();
      }
    } catch (error) {
      if (["expired", "not_found"].includes(asApiError(error).code ?? "")) {
        // That page says what has become of the room.
        location.assign(`/race/${this.room.code}`);
      } else {
        this.#planPoll(POLL_MS);
      }
    }
  }
}
