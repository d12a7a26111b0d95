/** The forms on the pages of friends, challenges and leagues. */

import "./site.js";
import { onSubmit, submit } from "../forms/forms.js";
import { listenToNickname, saveNickname } from "../forms/nickname.js";
import { chosenRules } from "../site/starting.js";
import { ask, showDialog } from "../ui/dialogs.js";
import { all, listenToActions, navigateTo } from "../ui/dom.js";

const INVITATION = /\/(race|challenge|league\/join)\/[\w-]+/;
/** @type {Record<string, (form: HTMLFormElement) => Promise<void>>} */
const SENDERS = { host, join };

listenToNickname();
listenToActions({ "choose-race": () => showDialog("#new-race") });
for (const form of /** @type {HTMLFormElement[]} */ (all("main form[method=post]"))) {
  onSubmit(form, () => (SENDERS[form.id] ?? send)(form));
}

/**
 * @param {HTMLFormElement} form its `data-then` may name a field of the answer, as in `{id}`
 * @param {Parameters<typeof submit>[1]} [options]
 */
async function send(form, options) {
  const { question: title, consequence: text = "", yes = "", then = "" } = form.dataset;
  if (title && !(await ask({ title, text, yes }))) {
    return;
  }
  const sent = (await saveNickname()) && (await submit(form, options));
  if (sent) {
    await navigateTo(then.replace(/\{(\w+)\}/, (_, field) => sent.answer[field]));
  }
}

/** @param {HTMLFormElement} form */
function host(form) {
  return send(form, { body: chosenRules(form) });
}

/** @param {HTMLFormElement} form */
function join(form) {
  const typed = String(new FormData(form).get("code"));
  const pastedLink = typed.match(INVITATION);
  const code = encodeURIComponent(typed.replace(/[./]/g, "")) || "-";
  return pastedLink ? navigateTo(pastedLink[0]) : send(form, { path: `/races/${code}/join` });
}
