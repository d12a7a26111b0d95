import { asApiError, request } from "../net/api.js";
import { one } from "../ui/dom.js";
import { _ } from "../ui/language.js";

/**
 * Asks a guest, once, for a leaderboard name.
 * @param {HTMLFormElement} form
 * @param {(text: string) => void} say
 */
export function askForName(form, say) {
  /** @type {HTMLInputElement} */
  const input = one("input", form);
  form.hidden = false;
  // If this fails, the next ranked win simply asks again.
  request("PATCH", "/me/settings", { name_prompt: false }).catch(asApiError);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      /** @type {{name: string}} */
      const { name } = await request("PATCH", "/me", { name: input.value });
      form.hidden = true;
      form.closest("section")?.focus();
      say(_("Your name is now {name}.", { name }));
    } catch (error) {
      say(asApiError(error).message);
    }
  };
}
