/** Sends a form to the API as JSON. A refusal appears beside its field, and the typing stays. */

import { asApiError, request } from "../net/api.js";
import { all, one, whileBusy } from "./dom.js";
import { toast } from "./toast.js";

/**
 * @param {HTMLFormElement} form its `data-request` is a method and a path
 * @returns {Promise<{answer: any} | null>} null if it was refused
 */
export async function submit(form) {
  const [method, path] = String(form.dataset.request).split(" ");
  clearRefusals(form);
  try {
    return { answer: await request(method, path, bodyOf(form)) };
  } catch (error) {
    const { field, message } = asApiError(error);
    showRefusal(form, field, message);
    return null;
  }
}

/** @param {HTMLFormElement} form */
export function clearRefusals(form) {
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
 * @param {string | undefined} field
 * @param {string} message
 */
export function showRefusal(form, field, message) {
  const beside = form.querySelector(`[data-error-for="${field}"]`);
  const place = beside ?? form.querySelector('[data-error-for=""]');
  if (place) {
    place.textContent = message;
  } else {
    toast(message);
  }
  if (beside) {
    const input = one(`[name="${field}"]`, form);
    input.setAttribute("aria-invalid", "true");
    input.focus();
  }
}

/**
 * The rules that a form's `game` choice names, such as "pyramid 3" or "heart easy".
 * @param {HTMLFormElement} form
 */
export function chosenRules(form) {
  const [variant, detail] = String(new FormData(form).get("game")).split(" ");
  return variant === "pyramid" ? { variant, passes: Number(detail) } : { variant, level: detail };
}

/**
 * Runs the work in place of the browser's own submit, with the form's button busy meanwhile.
 * @param {HTMLFormElement} form
 * @param {(button: HTMLButtonElement) => Promise<void>} work
 */
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = /** @type {HTMLButtonElement} */ (event.submitter ?? one("button", form));
    if (!form.querySelector("[aria-busy]")) {
      whileBusy(button, () => work(button));
    }
  });
}
