/** Sends the stored games' changes to the server: in order, in batches, from one tab at a time. */

/** @import { Game, Me, TableGame } from "../game/types.js" */
/** @import { ApiError } from "../net/api.js" */
/** @import { StoredGame } from "./store.js" */
import { isSameLine } from "../game/notation.js";
import { asApiError, gameIdInAddress, page, request } from "../net/api.js";
import { readJson, writeJson } from "../ui/storage.js";
import {
  emitChange,
  isUnsent,
  lineOf,
  loadGame,
  loadGames,
  newAttempt,
  playedMsOf,
  saveGame,
} from "./store.js";

const BATCH_MS = 4500;
const MAX_CHANGES = 200;
const TIMEOUT_MS = 6000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 5000;
const LOCK_MS = TIMEOUT_MS + 2000;
const LOCK_RETRY_MS = 300;
/** Errors that sending the same changes again would only repeat. */
const PERMANENT_ERRORS = ["illegal_move", "bad_request", "line_too_long", "finished"];

/**
 * What the outbox can report about a game.
 * - `delivered`: the server has confirmed some of its changes.
 * - `caught-up`: the stored game has adopted newer moves from another device.
 * - `overruled`: a race or a puzzle diverged on another device, so local changes were dropped.
 * - `forked`: conflicting local changes were moved to this new game on the same deal.
 * - `refused`: the server refused a change, for the given reason.
 * - `gone`: the server no longer has the game.
 * @typedef {"delivered" | "caught-up" | "overruled" | "forked" | "refused" | "gone"} OutboxEvent
 * @typedef {{game: Game, reason?: string}} EventDetail
 */

/** @type {Map<string, ApiError>} by game id, why the last try to send it failed */
export let sendErrors = new Map();

const events = new EventTarget();
const tabId = String(Math.random());
let sending = Promise.resolve();
let timer = 0;
let retryMs = FIRST_RETRY_MS;
let isUnloading = false;

addEventListener("online", sendNow);
addEventListener(
  "storage",
  ({ key }) => key !== "sending" && unsentGames().length > 0 && sendSoon(),
);
document.addEventListener("visibilitychange", sendNow);
addEventListener("pagehide", () => {
  // This page will get no response, so the next one must not wait for its lock.
  isUnloading = true;
  releaseLock();
  sendNow();
});

/**
 * @param {OutboxEvent} type
 * @param {(detail: EventDetail) => void} listener
 */
export function onOutbox(type, listener) {
  events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** The unsent games that this page may send, oldest first. */
export function unsentGames() {
  const maySend = (/** @type {StoredGame} */ { owner, game }) =>
    !owner.startsWith("account") || owner === page.meantFor || game.id === gameIdInAddress();
  return loadGames()
    .filter((stored) => isUnsent(stored) && maySend(stored))
    .sort((first, second) => (first.changedAt ?? 0) - (second.changedAt ?? 0));
}

/** Schedules a send, unless one is pending, so that changes are batched. */
export function sendSoon(ms = BATCH_MS) {
  timer ||= setTimeout(sendNow, ms);
}

/** Tries once to send each unsent game. */
export function sendNow() {
  clearTimeout(timer);
  timer = 0;
  sending = sending.then(sendAll, sendAll);
  return sending;
}

/**
 * Sends a game's changes at once.
 * @param {string} id
 * @returns {Promise<ApiError | undefined>} why they could not be delivered
 */
export async function deliver(id) {
  for (;;) {
    await sendNow();
    if (sendErrors.has(id) || !unsentGames().some(({ game }) => game.id === id)) {
      return sendErrors.get(id);
    }
    await new Promise((resolve) => setTimeout(resolve, LOCK_RETRY_MS));
  }
}

/**
 * Replaces a stored game by the server's, unless that is older or there are changes to send first.
 * @param {Game} game
 * @param {{isExpected?: boolean}} [options] whether this device asked for what has changed
 */
export function applyServerGame(game, { isExpected = false } = {}) {
  const stored = loadGame(game.id);
  if (stored && stored.changes.length === 0 && game.version >= stored.game.version) {
    if (!isExpected && game.version > stored.game.version) {
      emit("caught-up", { game });
    }
    saveGame({ ...stored, game });
    emitChange();
  }
}

/**
 * @param {OutboxEvent} type
 * @param {EventDetail} detail
 */
function emit(type, detail) {
  events.dispatchEvent(new CustomEvent(type, { detail }));
}

async function sendAll() {
  const errors = new Map();
  for (const { game } of unsentGames()) {
    if (!acquireLock()) {
      sendSoon(LOCK_RETRY_MS);
      return;
    }
    const noConnection = [...errors.values()].find(({ status }) => status === 0);
    const error = noConnection ?? (await sendGame(game.id).catch(asApiError));
    if (error) {
      errors.set(loadGame(game.id)?.forkedTo ?? game.id, error);
    }
  }
  releaseLock();
  sendErrors = errors;
  // There is no point in retrying on a timer for a player who must first sign in.
  if ([...errors.values()].some((error) => !error.isSignedOut)) {
    clearTimeout(timer);
    timer = setTimeout(sendNow, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  } else {
    retryMs = FIRST_RETRY_MS;
  }
  emitChange();
}

/**
 * Sends one game's changes. Idempotent: the version makes the server apply a batch once.
 * @param {string} id
 * @returns {Promise<void>}
 */
async function sendGame(id) {
  const stored = loadGame(id);
  if (!stored || !isUnsent(stored)) {
    return;
  }
  if (stored.origin) {
    await sendGame(stored.origin.replay_of);
  }
  try {
    if (stored.origin) {
      await createOnServer(stored);
    } else {
      const body = { version: stored.game.version, changes: stored.changes.slice(0, MAX_CHANGES) };
      reconcile(await sendAsOwner(stored, "POST", `/games/${id}/changes`, body), true);
      if (body.changes.length < MAX_CHANGES) {
        return;
      }
    }
  } catch (error) {
    await handleError(stored, asApiError(error));
  }
  return sendGame(loadGame(id)?.forkedTo ?? id);
}

/** @param {StoredGame} sent a Replay or a fork */
async function createOnServer(sent) {
  /** @type {TableGame} */
  const { game, details } = await sendAsOwner(sent, "PUT", `/games/${sent.game.id}`, sent.origin);
  const stored = loadGame(game.id);
  if (stored?.origin) {
    // Another tab may have sent its first changes already. The next batch will find that out.
    const base = game.version === 0 ? game : stored.game;
    saveGame({ ...stored, game: base, details, origin: undefined });
    emit("delivered", { game });
  }
}

/**
 * Recovers from a failed send, or rethrows if it should be retried later.
 * @param {StoredGame} sent
 * @param {ApiError} error
 */
async function handleError(sent, error) {
  const { game } = sent;
  const latest = () => loadGame(game.id) ?? sent;
  if (error.game) {
    reconcile(error.game, false);
  } else if (PERMANENT_ERRORS.includes(error.code ?? "")) {
    if (latest().game.version === game.version) {
      const changes = latest().changes.slice(0, error.index ?? 0);
      saveGame({ ...latest(), changes, isWon: false, origin: undefined });
      emit("refused", { game, reason: error.message });
    }
  } else if (error.code !== "not_found") {
    throw error;
  } else if (!(await isSignedInAs(sent.owner))) {
    // Keep another player's game until that player signs in.
    throw Object.assign(error, { code: "not_signed_in" });
  } else if (game.date && (game.in_hand || sent.origin)) {
    // The server deletes an unplayed prefetched daily after a week, so recreate it.
    const wanted = { variant: game.variant, date: game.date, mode: "daily", in_hand: true };
    /** @type {Game} */
    const { id } = await sendAsOwner(sent, "POST", "/games", wanted);
    saveGame({ ...latest(), origin: { replay_of: id, replaces: false } });
  } else {
    saveGame({ ...latest(), changes: [], origin: undefined });
    emit("gone", { game });
  }
}

/** @param {string} identity */
async function isSignedInAs(identity) {
  const options = { timeoutMs: TIMEOUT_MS, meantFor: null };
  return /** @type {Me} */ (await request("GET", "/me", undefined, options)).identity === identity;
}

/**
 * Drops the changes that the server's game already has, and deals with any that conflict with it.
 * @param {Game} game the server's
 * @param {boolean} wasAccepted false if the game came with a `stale` error
 */
function reconcile(game, wasAccepted) {
  const stored = loadGame(game.id);
  const arrived = game.version - (stored?.game.version ?? 0);
  // Another tab has stored a newer version meanwhile.
  if (!stored || (arrived < 0 && wasAccepted)) {
    return;
  }
  const isOurs = arrived >= 0 && arrived <= stored.changes.length;
  const line = lineOf(stored);
  if (isOurs && isSameLine(lineOf(stored, arrived), game.line)) {
    saveGame({ ...stored, game, changes: stored.changes.slice(arrived) });
    if (arrived > 0) {
      emit("delivered", { game });
    }
  } else if (arrived > 0 && isSameLine(stored.game.line, game.line)) {
    // What was done elsewhere was also undone, so the changes still apply.
    saveGame({ ...stored, game });
  } else if (isSameLine(line, game.line.slice(0, line.length))) {
    saveGame({ ...stored, game, changes: [] });
    emit("caught-up", { game });
  } else if (["race", "puzzle"].includes(game.mode)) {
    saveGame({ ...stored, game, changes: [] });
    emit("overruled", { game });
  } else {
    fork(stored, game);
  }
}

/**
 * Moves an unsent line to a new attempt on its deal.
 * @param {StoredGame} stored
 * @param {Game} game the server's, which has diverged
 */
function fork(stored, game) {
  const line = lineOf(stored);
  const ms = Math.floor(playedMsOf(stored) / Math.max(line.length - 1, 1));
  const changes = line.map((step, index) => ({ step, ms: index > 0 ? ms : 0 }));
  const remote = { ...stored, game, changes: [] };
  const attempt = newAttempt(remote, { replaces: false });
  saveGame({ ...attempt, changes, isWon: stored.isWon, forkSide: "here" });
  saveGame({ ...remote, forkedTo: attempt.game.id, forkSide: "elsewhere" });
  emit("forked", { game: attempt.game });
  emitChange();
}

/**
 * @template Answer
 * @param {StoredGame} stored
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
function sendAsOwner({ owner }, method, path, body) {
  // A guest may have been merged into an account, so the server checks ownership instead.
  const meantFor = owner.startsWith("account") ? owner : page.meantFor;
  return request(method, path, body, { timeoutMs: TIMEOUT_MS, handlesSignOut: true, meantFor });
}

/** A best-effort lock across tabs, as plain http has no Web Locks. Two holders do no harm. */
function acquireLock() {
  /** @type {{tab: string, at: number} | null} */
  const lock = readJson("localStorage", "sending");
  if (isUnloading) {
    return true;
  }
  if (lock && lock.tab !== tabId && Math.abs(Date.now() - lock.at) < LOCK_MS) {
    return false;
  }
  writeJson("localStorage", "sending", { tab: tabId, at: Date.now() });
  return true;
}

function releaseLock() {
  if (readJson("localStorage", "sending")?.tab === tabId) {
    writeJson("localStorage", "sending", null);
  }
}
