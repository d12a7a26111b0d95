/** Sends a form to the API as JSON. An error appears beside its field, and the input is kept. */

/** @import { ApiError } from "../net/api.js" */
import { asApiError, ensurePlayer, request } from "../net/api.js";
import { all, one, whileBusy } from "../ui/dom.js";
import { _ } from "../ui/language.js";
import { showSignedOut } from "../ui/signed_out.js";
import { toast } from "../ui/toast.js";

const NO_ANSWER = _(
  "No answer came, so it is not known whether this went through. It is safe to try again.",
);
const NEEDS_NO_PLAYER = /^\/(account|session)/;

/**
 * @typedef {Record<string, any>} Body
 *
 * @typedef {object} Attempt
 * @property {() => Promise<any>} send
 * @property {Body} body
 * @property {Body[]} earlier the bodies of the tries that were never answered
 *
 * @typedef {(attempt: Attempt) => Promise<any>} Sender
 */

/** @type {WeakMap<HTMLFormElement, {body: Body, key: string}[]>} */
const unanswered = new WeakMap();

/**
 * @param {HTMLFormElement} form its `data-request` is a method and a path
 * @param {{path?: string, body?: Body, sender?: Sender}} [options] `sender` is for a request that
 *   cannot simply be repeated, and works out whether an earlier try went through
 * @returns {Promise<{answer: any} | null>} null if it was refused or not answered
 */
export async function submit(form, options = {}) {
  const [method, ownPath] = String(form.dataset.request).split(" ");
  const { path = ownPath, body = bodyOf(form) } = options;
  const sender = options.sender ?? (method === "DELETE" ? deleteSender : ({ send }) => send());
  const earlier = unanswered.get(form) ?? [];
  const repeated = earlier.find((each) => isSameBody(each.body, body));
  const key = repeated?.key ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  const headers = { "Idempotency-Key": key };
  const wasOnline = navigator.onLine;
  clearErrors(form);
  if (flagEmptyFields(form)) {
    return null;
  }
  try {
    if (!NEEDS_NO_PLAYER.test(path)) {
      await ensurePlayer();
    }
    const send = () => request(method, path, body, { headers, handlesSignOut: true });
    const answer = await sender({ send, body, earlier: earlier.map((each) => each.body) });
    unanswered.delete(form);
    return { answer };
  } catch (error) {
    const apiError = asApiError(error);
    if (apiError.mayHaveSucceeded && wasOnline) {
      unanswered.set(form, repeated ? earlier : [...earlier, { body, key }]);
      showErrors(form, { "": NO_ANSWER });
      return null;
    }
    showErrors(form, apiError.fields);
    if (apiError.isSignedOut) {
      showSignedOut(apiError.reason);
    }
    return null;
  }
}

/** @param {HTMLFormElement} form */
export function hasUnansweredRequest(form) {
  return unanswered.has(form);
}

/**
 * Returns a sender that treats a repeat's error as success, if an earlier attempt went through.
 * @param {(apiError: ApiError) => boolean} isRepeat whether it is the error that a repeat gets
 * @param {(earlier: Body) => Promise<any>} [check] fails unless the earlier try went through
 * @returns {Sender}
 */
export function unlessRepeated(isRepeat, check = async () => ({})) {
  return async ({ send, body, earlier }) => {
    try {
      return await send();
    } catch (error) {
      const apiError = asApiError(error);
      for (const each of isRepeat(apiError) ? earlier : []) {
        const answer = await check(each).catch((failure) => nullIfRefused(asApiError(failure)));
        if (answer !== null) {
          return { ...answer, was_first_try: !isSameBody(each, body) };
        }
      }
      throw apiError;
    }
  };
}

/** @param {ApiError} failure */
function nullIfRefused(failure) {
  if (failure.isTemporary) {
    throw failure;
  }
  return null;
}

/**
 * @param {Body} first
 * @param {Body} second
 */
export function isSameBody(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}

const deleteSender = unlessRepeated(({ code }) => code === "not_found");

/**
 * Flags every empty required field; the browser would flag only the first.
 * @param {HTMLFormElement} form
 */
function flagEmptyFields(form) {
  /** @type {HTMLInputElement[]} */
  const inputs = all("input[required]", form);
  const empty = inputs.filter(({ value }) => value === "");
  showErrors(form, Object.fromEntries(empty.map(({ name }) => [name, _("Please fill this in.")])));
  return empty.length > 0;
}

/** @param {HTMLFormElement} form */
export function clearErrors(form) {
  for (const message of all("[data-error-for]", form)) {
    message.textContent = "";
  }
  for (const input of all("[aria-invalid]", form)) {
    input.removeAttribute("aria-invalid");
  }
}

/** @param {HTMLFormElement} form */
function bodyOf(form) {
  /** @type {HTMLInputElement[]} */
  const inputs = all("input[name]", form);
  const typed = (/** @type {HTMLInputElement} */ input) =>
    input.type === "checkbox" ? input.checked : input.value;
  return Object.fromEntries(inputs.map((input) => [input.name, typed(input)]));
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} messages by field; the empty name stands for the whole form
 */
export function showErrors(form, messages) {
  for (const [field, message] of Object.entries(messages)) {
    const place =
      form.querySelector(`[data-error-for="${field}"]`) ??
      form.querySelector('[data-error-for=""]') ??
      form.querySelector("[data-error-for]");
    if (place instanceof HTMLElement) {
      place.textContent = message;
      form
        .querySelector(`[name="${place.dataset.errorFor}"]`)
        ?.setAttribute("aria-invalid", "true");
    } else {
      toast(message);
    }
  }
  all("[aria-invalid]", form)[0]?.focus();
}

/**
 * Runs the work in place of the browser's own submit, with the form's button busy meanwhile.
 * @param {HTMLFormElement} form
 * @param {(button: HTMLButtonElement) => Promise<void>} work
 */
export function onSubmit(form, work) {
  form.noValidate = true;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = /** @type {HTMLButtonElement} */ (event.submitter ?? one("button", form));
    if (!form.querySelector("[aria-busy]")) {
      whileBusy(button, () => work(button));
    }
  });
}
