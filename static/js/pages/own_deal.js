import "./site.js";
import { asApiError, openGame } from "../net/api.js";
import { one, whileBusy } from "../ui/dom.js";

/** @type {HTMLFormElement} */
const form = one("#own-deal");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(one("button", form), checkAndPlay);
});

async function checkAndPlay() {
  const fields = new FormData(form);
  const [variant, passes] = String(fields.get("game")).split(" ");
  try {
    await openGame("/games", { variant, passes: Number(passes) || null, deal: fields.get("deal") });
  } catch (error) {
    one("#deal-error").textContent = asApiError(error).message;
    one("#deal").setAttribute("aria-invalid", "true");
    one("#deal").focus();
  }
}
