import "./site.js";
import { asApiError, openGame } from "../net/api.js";
import { one, whileBusy } from "../ui/dom.js";

/** @type {HTMLFormElement} */
const form = one("#solve");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = /** @type {HTMLButtonElement} */ (event.submitter ?? one("button", form));
  if (!form.querySelector("[aria-busy]")) {
    whileBusy(button, () => check(button.value === "watch"));
  }
});

/** @param {boolean} wantsToWatch */
async function check(wantsToWatch) {
  const fields = new FormData(form);
  const [variant, passes] = String(fields.get("game")).split(" ");
  const body = { variant, passes: Number(passes) || null, deal: fields.get("deal") };
  try {
    await openGame("/games", body, wantsToWatch ? "review" : "play");
  } catch (error) {
    one("#deal-error").textContent = asApiError(error).message;
    one("#deal").setAttribute("aria-invalid", "true");
    one("#deal").focus();
  }
}
