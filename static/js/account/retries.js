/** Safe retries for account forms: each checks whether an unanswered attempt succeeded. */

import { isSameBody, unlessRepeated } from "../forms/forms.js";
/** @import { Me } from "../game/types.js" */
/** @import { Body, Sender } from "../forms/forms.js" */
import { asApiError, clearRevokedCookie, page, request } from "../net/api.js";
import { transferGames } from "../offline/store.js";
import { _ } from "../ui/language.js";
import { isCodeUnconfirmed } from "./recovery_code.js";

/** An earlier page submitted a form that issues a recovery code, perhaps with no response. */
const MAY_HAVE_SIGNED_UP = isCodeUnconfirmed();

/** @type {Record<string, Sender>} by the id of the form */
export const SENDERS = {
  "sign-up": signUp,
  "sign-in": signIn,
  password: unlessRepeated(
    ({ code }) => code === "bad_credentials",
    ({ new_password }) =>
      request("POST", "/account/password", { password: new_password, new_password }),
  ),
  recover,
  reset: unlessRepeated(
    ({ code }) => code === "bad_token",
    ({ new_password }) => newCode(page.linkIsFor ?? "", new_password),
  ),
  delete: unlessRepeated(
    ({ reason }) => reason === "deleted" || reason === "gone",
    clearRevokedCookie,
  ),
  verify: unlessRepeated(({ reason }) => reason === "verified"),
};

/**
 * @param {string} name
 * @param {string} password
 */
function newCode(name, password) {
  return request("POST", "/account/recovery-code", { name, password });
}

/** @type {Sender} */
async function recover(attempt) {
  const sender = unlessRepeated(
    ({ code }) => code === "bad_credentials",
    ({ name, new_password }) => newCode(name, new_password),
  );
  return sender(attempt).catch((error) => {
    // The check needs the present name, and the code may have been saved under a former one.
    if (attempt.earlier.length > 0 && asApiError(error).code === "bad_credentials") {
      error.fields[""] = _(
        "Your earlier try may have used the code. If so, you can sign in with your present name and the password that you chose then.",
      );
    }
    throw error;
  });
}

/** @type {Sender} */
async function signIn({ send, body, earlier }) {
  // An unanswered try may have merged this page's guest already.
  const mayBeMerged = earlier.length > 0 && String(page.meantFor).startsWith("guest:");
  const guest = (await currentGuest()) ?? (mayBeMerged ? page.meantFor : null);
  /** @type {Me & {renamed: boolean}} */
  const { identity, name, renamed } = await send();
  const isMerged = body.merge !== false;
  if (guest && isMerged) {
    transferGames(guest, identity);
  }
  const guest_games = guest ? (isMerged ? "merged" : "set_aside") : undefined;
  return { guest_games, new_name: renamed ? name : undefined };
}

/** @type {Sender} */
async function signUp({ send, body, earlier }) {
  // Check earlier attempts first, or a changed name would create a second account.
  for (const each of earlier) {
    if (await trySignIn(each)) {
      const code = await newCode(each.name, each.password);
      return { ...code, was_first_try: !isSameBody(each, body) };
    }
  }
  try {
    return becomeAccount(await send());
  } catch (error) {
    const apiError = asApiError(error);
    // Only after an earlier attempt: two classmates may share both a name and a password.
    const mayBeTheirs = apiError.code === "name_taken" || apiError.isSignedOut;
    if (mayBeTheirs && MAY_HAVE_SIGNED_UP && (await trySignIn(body))) {
      return { had_account: true };
    }
    throw apiError;
  }
}

/**
 * Signs in, and returns whether the credentials were accepted.
 * @param {Body} credentials
 */
async function trySignIn({ name, password }) {
  // A sign-up turns the guest into the account, so if the guest still exists, none succeeded.
  if (await currentGuest()) {
    return false;
  }
  try {
    const { identity } = becomeAccount(await request("POST", "/session", { name, password }));
    page.meantFor = identity;
    return true;
  } catch (error) {
    if (asApiError(error).mayHaveSucceeded) {
      throw error;
    }
    return false;
  }
}

/**
 * Moves the guest's stored games to the new account, which has the same id number.
 * @param {Me} account
 */
function becomeAccount(account) {
  transferGames(account.identity.replace("account", "guest"), account.identity);
  return account;
}

/** The identity of this browser's guest, if it has one. */
async function currentGuest() {
  /** @type {Me} */
  const me = await request("GET", "/me", undefined, { meantFor: null });
  return me.guest && me.name !== null ? me.identity : null;
}
