import "./site.js";
import { asApiError, openGame } from "../net/api.js";
import { one } from "../ui/dom.js";
import { chosenRules, onSubmit, showRefusal } from "../ui/forms.js";

/** @type {HTMLFormElement} */
const form = one("#solve");

onSubmit(form, async (button) => {
  const body = { ...chosenRules(form), deal: new FormData(form).get("deal") };
  try {
    await openGame("/games", body, button.value === "watch" ? "review" : "play");
  } catch (error) {
    showRefusal(form, "deal", asApiError(error).message);
  }
});
