/** Runs in the page before its own scripts, and records what `browser.py` reports. */

const probe = {
  delays: [],
  dealDelays: [],
  frames: { deal: [], cascade: [], floor: [] },
  layoutShift: 0,
};
globalThis.probe = probe;

probe.centres = () => {
  const centres = {};
  for (const place of document.querySelectorAll("[data-place]")) {
    const { x, y, width, height } = place.getBoundingClientRect();
    centres[place.dataset.place] = { x: x + width / 2, y: y + height / 2 };
  }
  return centres;
};

probe.hasStoredPages = () => caches.match("/offline").then(Boolean);

probe.hasGameInHand = () =>
  Object.values(localStorage).some((stored) => stored.includes('"usedAt":0'));

new PerformanceObserver((list) => {
  for (const shift of list.getEntries()) {
    // Shifts that follow input count too, which is stricter than the usual CLS.
    probe.layoutShift += shift.value;
  }
}).observe({ type: "layout-shift", buffered: true });

probe.drawn = new Promise((resolve) => {
  const watch = () => {
    const isDealt = document.querySelector(".card");
    requestAnimationFrame(isDealt ? () => resolve(performance.now()) : watch);
  };
  requestAnimationFrame(watch);
});

probe.loadedBeforePlay = async () => {
  const drawnAt = await probe.drawn;
  const entries = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  return entries.filter(({ responseEnd }) => responseEnd <= drawnAt).map(({ name }) => name);
};

// Times each frame for as long as a deal or a cascade has a card in flight.
const inFlight = new Set();
const { animate } = Element.prototype;
Element.prototype.animate = function (keyframes, options) {
  const animation = animate.call(this, keyframes, options);
  const frames = probe.frames[options.id];
  if (frames) {
    if (inFlight.size === 0) {
      requestAnimationFrame((now) => timeFrames(frames, now));
    }
    inFlight.add(animation);
    animation.finished.then(() => inFlight.delete(animation));
  }
  return animation;
};

function timeFrames(frames, last) {
  requestAnimationFrame((now) => {
    frames.push(now - last);
    if (inFlight.size > 0) {
      timeFrames(frames, now);
    }
  });
}

probe.moveBareBox = async () => {
  const flight = { translate: ["1px 1px", "300px 500px"] };
  await document.querySelector(".card").animate(flight, { id: "floor", duration: 3000 }).finished;
};

let placesAtPress = [];
const cards = () => [...document.querySelectorAll(".card")];

addEventListener(
  "pointerdown",
  () => {
    placesAtPress = cards().map((card) => card.style.translate);
  },
  true,
);

addEventListener("pointerup", ({ target, timeStamp }) => {
  if (!target.closest('#won-panel [data-action="new"]')) {
    return;
  }
  const card = document.querySelector(".card:not(.is-buried)");
  const from = getComputedStyle(card).translate;
  const watch = () => {
    if (getComputedStyle(card).translate === from) {
      requestAnimationFrame(watch);
    } else {
      probe.dealDelays.push(performance.now() - timeStamp);
    }
  };
  requestAnimationFrame(watch);
});

// Added to the window's bubbling phase, so the table has handled the tap by now.
addEventListener("pointerup", (event) => {
  const card = cards().find((each, index) => each.style.translate !== placesAtPress[index]);
  if (!card) {
    return;
  }
  const from = placesAtPress[cards().indexOf(card)];
  const watch = () => {
    if (getComputedStyle(card).translate === from) {
      requestAnimationFrame(watch);
    } else {
      probe.delays.push(performance.now() - event.timeStamp);
    }
  };
  requestAnimationFrame(watch);
});
