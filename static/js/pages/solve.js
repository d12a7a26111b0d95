import "./site.js";
import { asApiError, openGame } from "../net/api.js";
import { one } from "../ui/dom.js";
import { chosenRules, clearRefusals, onSubmit, showRefusal } from "../ui/forms.js";

/** @type {HTMLFormElement} */
const form = one("#solve");
const verdict = one("#verdict");

onSubmit(form, async (button) => {
  const body = { ...chosenRules(form), deal: new FormData(form).get("deal") };
  clearRefusals(form);
  try {
    await openGame("/games", body, button.value === "watch" ? "review" : "play");
  } catch (error) {
    const { code, message } = asApiError(error);
    // That a deal cannot be won is an answer, and no fault in the typing.
    verdict.hidden = code !== "unwinnable";
    verdict.textContent = `All 52 cards are there. ${message}`;
    if (verdict.hidden) {
      showRefusal(form, "deal", message);
    }
  }
});
