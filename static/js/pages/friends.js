/** The forms on the pages of friends, challenges and leagues. */

import "./site.js";
import { asApiError, request } from "../net/api.js";
import { ask } from "../ui/dialogs.js";
import { all, leaveFor } from "../ui/dom.js";
import { chosenRules, onSubmit, showRefusal, submit } from "../ui/forms.js";
import { listenToNickname, saveNickname } from "../ui/nickname.js";

const INVITATION = /\/(race|challenge|league\/join)\/[\w-]+/;
/** @type {Record<string, (form: HTMLFormElement) => Promise<void>>} */
const SENDERS = { host, join };

listenToNickname();
for (const form of /** @type {HTMLFormElement[]} */ (all("main form[method=post]"))) {
  onSubmit(form, () => (SENDERS[form.id] ?? send)(form));
  if ("atOnce" in form.dataset) {
    form.requestSubmit();
  }
}

/** @param {HTMLFormElement} form its `data-then` may name a field of the answer, as in `{id}` */
async function send(form) {
  const { question: title, consequence: text = "", yes = "", then = "" } = form.dataset;
  if (title && !(await ask({ title, text, yes }))) {
    return;
  }
  const sent = (await saveNickname()) && (await submit(form));
  if (sent) {
    await leaveFor(then.replace(/\{(\w+)\}/, (_, field) => sent.answer[field]));
  }
}

/** @param {HTMLFormElement} form */
function host(form) {
  return enterRoom(form, "/races", chosenRules(form));
}

/** @param {HTMLFormElement} form */
async function join(form) {
  const typed = String(new FormData(form).get("code"));
  const pastedLink = typed.match(INVITATION);
  if (pastedLink) {
    await leaveFor(pastedLink[0]);
  } else {
    await enterRoom(form, `/races/${encodeURIComponent(typed.replace(/[./]/g, "")) || "-"}/join`);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} path
 * @param {object} [body]
 */
async function enterRoom(form, path, body) {
  try {
    /** @type {{code: string}} */
    const { code } = await request("POST", path, body);
    await leaveFor(`/race/${code}`);
  } catch (error) {
    showRefusal(form, "code", asApiError(error).message);
  }
}
