/** Sends the kept games' changes to the server: in order, in batches, and from one tab at a time. */

/** @import { Game, Me } from "../game/types.js" */
/** @import { ApiError } from "../net/api.js" */
/** @import { Kept } from "./store.js" */
import { isSameLine } from "../game/notation.js";
import { asApiError, page, request } from "../net/api.js";
import { sentWinNotice } from "../play/results.js";
import { _, sentences } from "../ui/language.js";
import { recall, remember } from "../ui/storage.js";
import { addNotice, keep, keptGame, keptGames, lineOf, playedMsOf, tellOfChange } from "./store.js";

const BATCH_MS = 4500;
const MOST_CHANGES = 200;
const PATIENCE_MS = 6000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 5000;
const TURN_MS = PATIENCE_MS + 2000;
const WAIT_FOR_TURN_MS = 300;
/** The server has judged a change, so sending it again would not help. */
const JUDGEMENTS = ["illegal_move", "bad_request", "line_too_long", "finished"];

const MOVED_ON = _("A game moved on elsewhere, and this device has caught up.");
const OVERRULED = _("This game went on in another place, so the last moves here did not count.");
const FORKED = _(
  "One of your games also went on elsewhere. Your moves here are kept as another attempt on its deal.",
);
const GONE = _("The server no longer has one of your games, so its last moves could not be saved.");

export const outbox = {
  /** @type {Map<string, ApiError>} why a game's changes are still here, by its id */
  troubles: new Map(),
  /** @type {string | null} the game on this page, whose table shows its own result */
  atTable: null,
  /** How many batches this page has seen arrive. */
  delivered: 0,
};

const tab = String(Math.random());
let round = Promise.resolve();
let timer = 0;
let retryMs = FIRST_RETRY_MS;
let isLeaving = false;

addEventListener("online", sendNow);
addEventListener(
  "storage",
  ({ key }) => key !== "sending" && unsentGames().length > 0 && sendSoon(),
);
document.addEventListener("visibilitychange", sendNow);
addEventListener("pagehide", () => {
  // This page will hear no answer, so the next must not wait for it.
  isLeaving = true;
  endTurn();
  sendNow();
});

/** The games with changes that this page may send, oldest first. */
export function unsentGames() {
  const maySend = (/** @type {Kept} */ { owner, game }) =>
    !owner.startsWith("account") || owner === page.meantFor || game.id === outbox.atTable;
  return keptGames()
    .filter((kept) => kept.changes.length > 0 && maySend(kept))
    .sort((first, second) => (first.changedAt ?? 0) - (second.changedAt ?? 0));
}

/** Sends within five seconds, with whatever else has gathered by then. */
export function sendSoon(ms = BATCH_MS) {
  timer ||= setTimeout(sendNow, ms);
}

/** Resolves when every game has had one try. */
export function sendNow() {
  clearTimeout(timer);
  timer = 0;
  round = round.then(sendAll, sendAll);
  return round;
}

/**
 * Sends a game's changes at once.
 * @param {string} id
 * @returns {Promise<ApiError | undefined>} why they could not be delivered
 */
export async function deliver(id) {
  for (;;) {
    await sendNow();
    if (outbox.troubles.has(id) || !unsentGames().some(({ game }) => game.id === id)) {
      return outbox.troubles.get(id);
    }
    await new Promise((resolve) => setTimeout(resolve, WAIT_FOR_TURN_MS));
  }
}

/**
 * Takes in the server's word on a game, unless it is older or there are changes to send first.
 * @param {Game} game
 * @param {{isExpected?: boolean}} [options] whether this device has asked for what changed
 */
export function hear(game, { isExpected = false } = {}) {
  const kept = keptGame(game.id);
  if (kept && kept.changes.length === 0 && game.version >= kept.game.version) {
    if (!isExpected && game.version > kept.game.version) {
      addNotice({ game: game.id, text: MOVED_ON });
    }
    keep({ ...kept, game });
    tellOfChange();
  }
}

async function sendAll() {
  const waiting = unsentGames();
  const troubles = new Map();
  for (const { game } of waiting) {
    if (!takeTurn()) {
      sendSoon(WAIT_FOR_TURN_MS);
      return;
    }
    const cutOff = [...troubles.values()].find(({ status }) => status === 0);
    const trouble = cutOff ?? (await sendGame(game.id).catch(asApiError));
    if (trouble) {
      troubles.set(game.id, trouble);
    }
  }
  endTurn();
  outbox.troubles = troubles;
  // Changes that wait for their owner to sign in are tried again only when something happens.
  if ([...troubles.values()].some((trouble) => !trouble.isSignedOut)) {
    clearTimeout(timer);
    timer = setTimeout(sendNow, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  } else {
    retryMs = FIRST_RETRY_MS;
  }
  tellOfChange();
}

/**
 * Sending twice is safe: the version makes the server apply a batch once.
 * @param {string} id
 * @returns {Promise<void>}
 */
async function sendGame(id) {
  const kept = keptGame(id);
  if (!kept || kept.changes.length === 0) {
    return;
  }
  const body = { version: kept.game.version, changes: kept.changes.slice(0, MOST_CHANGES) };
  try {
    await settle(await post(kept, "changes", body), { wasAccepted: true });
    if (body.changes.length < MOST_CHANGES) {
      return;
    }
  } catch (error) {
    await handleRefusal(kept, asApiError(error));
  }
  return sendGame(keptGame(id)?.forkedTo ?? id);
}

/**
 * Throws the refusal on if the changes are to be kept as they are.
 * @param {Kept} sent
 * @param {ApiError} refusal
 */
async function handleRefusal(sent, refusal) {
  const { id } = sent.game;
  const kept = keptGame(id) ?? sent;
  if (refusal.game) {
    await settle(refusal.game, { wasAccepted: false });
  } else if (JUDGEMENTS.includes(refusal.code ?? "")) {
    if (kept.game.version === sent.game.version) {
      keep({ ...kept, changes: kept.changes.slice(0, refusal.index ?? 0), isWon: false });
      addNotice({
        game: id,
        text: sentences(_("Your last moves could not be saved."), refusal.message),
      });
    }
  } else if (refusal.code !== "not_found") {
    throw refusal;
  } else if (!(await isSignedInAs(kept.owner))) {
    // It is another player's game, and waits for them.
    throw Object.assign(refusal, { code: "not_signed_in" });
  } else if (kept.game.in_hand && kept.game.date) {
    await moveToNewAttempt(kept, await dealAgain(kept.game));
  } else {
    keep({ ...(keptGame(id) ?? kept), changes: [] });
    addNotice({ game: id, text: GONE });
  }
}

/**
 * Only if the cookie is still its owner's does a game that is not found count as gone.
 * @param {string} identity
 */
async function isSignedInAs(identity) {
  const options = { patienceMs: PATIENCE_MS, meantFor: null };
  return /** @type {Me} */ (await request("GET", "/me", undefined, options)).identity === identity;
}

/**
 * The server tidies away a daily in hand that it has not heard of for a week.
 * @param {Game} game
 * @returns {Promise<Game>} a game on the same deal
 */
function dealAgain({ variant, date }) {
  const wanted = { variant, date, mode: "daily", in_hand: true };
  return request("POST", "/games", wanted, { patienceMs: PATIENCE_MS, isQuiet: true });
}

/**
 * Drops the changes that the server's game holds. Those that it rules out are kept as a fork.
 * @param {Game} game
 * @param {{wasAccepted: boolean}} answer
 */
async function settle(game, { wasAccepted }) {
  const kept = keptGame(game.id);
  const arrived = game.version - (kept?.game.version ?? 0);
  // Another tab has heard something newer meanwhile.
  if (!kept || (arrived < 0 && wasAccepted)) {
    return;
  }
  outbox.delivered += 1;
  if (
    arrived >= 0 &&
    arrived <= kept.changes.length &&
    isSameLine(lineOf(kept, arrived), game.line)
  ) {
    keep({ ...kept, game, changes: kept.changes.slice(arrived) });
    if (arrived > 0 && game.status === "won" && !game.puzzle && outbox.atTable !== game.id) {
      addNotice({ game: null, text: await sentWinNotice(game) });
    }
    return;
  }
  // What was done elsewhere was also undone, so these changes still fit.
  if (arrived > 0 && isSameLine(kept.game.line, game.line)) {
    keep({ ...kept, game });
    return;
  }
  const line = lineOf(kept);
  const isHeld = isSameLine(line, game.line.slice(0, line.length));
  if (isHeld || ["race", "puzzle"].includes(game.mode)) {
    keep({ ...kept, game, changes: [] });
    addNotice({ game: game.id, text: isHeld ? MOVED_ON : OVERRULED });
  } else {
    await moveToNewAttempt(kept, game);
  }
}

/**
 * Keeps an unsent line as another attempt on its deal.
 * @param {Kept} sent
 * @param {Game} game the server's, on that deal: the same game as it went on elsewhere, or another
 */
async function moveToNewAttempt(sent, game) {
  const { id } = sent.game;
  const isFork = game.id === id;
  const headers = { "Idempotency-Key": `${id}-${sent.game.version}-${sent.changedAt}` };
  const attempt = await post({ ...sent, game }, "replay", undefined, headers);
  // Meanwhile the player may have gone on, or another tab may have done the rest.
  const kept = keptGame(id) ?? sent;
  if (kept.game.version !== sent.game.version || kept.changes.length === 0) {
    return;
  }
  const line = lineOf(kept);
  const ms = Math.floor(playedMsOf(kept) / Math.max(line.length - 1, 1));
  const changes = line.map((step, index) => ({ step, ms: index > 0 ? ms : 0 }));
  const left = { changes: [], usedAt: kept.usedAt - 1, forkedTo: attempt.id };
  keep({ ...kept, game: attempt, changes });
  keep({ ...kept, ...left, game: isFork ? game : kept.game });
  if (isFork) {
    addNotice({ game: attempt.id, text: FORKED });
  }
  tellOfChange();
}

/**
 * @param {Kept} kept
 * @param {string} action
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Game>}
 */
function post({ owner, game }, action, body, headers = {}) {
  // A guest's games go with them into an account, and the server knows whose each is.
  const meantFor = owner.startsWith("account") ? owner : page.meantFor;
  const options = { patienceMs: PATIENCE_MS, isQuiet: true, meantFor, headers };
  return request("POST", `/games/${game.id}/${action}`, body, options);
}

/** Web Locks would do, but plain http has none. Should two tabs both win a turn, no harm is done. */
function takeTurn() {
  /** @type {{tab: string, at: number} | null} */
  const turn = recall("localStorage", "sending");
  if (isLeaving) {
    return true;
  }
  if (turn && turn.tab !== tab && Math.abs(Date.now() - turn.at) < TURN_MS) {
    return false;
  }
  remember("localStorage", "sending", { tab, at: Date.now() });
  return true;
}

function endTurn() {
  if (recall("localStorage", "sending")?.tab === tab) {
    remember("localStorage", "sending", null);
  }
}
