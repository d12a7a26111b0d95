/** @import { News, Progress, Room } from "./types.js" */
import { asApiError, request } from "../net/api.js";

const POLL_MS = 1500;
/** A socket can die without a word, so it is pinged at this pace, and the room polled. */
const QUIET_MS = 10_000;
const SOONEST_POLL_MS = 200;
const POLL_PATIENCE_MS = 6000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 20_000;

/** Keeps a room up to date: by socket where there is one, and else by polling. */
export class RoomFeed {
  room;
  #onChange;
  #clockOffset = 0;
  #isLive = false;
  #owesAnswer = false;
  #retryMs = FIRST_RETRY_MS;
  #pollTimer = 0;
  /** @type {WebSocket | null} */
  #socket = null;

  /**
   * @param {Room} room
   * @param {(room: Room) => void} onChange
   */
  constructor(room, onChange) {
    this.room = room;
    this.#onChange = onChange;
    queueMicrotask(() => this.take(room));
    this.connect();
    setInterval(() => this.#checkSocket(), QUIET_MS);
    document.addEventListener("visibilitychange", () => document.hidden || this.#poll());
  }

  /** Until the start in a countdown, and else until the end, by the server's clock. */
  get msLeft() {
    const { phase, starts_at, ends_at } = this.room;
    const moment = { countdown: starts_at, running: ends_at, lobby: null, finished: null }[phase];
    return moment ? Math.max(Date.parse(moment) - Date.now() - this.#clockOffset, 0) : Infinity;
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
    const racer = this.room.racers[seat];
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

  /** A phase that the clock ends brings no news, so the page asks at that moment. */
  #planPoll(soonestMs = SOONEST_POLL_MS) {
    const wait = Math.min(this.#isLive ? QUIET_MS : POLL_MS, this.msLeft);
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => this.#poll(), Math.max(wait, soonestMs));
  }

  async #poll() {
    try {
      this.take(
        await request("GET", `/races/${this.room.code}`, undefined, {
          patienceMs: POLL_PATIENCE_MS,
        }),
      );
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
