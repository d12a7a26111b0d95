/** Table actions that need the server: hint, rewind, guard, review and challenge. */

/** @import { Position } from "../game/rules.js" */
/** @import { Game, Hint, Why } from "../game/types.js" */
/** @import { GameTable } from "./game_table.js" */
import { isPair, isPileStep, isSameLine, placesOf, placesToLight } from "../game/notation.js";
import { describePlaces, stepInWords } from "../game/wording.js";
import { asApiError, request } from "../net/api.js";
import { applyServerGame } from "../offline/outbox.js";
import { ask } from "../ui/dialogs.js";
import { navigateTo } from "../ui/dom.js";
import { _, Phrase, sentences } from "../ui/language.js";
import { showSignedOut } from "../ui/signed_out.js";

const FIRST_HINT = { title: _("Take a hint?"), yes: _("Show hint") };
const FIRST_REWIND = { title: _("Show the move that lost?"), yes: _("Show me") };

/** @param {GameTable} play */
export async function showHint(play) {
  const { table, session } = play;
  if (session.position.isWon) {
    return;
  }
  await withServer(play, _("A hint needs a connection."), async () => {
    if (!(await agreesToHelp(play, FIRST_HINT, play.stakes.costOfHint))) {
      return;
    }
    const { id, version, line } = session.game;
    /** @type {Hint} */
    const hint = await request("POST", `/games/${id}/hint`, { version });
    if (hint.status !== "unknown") {
      session.markAssisted();
    }
    if (play.signal.aborted) {
      return;
    }
    play.draw();
    if (isSameLine(line, session.position.line)) {
      displayHint(play, hint);
    } else {
      table.say(_("The cards have moved. Ask again."));
    }
  });
}

/** @param {GameTable} play */
export async function rewind(play) {
  const { session, lossPanels } = play;
  await withServer(play, _("That needs a connection."), async () => {
    if (!(await agreesToHelp(play, FIRST_REWIND, play.stakes.costOfHelp))) {
      return;
    }
    const { id, version, line } = session.game;
    /** @type {Game & {why: Why | null}} */
    const { why, ...game } = await request("POST", `/games/${id}/rewind`, { version });
    applyServerGame(game, { isExpected: true });
    if (why && !play.signal.aborted) {
      lossPanels.explain(why, line);
    }
  });
}

/**
 * Asks whether the last step has lost the game. If that fails, the next step asks again.
 * @param {GameTable} play
 */
export async function guard(play) {
  const { session, lossPanels, signal } = play;
  const asked = session.position;
  const cannotLose = asked.deal.passes === null && isPileStep(String(asked.line.at(-1)));
  if (cannotLose || asked.isWon || lossPanels.why || (await session.deliver())) {
    return;
  }
  const { id, version, line } = session.game;
  try {
    /** @type {{status: string, why: Why | null}} */
    const { status, why } = await request("POST", `/games/${id}/guard`, { version });
    if (status !== "unknown" && !session.game.assisted) {
      session.markAssisted();
      play.draw();
    }
    if (why && !signal.aborted) {
      lossPanels.explain(why, line);
    }
  } catch (error) {
    asApiError(error);
  }
}

/** @param {GameTable} play */
export function openReview(play) {
  return withServer(play, _("The review needs a connection."), async () => {
    // Checks the connection first: with no service worker, a failed page load would lose the table.
    /** @type {Game} */
    const { id, allowed } = await request("GET", `/games/${play.session.game.id}`);
    // Without "review", the page hides the better moves, so it does not count as help.
    if (allowed.includes("review") && play.session.position.isWon) {
      play.session.markDealHelped();
    }
    await navigateTo(`/review/${id}`);
  });
}

/** @param {GameTable} play */
export function challenge(play) {
  return withServer(play, _("A challenge needs a connection."), async () => {
    /** @type {{code: string}} */
    const { code } = await request("POST", `/games/${play.session.game.id}/challenge`);
    await navigateTo(`/challenge/${code}`);
  });
}

/**
 * Runs a request once the game's changes have reached the server, and reports a failure.
 * @param {GameTable} play
 * @param {string} offlineMessage
 * @param {() => Promise<void>} action
 */
export async function withServer(play, offlineMessage, action) {
  const sendError = await play.session.deliver();
  // The player may have moved on to another game meanwhile.
  const error = play.signal.aborted ? undefined : (sendError ?? (await action().catch(asApiError)));
  if (error?.game) {
    applyServerGame(error.game);
  } else if (error?.isSignedOut) {
    showSignedOut(error.reason);
  } else if (error) {
    play.say(error.status === 0 ? offlineMessage : error.message);
  }
}

/**
 * @param {GameTable} play
 * @param {{title: string, yes: string}} question
 * @param {string | null} cost the warning to confirm, if any
 */
async function agreesToHelp({ session, signal }, question, cost) {
  if (!cost || session.game.assisted) {
    return true;
  }
  // Fail here if offline, before asking the player.
  await request("GET", `/games/${session.game.id}`);
  return !signal.aborted && ask({ ...question, text: cost });
}

/**
 * @param {GameTable} play
 * @param {Hint} hint
 */
function displayHint({ table, session, lossPanels }, hint) {
  const { position } = session;
  if (hint.status === "step") {
    table.mark({ hinted: placesToLight(hint.step) });
    table.say(
      sentences(adviceOn(position, hint.step), new Phrase(hint.reason_parts)),
      describePlaces(position, hint.step),
    );
  } else if (hint.status === "none") {
    table.say("", _("No way to win"));
    lossPanels.showLost(position);
  } else {
    table.say(_("No hint found in time. You may still win."));
  }
}

/**
 * @param {Position} position
 * @param {string} step
 */
function adviceOn(position, step) {
  if (step === "turn" && position.steps.some(isPair)) {
    return _("Hint: don’t pair yet, but turn a card.");
  }
  // Two equal cards could only be named by their rows, which is slower to read than the lights.
  const [first, second] = placesOf(step).map((place) => position.faceAt(place));
  return isPair(step) && first === second
    ? _("Hint: pair the two glowing cards.")
    : _("Hint: {step}", { step: stepInWords(position, step) });
}
