/** The forms of the account's pages. */

import "./site.js";
import {
  isCodeUnconfirmed,
  remindOfUnconfirmedCode,
  setCodeUnconfirmed,
  showRecoveryCode,
} from "../account/recovery_code.js";
import { SENDERS } from "../account/retries.js";
import { forgetPlayer } from "../account/sign_out.js";
import { hasUnansweredRequest, onSubmit, submit } from "../forms/forms.js";
import { asApiError, page, request } from "../net/api.js";
import { deliver, unsentGames } from "../offline/outbox.js";
import { updateStoredPages } from "../offline/worker.js";
import { ask, showAndWait } from "../ui/dialogs.js";
import { all, closestTarget, listenToActions, one, untilUnload, whileBusy } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { copy } from "../ui/share.js";
import { toast, toastOnNextPage } from "../ui/toast.js";

const LEAVING = ["DELETE /session", "DELETE /account"];
const DISCARD = {
  title: _("Sign out and lose some moves?"),
  text: _("Moves that you made on this device could not be sent. Signing out now discards them."),
  yes: _("Discard them"),
};
/** @type {Record<string, string>} */
const SIGNED_IN = {
  merged: _("You are signed in, and this browser’s games came along."),
  set_aside: _("You are signed in. The guest’s games are back when you sign out."),
};

for (const form of /** @type {HTMLFormElement[]} */ (all("form[data-request]"))) {
  onSubmit(form, () => send(form));
  if (form.elements.namedItem("token")) {
    checkLink(form);
    addEventListener("hashchange", () => location.reload());
  }
}
remindOfUnconfirmedCode();

listenToActions({
  download: (button) => whileBusy(button, download),
  "new-code": () => {
    one("#code").closest("details")?.setAttribute("open", "");
    one("#code-password").focus();
  },
});

document.addEventListener("click", async (event) => {
  const { reveal, copy: source } = closestTarget(event, "button")?.dataset ?? {};
  if (reveal) {
    /** @type {HTMLInputElement} */
    const input = one(`#${reveal}`);
    const isShown = input.type === "password";
    input.type = isShown ? "text" : "password";
    one(`[data-reveal="${reveal}"]`).setAttribute("aria-pressed", String(isShown));
  } else if (source) {
    toast(await copy(one(`#${source}`).textContent ?? ""));
  }
});

/** @param {HTMLFormElement} form */
async function send(form) {
  const { request = "", then = "" } = form.dataset;
  if (request === "DELETE /session" && !((await hasSentMoves()) || (await ask(DISCARD)))) {
    return;
  }
  const wasCodeUnconfirmed = isCodeUnconfirmed();
  // Noted beforehand, as the player may leave before the code arrives.
  setCodeUnconfirmed(wasCodeUnconfirmed || then === "code");
  const sent = await submit(form, { sender: SENDERS[form.id] });
  if (!sent) {
    setCodeUnconfirmed(wasCodeUnconfirmed || (then === "code" && hasUnansweredRequest(form)));
    return;
  }
  if (LEAVING.includes(request)) {
    await forgetPlayer();
  }
  const done = outcomeOf(form, sent.answer);
  if (then === "say") {
    toast(done);
  } else if (then === "code" && sent.answer.recovery_code) {
    showRecoveryCode(sent.answer, done);
    // Who is signed in has changed, and no page load follows.
    updateStoredPages();
  } else {
    const here = location.pathname + location.search;
    toastOnNextPage(done);
    if (sent.answer?.new_name) {
      await tellOfNewName(sent.answer.new_name);
    }
    location.replace({ reload: here, code: "/account" }[then] ?? then);
    await untilUnload();
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {{had_account?: boolean, was_first_try?: boolean, guest_games?: string}} [answer]
 */
function outcomeOf(form, answer) {
  if (answer?.had_account) {
    return _("You have an account with that name and password already, and are now signed in.");
  }
  if (form.id === "password" && answer?.was_first_try) {
    return _("Your first try went through, so your password is the one that you typed then.");
  }
  if (form.id === "address" && !String(new FormData(form).get("email")).trim()) {
    return _("Your account now has no mail address.");
  }
  return SIGNED_IN[answer?.guest_games ?? ""] ?? form.dataset.done ?? "";
}

/** @param {string} name */
async function tellOfNewName(name) {
  one("#renamed p").textContent = _(
    "This site has changed your name to {name}. Sign in with that from now on.",
    { name },
  );
  await showAndWait("#renamed");
}

async function hasSentMoves() {
  const own = unsentGames().filter(({ owner }) => owner === page.meantFor);
  return !(await Promise.all(own.map(({ game }) => deliver(game.id)))).some(Boolean);
}

/**
 * Says what a mailed link is for, or that it no longer works, before anything is typed.
 * @param {HTMLFormElement} form its id is the link's purpose
 */
async function checkLink(form) {
  const token = location.hash.slice(1);
  /** @type {HTMLInputElement} */ (one('[name="token"]', form)).value = token;
  try {
    /** @type {{name: string, email: string | null}} */
    const { name, email } = await request("POST", "/account/link", { token, purpose: form.id });
    page.linkIsFor = name;
    one("#link-subject strong").textContent = email ?? name;
    one("#link-subject").hidden = false;
  } catch (error) {
    // After any other failure the form is still worth a try.
    const apiError = asApiError(error);
    if (apiError.code === "bad_token" && form.isConnected && !form.querySelector("[aria-busy]")) {
      form.hidden = true;
      one("h1").textContent =
        apiError.reason === "verified" ? _("Nothing left to do") : _("This link no longer works");
      one("#link-refusal .button").hidden = form.id === "reset" && isCodeUnconfirmed();
      one("#link-refusal p").textContent = apiError.message;
      one("#link-refusal").hidden = false;
    }
  }
}

/** Downloads the player's data. With a plain link, an error would be saved as the file. */
async function download() {
  try {
    const data = JSON.stringify(await request("GET", "/me/export"), null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([data], { type: "application/json" }));
    link.download = "heart-and-pyramid.json";
    link.click();
  } catch (error) {
    toast(asApiError(error).message);
  }
}
