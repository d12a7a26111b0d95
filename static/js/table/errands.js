/** The table's buttons that need an answer from the server before anything can be shown. */

/** @import { Game, Hint } from "../game/types.js" */
/** @import { Table } from "./table.js" */
import { isSameLine, placesToLight } from "../game/notation.js";
import { hintFor, stepInWords, whereAre } from "../game/wording.js";
import { asApiError, openGame, request } from "../net/api.js";
import { ask } from "../ui/dialogs.js";
import { leaveFor, one } from "../ui/dom.js";

const FIRST_HINT = { title: "Take a hint?", yes: "Show the hint" };
const FIRST_REWIND = { title: "Rewind the game?", yes: "Rewind" };
const REPLAY = {
  title: "Start this deal again?",
  text: "You get the same cards, with the moves back at zero.",
  yes: "Replay",
};
const NEW_DEAL = {
  title: "Leave this game?",
  text: "It is not finished. You can come back to it from your statistics.",
  yes: "New deal",
};

/** @param {Table} table */
export async function showHint(table) {
  if (table.scene.isCleared || !(await agreesToHelp(table, FIRST_HINT))) {
    return;
  }
  await afterSaving(table, async () => {
    const { id, version, line } = table.scene.game;
    /** @type {Hint} */
    const hint = await request("POST", `/games/${id}/hint`, { version });
    if (hint.status !== "unknown") {
      table.session.markAssisted();
    }
    if (isSameLine(line, table.scene.line)) {
      lightUp(table, hint);
    } else {
      table.voice.say("You moved on before the hint came. Ask again: it costs nothing more.");
    }
  });
}

/** @param {Table} table */
export async function rewind(table) {
  if (!(await agreesToHelp(table, FIRST_REWIND))) {
    return;
  }
  await afterSaving(table, async () => {
    const { id, version, line } = table.scene.game;
    /** @type {Game} */
    const game = await request("POST", `/games/${id}/rewind`, { version });
    table.session.accept(game);
    const fatal = line[game.line.length];
    if (fatal && isSameLine(game.line, table.scene.line)) {
      table.mark({ blocking: placesToLight(fatal) });
      const mistake = `It was lost when you chose to ${stepInWords(table.scene, fatal)}.`;
      table.voice.say(`You can still win from here. ${mistake}`, whereAre(table.scene, fatal));
    }
  });
}

/** @param {Table} table */
export function replay(table) {
  return leave(table, REPLAY, `/games/${table.scene.game.id}/replay`);
}

/** @param {Table} table */
export async function challenge(table) {
  try {
    /** @type {{code: string}} */
    const { code } = await request("POST", `/games/${table.scene.game.id}/challenge`);
    await leaveFor(`/challenge/${code}`);
  } catch (error) {
    one("#won-note").textContent = asApiError(error).message;
  }
}

/** @param {Table} table */
export function newDeal(table) {
  return leave(table, NEW_DEAL, "/games", { variant: table.scene.game.variant });
}

/**
 * @param {Table} table
 * @param {{title: string, yes: string}} question
 */
async function agreesToHelp({ costOfHelp, scene }, question) {
  return !costOfHelp || scene.game.assisted || (await ask({ ...question, text: costOfHelp }));
}

/**
 * @param {Table} table
 * @param {Hint} hint
 */
function lightUp(table, hint) {
  const { scene, voice } = table;
  if (hint.status === "step") {
    table.mark({ hinted: placesToLight(hint.step) });
    voice.say(`${hintFor(scene, hint.step)} ${hint.reason}`, whereAre(scene, hint.step));
  } else if (hint.status === "none") {
    voice.say("No way to win is left from here. Rewind, undo, or replay the deal.");
    table.panels.showLost(scene);
  } else {
    voice.say("The search ran out of time, so there may still be a way. Try again.");
  }
}

/**
 * @param {Table} table
 * @param {Parameters<typeof ask>[0]} question
 * @param {string} path
 * @param {object} [body]
 */
async function leave(table, question, path, body) {
  // A panel that offers the way out has asked already.
  const isInProgress = !table.panels.isOpen && table.scene.line.length > 0;
  if (!isInProgress || (await ask(question))) {
    await afterSaving(table, () => openGame(path, body));
  }
}

/**
 * Runs a request once every earlier tap has reached the server, and reports its refusal.
 * @param {Table} table
 * @param {() => Promise<void>} errand
 */
export async function afterSaving(table, errand) {
  if (!(await table.session.settled())) {
    if (table.session.isSignedOut) {
      await table.session.refresh();
    } else {
      table.voice.say("That needs the connection. Try again when it is back.");
    }
    return;
  }
  try {
    await errand();
  } catch (error) {
    const refusal = asApiError(error);
    if (!refusal.game) {
      table.voice.say(refusal.message);
    } else if (table.session.isSaved) {
      await table.session.refresh();
    }
  }
}
