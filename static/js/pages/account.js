import "./site.js";
import { all, one, targetOf, untilGone } from "../ui/dom.js";
import { onSubmit, submit } from "../ui/forms.js";
import { copy } from "../ui/share.js";
import { forgetEverything } from "../ui/storage.js";
import { toast, toastOnNextPage } from "../ui/toast.js";

const LEAVING = ["DELETE /session", "DELETE /account"];

for (const form of /** @type {HTMLFormElement[]} */ (all("form[data-request]"))) {
  onSubmit(form, () => send(form));
  if ("onChange" in form.dataset) {
    form.addEventListener("change", () => send(form));
  }
}

document.addEventListener("click", async (event) => {
  const { reveal, copy: source } = targetOf(event, "button")?.dataset ?? {};
  if (reveal) {
    /** @type {HTMLInputElement} */
    const input = one(`#${reveal}`);
    const isShown = input.type === "password";
    input.type = isShown ? "text" : "password";
    one(`[data-reveal="${reveal}"]`).setAttribute("aria-pressed", String(isShown));
  } else if (source) {
    toast(await copy(one(`#${source}`).textContent ?? ""));
  }
});

/** @param {HTMLFormElement} form */
async function send(form) {
  const { request = "", then = "", done = "" } = form.dataset;
  for (const input of /** @type {HTMLInputElement[]} */ (all('[name="token"]', form))) {
    input.value = location.hash.slice(1);
  }
  const sent = await submit(form);
  if ("onChange" in form.dataset) {
    /** @type {HTMLInputElement} */
    const toggle = one("input", form);
    toggle.defaultChecked = sent ? sent.answer[toggle.name] : toggle.defaultChecked;
    form.reset();
  }
  if (!sent) {
    return;
  }
  if (LEAVING.includes(request)) {
    forgetEverything();
  }
  if (then === "code") {
    const name = sent.answer.name ?? new FormData(form).get("name");
    showRecoveryCode(sent.answer.recovery_code, name, done);
    return;
  }
  if (then === "say") {
    toast(done);
    return;
  }
  toastOnNextPage(`${done}${fateOfGuest(form)}`);
  location.replace(then === "reload" ? location.pathname : then);
  await untilGone();
}

/** @param {HTMLFormElement} form */
function fateOfGuest(form) {
  const merge = form.elements.namedItem("merge");
  if (!(merge instanceof HTMLInputElement)) {
    return "";
  }
  return merge.checked ? " This browser’s games came along." : " The guest games are set aside.";
}

/**
 * @param {string} code
 * @param {string | null} name null if the page has it already
 * @param {string} heading
 */
function showRecoveryCode(code, name, heading) {
  one("h1").textContent = heading || one("h1").textContent;
  const owner = one("#recovery-name");
  owner.textContent = name ?? owner.textContent;
  // Removing the form is also what tells a password manager that it went through.
  for (const element of all("[data-until-done]")) {
    element.remove();
  }
  const file = new Blob([
    `Heart & Pyramid, ${location.origin}\nName: ${owner.textContent}\nRecovery code: ${code}\n`,
  ]);
  one("#recovery-code").textContent = code;
  one("#recovery-file").setAttribute("href", URL.createObjectURL(file));
  one("#recovery").hidden = false;
  one("#recovery").focus();
}
