/** The table's buttons that ask the server, and what each does when there is none. */

/** @import { Game, Hint, Why } from "../game/types.js" */
/** @import { GameTable } from "./game_table.js" */
import { isPileStep, isSameLine, placesToLight } from "../game/notation.js";
import { hintFor, whereAre } from "../game/wording.js";
import { asApiError, openGame, request } from "../net/api.js";
import { hear } from "../offline/outbox.js";
import { ask } from "../ui/dialogs.js";
import { leaveFor } from "../ui/dom.js";
import { _, sentences } from "../ui/language.js";
import { showSignedOut } from "../ui/signed_out.js";

const FIRST_HINT = { title: _("Take a hint?"), yes: _("Show the hint") };
const FIRST_REWIND = { title: _("Rewind the game?"), yes: _("Rewind") };
const REPLAY = {
  title: _("Start this deal again?"),
  text: _("You get the same cards, with the moves back at zero."),
  yes: _("Replay"),
};

/** @param {GameTable} play */
export async function showHint(play) {
  const { table, session } = play;
  if (session.position.isWon) {
    return;
  }
  await withServer(play, _("A hint needs a connection."), async () => {
    if (!(await agreesToHelp(play, FIRST_HINT))) {
      return;
    }
    const { id, version, line } = session.game;
    /** @type {Hint} */
    const hint = await request("POST", `/games/${id}/hint`, { version });
    if (hint.status !== "unknown") {
      session.markAssisted();
    }
    if (isSameLine(line, session.position.line)) {
      lightUp(play, hint);
    } else {
      table.say(_("You moved on before the hint came. Ask again: it costs nothing more."));
    }
  });
}

/** @param {GameTable} play */
export async function rewind(play) {
  const { session, panels } = play;
  await withServer(play, _("That needs a connection. Undo works without one."), async () => {
    if (!(await agreesToHelp(play, FIRST_REWIND))) {
      return;
    }
    const { id, version, line } = session.game;
    /** @type {Game & {why: Why | null}} */
    const { why, ...game } = await request("POST", `/games/${id}/rewind`, { version });
    hear(game, { isExpected: true });
    if (why) {
      panels.explain(why, line);
    }
  });
}

/**
 * Asks whether the last step has lost the game. If that fails, the next step asks again.
 * @param {GameTable} play
 */
export async function guard({ session, panels }) {
  const asked = session.position;
  const cannotLose = asked.deal.passes === null && isPileStep(String(asked.line.at(-1)));
  if (cannotLose || asked.isWon || panels.why || (await session.deliver())) {
    return;
  }
  const { id, version, line } = session.game;
  try {
    /** @type {{status: string, why: Why | null}} */
    const { status, why } = await request("POST", `/games/${id}/guard`, { version });
    if (status !== "unknown") {
      session.markAssisted();
    }
    if (why) {
      panels.explain(why, line);
    }
  } catch (error) {
    asApiError(error);
  }
}

/**
 * @param {GameTable} play
 * @param {"review" | "report"} screen
 */
export function lookBack(play, screen) {
  return withServer(play, _("The review needs a connection."), async () => {
    // Asked first, as without a service worker a dead link would lose the table.
    await request("GET", `/games/${play.session.game.id}`);
    await leaveFor(`/${screen}/${play.session.game.id}`);
  });
}

/** @param {GameTable} play */
export async function replay(play) {
  const { table, session, panels } = play;
  if (panels.hasGameToLose && !(await ask(REPLAY))) {
    return;
  }
  const undoAll = () => {
    table.undoTo(0);
    table.say(_("With no connection, Replay has undone this game. Its clock goes on."));
  };
  const otherwise = session.position.isWon ? _("Replaying a win needs a connection.") : undoAll;
  await withServer(play, otherwise, () => openGame(`/games/${session.game.id}/replay`));
}

/** @param {GameTable} play */
export function challenge(play) {
  return withServer(play, _("A challenge needs a connection."), async () => {
    /** @type {{code: string}} */
    const { code } = await request("POST", `/games/${play.session.game.id}/challenge`);
    await leaveFor(`/challenge/${code}`);
  });
}

/**
 * Runs a request once every earlier change has reached the server, and reports its refusal.
 * @param {GameTable} play
 * @param {string | (() => void)} otherwise what to say or do if the server cannot be reached
 * @param {() => Promise<void>} action
 */
export async function withServer({ session, panels }, otherwise, action) {
  const refusal = (await session.deliver()) ?? (await action().catch(asApiError));
  if (!refusal) {
    return;
  }
  if (refusal.game) {
    hear(refusal.game);
  } else if (refusal.isSignedOut) {
    showSignedOut(refusal.reason);
  } else if (refusal.status !== 0) {
    panels.say(refusal.message);
  } else if (typeof otherwise === "string") {
    panels.say(otherwise);
  } else {
    otherwise();
  }
}

/**
 * @param {GameTable} play
 * @param {{title: string, yes: string}} question
 */
async function agreesToHelp({ costOfHelp, session }, question) {
  if (!costOfHelp || session.game.assisted) {
    return true;
  }
  // Nobody is asked to accept the cost of help that cannot be had.
  await request("GET", `/games/${session.game.id}`);
  return ask({ ...question, text: costOfHelp });
}

/**
 * @param {GameTable} play
 * @param {Hint} hint
 */
function lightUp({ table, session, panels }, hint) {
  const { position } = session;
  if (hint.status === "step") {
    table.mark({ hinted: placesToLight(hint.step) });
    table.say(sentences(hintFor(position, hint.step), hint.reason), whereAre(position, hint.step));
  } else if (hint.status === "none") {
    table.announce(_("No way to win is left from here."));
    panels.showLost(position);
  } else {
    table.say(
      _("The search ran out of time, so there may still be a way. Ask again after your next step."),
    );
  }
}
