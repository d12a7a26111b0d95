/** Sends a form to the API as JSON. A refusal appears beside its field, and the typing stays. */

import { asApiError, request } from "../net/api.js";
import { all, one } from "./dom.js";
import { toast } from "./toast.js";

/**
 * @param {HTMLFormElement} form its `data-request` is a method and a path
 * @returns {Promise<{answer: any} | null>} null if it was refused
 */
export async function submit(form) {
  const [method, path] = String(form.dataset.request).split(" ");
  for (const message of all("[data-error-for]", form)) {
    message.textContent = "";
  }
  for (const input of all("[aria-invalid]", form)) {
    input.removeAttribute("aria-invalid");
  }
  try {
    return { answer: await request(method, path, bodyOf(form)) };
  } catch (error) {
    const { field, message } = asApiError(error);
    showRefusal(form, field, message);
    return null;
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
function showRefusal(form, field, message) {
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
