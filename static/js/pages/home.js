import "./site.js";
import { one } from "../ui/dom.js";

const countdown = one("#countdown");
// The server says how long is left, so a wrong clock here changes nothing. Unlike
// `performance.now`, the date goes on while a phone sleeps.
const endsAt = Date.now() + Number(countdown.dataset.msLeft);
const timer = setInterval(tick, 1000);
tick();

function tick() {
  const seconds = Math.ceil((endsAt - Date.now()) / 1000);
  if (seconds <= 0) {
    clearInterval(timer);
    location.reload();
    return;
  }
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  countdown.textContent = parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}
