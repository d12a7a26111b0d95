/** @import { Message, Progress, Room } from "./types.js" */
import { asApiError, request } from "../net/api.js";

const COUNTDOWN_MS = 5000;
const POLL_MS = 1500;
/** A member is shown as away after ten seconds with no check-in. The others find out by polling. */
const CHECK_IN_MS = 4000;
/** A socket can die with no close event, so it is pinged. */
const PING_MS = 10_000;
const SOONEST_POLL_MS = 200;
const POLL_TIMEOUT_MS = 6000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 20_000;

/** Keeps a race room up to date by WebSocket, and by polls that double as heartbeats. */
export class RoomFeed {
  room;
  #onChange;
  #isAtTable;
  #clockOffset = 0;
  #isSocketUp = false;
  #awaitsPong = false;
  #retryMs = FIRST_RETRY_MS;
  #pollTimer = 0;
  #polledAt = 0;
  /** @type {WebSocket | null} */
  #socket = null;

  /**
   * @param {Room} room
   * @param {(room: Room) => void} onChange
   * @param {{isAtTable?: boolean}} [options] true sends only heartbeats while the socket is enough
   */
  constructor(room, onChange, { isAtTable = false } = {}) {
    this.#isAtTable = isAtTable;
    this.room = room;
    this.#onChange = onChange;
    queueMicrotask(() => {
      this.update(room);
      this.#poll();
    });
    this.connect();
    setInterval(() => this.#checkSocket(), PING_MS);
    document.addEventListener("visibilitychange", () => document.hidden || this.#poll());
  }

  /** The time left in this phase, by the server's clock; Infinity if it has no deadline. */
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

  /** @param {Room} room ignored if older than the current one */
  update(room) {
    const shown = this.room;
    const isOlder = room.version === shown.version && Date.parse(room.now) < Date.parse(shown.now);
    if (room.version >= shown.version && !isOlder) {
      this.#clockOffset = Date.parse(room.now) - Date.now();
      this.room = room;
      for (const racer of room.round === shown.round ? shown.racers : []) {
        this.#applyProgress(racer);
      }
      this.#onChange(room);
    }
    this.#schedulePoll();
  }

  /** @param {Progress} progress */
  #applyProgress({ seat, version, layout, cards_left, moves }) {
    const racer = this.room.racers.find((each) => each.seat === seat);
    if (racer && version > racer.version) {
      Object.assign(racer, { version, layout, cards_left, moves });
    }
  }

  /** A socket keeps the identity that opened it, so call this again when that changes. */
  connect() {
    const origin = location.origin.replace("http", "ws");
    const socket = new WebSocket(`${origin}/api/v1/races/${this.room.code}/live`);
    this.#socket?.close();
    this.#socket = socket;
    socket.addEventListener("message", ({ data }) => this.#onMessage(JSON.parse(data)));
    socket.addEventListener("close", () => {
      if (socket !== this.#socket) {
        return;
      }
      if (this.#isSocketUp) {
        this.#isSocketUp = false;
        this.#schedulePoll();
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
    if (this.#awaitsPong) {
      this.#isSocketUp = false;
      this.connect();
      this.#poll();
    } else {
      this.#socket.send(JSON.stringify({ type: "ping" }));
    }
    this.#awaitsPong = !this.#awaitsPong;
  }

  /** @param {Message} message */
  #onMessage(message) {
    this.#isSocketUp = true;
    this.#awaitsPong = false;
    this.#retryMs = FIRST_RETRY_MS;
    if (message.type === "room") {
      this.update(message.room);
    } else if (message.type === "progress" && message.round === this.room.round) {
      this.#applyProgress(message);
      this.#onChange(this.room);
    }
  }

  get #socketSuffices() {
    const { phase, racers, is_public } = this.room;
    const hasBot = racers.some(({ is_bot, place }) => is_bot && !place);
    const awaitsStranger = is_public && racers.some(({ state }) => state === "absent");
    return this.#isSocketUp && !(phase === "running" && (hasBot || awaitsStranger));
  }

  /** Only polls report timed events: a phase's end, a bot's step, an absent racer's forfeit. */
  #schedulePoll(soonestMs = SOONEST_POLL_MS) {
    const pace = this.#socketSuffices ? CHECK_IN_MS : POLL_MS;
    // Counted from the last poll, or a busy room's messages would put the next one off for ever.
    const wait = Math.min(this.#polledAt + pace - performance.now(), this.msLeft);
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => this.#poll(), Math.max(wait, soonestMs));
  }

  async #poll() {
    this.#polledAt = performance.now();
    try {
      const needsNoRoom = this.#isAtTable && this.#socketSuffices && this.msLeft > 0;
      const path = `/races/${this.room.code}/${needsNoRoom ? "still-here" : "here"}`;
      const room = await request("POST", path, undefined, { timeoutMs: POLL_TIMEOUT_MS });
      if (room) {
        this.update(room);
      } else {
        this.#schedulePoll();
      }
    } catch (error) {
      if (["expired", "not_found"].includes(asApiError(error).code ?? "")) {
        // The room's page explains why it is gone.
        location.assign(`/race/${this.room.code}`);
      } else {
        this.#schedulePoll(POLL_MS);
      }
    }
  }
}
