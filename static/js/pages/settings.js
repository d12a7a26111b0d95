import "./site.js";
import { asApiError, request } from "../net/api.js";
import { all, one } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @type {HTMLFormElement} */
const form = one("#settings");
/** Changes go one at a time, so that the last one wins and a newcomer becomes only one guest. */
let saving = Promise.resolve();

form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement) {
    const value = target.type === "checkbox" ? target.checked : JSON.parse(target.value);
    wear(target.name, value);
    saving = saving.then(() => save(target.name, value));
  }
});

/**
 * @param {string} name
 * @param {unknown} value
 */
function wear(name, value) {
  document.documentElement.setAttribute(`data-${name.replaceAll("_", "-")}`, String(value));
}

/**
 * Each control's default state is what the server holds, to fall back on if saving fails.
 * @param {string} name
 * @param {unknown} value
 */
async function save(name, value) {
  /** @type {HTMLInputElement[]} */
  const inputs = all(`input[name="${name}"]`, form);
  try {
    await request("PATCH", "/me/settings", { [name]: value });
    for (const input of inputs) {
      input.defaultChecked = value === (input.type === "checkbox" || JSON.parse(input.value));
    }
    toast("Saved");
  } catch (error) {
    for (const input of inputs) {
      input.checked = input.defaultChecked;
    }
    const kept = inputs.find((input) => input.checked);
    wear(name, kept?.type === "radio" ? JSON.parse(kept.value) : Boolean(kept));
    toast(`Not saved. ${asApiError(error).message}`);
  }
}
