/** The games in `localStorage`: the server's last version of each, and the changes made since. */

/** @import { Change, Details, Game, StoredLoss, TableGame } from "../game/types.js" */
import { page } from "../net/api.js";
import { _ } from "../ui/language.js";
import { readJson, storageKeys, writeJson } from "../ui/storage.js";

const PREFIX = "game:";
const PREFIX_IN_1_0 = "unsent:";
const ID_BYTES = 10;
const DAMAGED = _("Some moves that were kept on this device could not be read, and are lost.");

/**
 * @typedef {object} StoredGame
 * @property {string} owner the identity as which its changes are sent
 * @property {Game} game the server's last version
 * @property {Details} [details] absent from games stored by releases up to 1.1.0
 * @property {Change[]} changes that the server has not yet confirmed, in order
 * @property {number} usedAt by this device's clock; 0 for a prefetched game that was never opened
 * @property {number} [changedAt] when the first of the changes was made
 * @property {number} [idleMs] time at the table since the last change
 * @property {boolean} [isWon] whether the changes end in a win
 * @property {StoredLoss | null} [loss] that is being explained
 * @property {Origin} [origin] of a game that began here and that the server has yet to create
 * @property {number} [replacedAt] its version when a Replay replaced it
 * @property {string} [forkedTo] the game that has taken over this one's unsent line
 * @property {"here" | "elsewhere"} [forkSide] where it was played, if it is one side of a fork
 *
 * @typedef {{replay_of: string, replaces: boolean}} Origin
 * @typedef {StoredGame & {details: Details}} PlayableGame
 *
 * @typedef {object} Notice a message queued for a page to show
 * @property {string | null} game the id of the game whose table should show it, if any
 * @property {string} text
 * @property {Game} [win] a daily win, whose result is looked up when the notice is shown
 */

/** Fires `change` when a game has changed, in this tab or another. */
export const store = new EventTarget();
/** @type {Map<string, unknown>} the values that a full or blocked `localStorage` refused */
const inMemory = new Map();

addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && emitChange());

export function emitChange() {
  store.dispatchEvent(new Event("change"));
}

/**
 * @param {string} id
 * @returns {StoredGame | null}
 */
export function loadGame(id) {
  const stored = read(PREFIX + id);
  return isValid(stored) ? stored : null;
}

/** @returns {StoredGame[]} those of every player */
export function loadGames() {
  const keys = new Set([...storageKeys("localStorage"), ...inMemory.keys()]);
  return [...keys]
    .filter((key) => key.startsWith(PREFIX))
    .map(read)
    .filter(isValid);
}

/** This player's practice games and dailies that can be opened with no server, last used first. */
export function playableGames() {
  return loadGames()
    .filter(isPlayable)
    .sort((first, second) => second.usedAt - first.usedAt);
}

/**
 * @param {StoredGame | null} stored
 * @returns {stored is PlayableGame}
 */
export function isPlayable(stored) {
  // A guest keeps their number when they sign up: "guest:5" becomes "account:5".
  const isOwn = stored?.owner.split(":")[1] === page.meantFor?.split(":")[1];
  return Boolean(isOwn && stored?.details && ["practice", "daily"].includes(stored.game.mode));
}

/** @param {StoredGame} stored */
export function saveGame(stored) {
  write(PREFIX + stored.game.id, stored);
}

/** @param {string} id */
export function removeGame(id) {
  write(PREFIX + id, null);
}

/**
 * Stores a game from the server, keeping any newer play on this device.
 * @param {TableGame} fromServer
 */
export function saveServerGame({ game, details }) {
  const stored = loadGame(game.id);
  const isAhead = stored && (stored.changes.length > 0 || stored.game.version > game.version);
  saveGame({
    ...stored,
    owner: String(page.meantFor),
    game: isAhead ? { ...game, ...stored.game } : game,
    details,
    changes: stored?.changes ?? [],
    usedAt: game.in_hand && !isAhead ? 0 : stored?.usedAt || Date.now(),
  });
}

/**
 * Returns a new game on the same deal. The outbox creates it on the server later.
 * @param {StoredGame} source
 * @param {{replaces: boolean}} options whether it supersedes the source, as a Replay does
 * @returns {StoredGame} not yet saved
 */
export function newAttempt(source, { replaces }) {
  const { owner, game, details } = source;
  const bytes = [...crypto.getRandomValues(new Uint8Array(ID_BYTES))];
  const id = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const canReview = game.allowed?.includes("review");
  return {
    owner,
    game: {
      ...game,
      id,
      mode: game.mode === "daily" && !isWon(source) ? "daily" : "practice",
      status: "playing",
      version: 0,
      line: [],
      played_ms: 0,
      start_steps: 0,
      in_hand: false,
      assisted: game.assisted || Boolean(details?.was_helped),
      allowed: ["hint", "rewind", "replay", ...(canReview ? ["review"] : [])],
    },
    details,
    changes: [],
    usedAt: Date.now(),
    changedAt: Date.now(),
    origin: { replay_of: game.id, replaces },
  };
}

/**
 * Gives a guest's stored games to the account that the guest has signed up or in to.
 * @param {string} guest
 * @param {string} account
 */
export function transferGames(guest, account) {
  for (const stored of loadGames().filter(({ owner }) => owner === guest)) {
    saveGame({ ...stored, owner: account });
  }
}

/**
 * Whether the game would be lost with this page.
 * @param {string} id
 */
export function isOnlyInMemory(id) {
  return inMemory.has(PREFIX + id);
}

/**
 * The line after the first `count` changes.
 * @param {StoredGame} stored
 */
export function lineOf({ game, changes }, count = changes.length) {
  const line = [...game.line];
  for (const change of changes.slice(0, count)) {
    if ("step" in change) {
      line.push(change.step);
    } else {
      line.splice(change.undo_to);
    }
  }
  return line;
}

/** @param {StoredGame} stored */
export function versionOf({ game, changes }) {
  return game.version + changes.length;
}

/** @param {StoredGame} stored */
export function playedMsOf({ game, changes }) {
  return changes.reduce((sum, { ms = 0 }) => sum + ms, game.played_ms);
}

/** @param {StoredGame} stored */
export function isWon(stored) {
  return stored.game.status === "won" || Boolean(stored.isWon && stored.changes.length > 0);
}

/**
 * Whether it is neither won nor replaced by a Replay.
 * @param {StoredGame} stored
 */
export function isUnfinished(stored) {
  return !isWon(stored) && stored.replacedAt !== versionOf(stored);
}

/** @param {StoredGame} stored */
export function isUnsent({ changes, origin }) {
  return changes.length > 0 || Boolean(origin);
}

/**
 * @param {PlayableGame} first
 * @param {PlayableGame} second
 */
export function isSameDeal(first, second) {
  return String(first.details.cards) === String(second.details.cards);
}

/** @param {Notice} notice */
export function addNotice(notice) {
  write("notices", [...notices(), notice]);
}

/**
 * Removes the notices that match, and returns them.
 * @param {(notice: Notice) => boolean} matches
 */
export function takeNotices(matches) {
  const waiting = notices();
  if (waiting.some(matches)) {
    const rest = waiting.filter((notice) => !matches(notice));
    write("notices", rest.length > 0 ? rest : null);
  }
  return waiting.filter(matches);
}

/** Converts the unsent moves of release 1.0.0. Drops damaged games, with a notice. */
export function checkStore() {
  for (const key of storageKeys("localStorage")) {
    const isOld = key.startsWith(PREFIX_IN_1_0);
    if (!(isOld || key.startsWith(PREFIX))) {
      continue;
    }
    const value = readJson("localStorage", key);
    const stored = isOld ? fromRelease1(key, value) : value;
    if (!isValid(stored)) {
      writeJson("localStorage", key, null);
      addNotice({ game: null, text: DAMAGED });
    } else if (isOld && !loadGame(stored.game.id)?.changes.length) {
      saveGame(stored);
      writeJson("localStorage", key, isOnlyInMemory(stored.game.id) ? value : null);
    }
  }
}

/**
 * Converts a 1.0.0 entry: changes with a version, the resulting line, and a step unless an undo.
 * @param {string} key
 * @param {{version: number, line: string[], step?: string}[]} changes
 */
function fromRelease1(key, changes) {
  if (
    !(Array.isArray(changes) && changes[0] && changes.every((each) => Array.isArray(each?.line)))
  ) {
    return null;
  }
  const [{ version, line, step }] = changes;
  const id = key.slice(PREFIX_IN_1_0.length);
  return {
    owner: "",
    game: { id, version, line: step ? line.slice(0, -1) : line, played_ms: 0 },
    changes: changes.map((each) =>
      each.step ? { step: each.step } : { undo_to: each.line.length },
    ),
    usedAt: 1,
  };
}

/**
 * @param {any} stored
 * @returns {stored is StoredGame}
 */
function isValid(stored) {
  const isChange = (/** @type {any} */ change) =>
    typeof change?.step === "string" || Number.isInteger(change?.undo_to);
  return (
    typeof stored?.owner === "string" &&
    typeof stored.game?.id === "string" &&
    Number.isInteger(stored.game.version) &&
    Array.isArray(stored.game.line) &&
    Array.isArray(stored.changes) &&
    stored.changes.every(isChange)
  );
}

/** @returns {Notice[]} */
function notices() {
  const stored = read("notices");
  return Array.isArray(stored) ? stored.filter((notice) => typeof notice?.text === "string") : [];
}

/**
 * @param {string} key
 * @returns {any}
 */
function read(key) {
  return inMemory.get(key) ?? readJson("localStorage", key);
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function write(key, value) {
  if (writeJson("localStorage", key, value) || value === null) {
    inMemory.delete(key);
  } else {
    inMemory.set(key, value);
  }
}
