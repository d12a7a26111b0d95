/** Answers the tests' questions about what is on screen. */

const every = (selector) => [...document.querySelectorAll(selector)];
const boxOf = (element) => element.getBoundingClientRect();
const placeNamed = (place) => document.querySelector(`[data-place="${place}"]`);
const heightOf = (card) => Number(getComputedStyle(card).zIndex);
const isShown = (element) =>
  element.checkVisibility({ visibilityProperty: true }) &&
  !lineage(element).some((each) => getComputedStyle(each).clipPath === "inset(50%)");
const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
const nameOf = (element) => element.getAttribute("aria-label") ?? element.textContent.trim();

function overlaps(first, second, slack = 0.5) {
  const across = Math.min(first.right, second.right) - Math.max(first.left, second.left);
  const down = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
  return across > slack && down > slack;
}

/** What is left of a box where the notes scroll. */
function shownBoxOf(element) {
  const { left, right, top, bottom } = boxOf(element);
  const notes = element.closest(".notes");
  const scrolls = notes && getComputedStyle(notes).overflowY === "auto";
  const frame = scrolls ? boxOf(notes) : { top, bottom };
  const clip = (y) => Math.min(Math.max(y, frame.top), frame.bottom);
  return { left, right, top: clip(top), bottom: clip(bottom) };
}

function centreOf(element) {
  const { x, y, width, height } = boxOf(element);
  return [x + width / 2, y + height / 2];
}

/** Every card with its measurements, the topmost first. */
function measureCards() {
  return every(".card")
    .map((card) => ({ card, box: boxOf(card), centre: centreOf(card), height: heightOf(card) }))
    .sort((first, second) => second.height - first.height);
}

function topCardOn(spot, cards) {
  const [x, y] = spot ? centreOf(spot) : [];
  return cards.find(({ centre }) => Math.hypot(centre[0] - x, centre[1] - y) < 2);
}

/** The ink of a rank, which is lower and narrower than its line of text. */
function inkOf(card) {
  const rank = card.querySelector(".rank");
  const range = document.createRange();
  range.selectNodeContents(rank);
  const { left, right } = range.getBoundingClientRect();
  const { top, height } = boxOf(rank);
  const ink = { left, right, top: top + height * 0.18, bottom: top + height * 0.92 };
  if (!card.matches('[data-variant="heart"] [data-face="full"] *')) {
    return ink;
  }
  // In Heart, the index that shows is the one in the opposite corner.
  const [x, y] = centreOf(card).map((each) => 2 * each);
  return { left: x - ink.right, right: x - ink.left, top: y - ink.bottom, bottom: y - ink.top };
}

/** Pictures, and names that are shortened on purpose. */
const NOT_PROSE = "svg, .cards, textarea, .skip-link, .account-link bdi, .rivals bdi";
const LONGEST_WORD = 13;

/** The boxes that text must stay in. Past one that scrolls, only its width matters. */
function limitsOf(element) {
  const limits = [{ left: 0, right: innerWidth, top: -Infinity, bottom: Infinity }];
  let scrolls = false;
  // A medal straddles the edge of its panel.
  for (const each of lineage(element.closest(".badges")?.closest("#table") ?? element)) {
    const { overflowY, display } = getComputedStyle(each);
    scrolls ||= overflowY === "auto";
    const isFrame = each.matches("button, .button, .panel, .felt, label, td, th, dd, dt");
    if ((isFrame || overflowY !== "visible") && !["inline", "contents"].includes(display)) {
      const { left, right, top, bottom } = boxOf(each);
      limits.push({
        left,
        right,
        top: scrolls ? -Infinity : top,
        bottom: scrolls ? Infinity : bottom,
      });
    }
  }
  return limits;
}

/** A line of text is higher than its ink. */
function holds(limit, { left, right, top, bottom, height }) {
  const isAcross = left >= limit.left - 1 && right <= limit.right + 1;
  return isAcross && top + height / 4 >= limit.top && bottom - height / 4 <= limit.bottom;
}

const started = [];
const { animate } = Element.prototype;
Element.prototype.animate = function (keyframes, options) {
  started.push({ id: options.id, card: this.dataset.card });
  return animate.call(this, keyframes, options);
};

// The page draws in stages, each in a task just after a frame, and one stage may ask for another.
let pendingFrames = 0;
const requestFrame = window.requestAnimationFrame;
window.requestAnimationFrame = (callback) => {
  pendingFrames += 1;
  return requestFrame((time) => {
    callback(time);
    setTimeout(() => {
      pendingFrames -= 1;
    });
  });
};

// A new table ignores the second half of a double tap on the button that opened it.
const DOUBLE_TAP = { ms: 400, px: 30 };
const setRealTimeout = window.setTimeout;
let lastPress;
addEventListener(
  "click",
  ({ target, x, y }) => {
    if (target.closest("button:not([data-place])")) {
      lastPress = { x, y, over: new Promise((resolve) => setRealTimeout(resolve, DOUBLE_TAP.ms)) };
    }
  },
  { capture: true },
);

const { fetch } = window;
window.fetch = (url, options) =>
  String(url).endsWith("/changes") && document.cookie.includes("cut=off")
    ? Promise.reject(new TypeError("Failed to fetch"))
    : fetch(url, options);

window.inspector = {
  async nextFrames() {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  },

  /** Waits until nothing moves, no card is raised for a flight, and all is drawn. */
  async atRest() {
    const willEnd = (each) => each.playState === "running" && each.animationName !== "waiting";
    const moving = () => document.getAnimations().filter(willEnd);
    do {
      await Promise.allSettled(moving().map((animation) => animation.finished));
      await this.nextFrames();
      await new Promise((resolve) => setTimeout(resolve));
    } while (pendingFrames > 0 || moving().length > 0 || every(".is-flying").length > 0);
  },

  /** Answers once a tap there would be no double tap. */
  async pointOn(place) {
    const { x, y, width, height } = boxOf(placeNamed(place));
    const points = [0.5, 0.25, 0.75].map((share) => [x + width / 2, y + height * share]);
    const isOwn = (point) =>
      document.elementFromPoint(...point)?.closest("[data-place]") === placeNamed(place);
    const point = points.find(isOwn) ?? points[0];
    if (lastPress && Math.hypot(point[0] - lastPress.x, point[1] - lastPress.y) < DOUBLE_TAP.px) {
      await lastPress.over;
    }
    return point;
  },

  cardOn(place) {
    const card = topCardOn(placeNamed(place), measureCards())?.card;
    return card?.matches(".is-face-up") ? card.dataset.card : null;
  },

  centreOfCard: (face) => centreOf(document.querySelector(`[data-card="${face}"]`)),
  marked: (state) => every(`.card.is-${state}`).map((card) => card.dataset.card),
  animated: (id) => started.filter((each) => each.id === id).map((each) => each.card),

  isScrollable() {
    const scroller = document.querySelector("#table") ?? document.documentElement;
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
    return { across: scrollWidth > clientWidth, down: scrollHeight > clientHeight };
  },

  /** All that is wrong with the page's fit, once it is at rest. A table may not scroll at all. */
  async screenFaults() {
    await this.atRest();
    const isTable = document.querySelector("#table") !== null;
    const { across, down } = this.isScrollable();
    return [
      ...this.textFaults(),
      ...(isTable ? this.layoutFaults() : []),
      ...(across || (isTable && down) ? ["it scrolls"] : []),
    ];
  },

  /** Everything on the table that is cut off, lies on something else, or hides a rank. */
  layoutFaults() {
    const parts = every(
      ".bar .button, .controls .button, .pile, .counts > div, .reminder span, .message, .note, .counter, .spread-cards, .caption h1, .caption p > span, #rivals li",
    ).filter(isShown);
    const slots = every(".slot").filter(isShown);
    const faults = [];
    const boxes = new Map([...parts, ...slots].map((each) => [each, shownBoxOf(each)]));
    for (const [part, { left, top, right, bottom }] of boxes) {
      if (left < 0 || top < 0 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5) {
        faults.push(`${nameOf(part)} is off screen`);
      }
    }
    parts.forEach((part, index) => {
      for (const other of [...parts.slice(index + 1), ...slots]) {
        if (overlaps(boxes.get(part), boxes.get(other))) {
          faults.push(`${nameOf(part)} overlaps ${nameOf(other)}`);
        }
      }
    });
    const cards = measureCards();
    for (const slot of slots) {
      const { card, height } = topCardOn(slot, cards);
      const ink = inkOf(card);
      if (cards.some((other) => other.height > height && overlaps(other.box, ink))) {
        faults.push(`the rank of ${nameOf(slot)} is hidden`);
      }
    }
    return faults;
  },

  /** The words with a plain vowel, which the made-up language lacks: shown, hidden or spoken. */
  english() {
    const notWords = 'script, noscript, [translate="no"], .invite-link, .room-code, .way-in a';
    const texts = [document.title.replace("Heart & Pyramid", "")];
    for (const element of every("body *").filter((each) => !each.closest(notWords))) {
      const own = [...element.childNodes].filter(({ nodeType }) => nodeType === Node.TEXT_NODE);
      texts.push(...own.map(({ data }) => data));
      for (const { name, value } of element.attributes) {
        const isWords = /^(aria-(label|valuetext)|alt|title|data-(done|share|question|note))$/;
        texts.push(isWords.test(name) ? value : "");
      }
    }
    return [...new Set(texts.join(" ").match(/\p{L}*[aeiouy]\p{L}*/gu))];
  },

  /** Every word that is broken in two, or that leaves the screen or the box that it belongs in. */
  textFaults() {
    const faults = new Set();
    const scope = document.querySelector("dialog[open]") ?? document.body;
    const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (texts.nextNode()) {
      const text = texts.currentNode;
      const parent = text.parentElement;
      if (!text.data.trim() || parent.closest(NOT_PROSE) || !isShown(parent)) {
        continue;
      }
      const limits = limitsOf(parent);
      range.selectNodeContents(text);
      const lines = [...range.getClientRects()];
      if (lines.length === 1 && limits.every((limit) => holds(limit, lines[0]))) {
        continue;
      }
      for (const { 0: word, index } of text.data.matchAll(/[^\s-]+/g)) {
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        const pieces = [...range.getClientRects()];
        if (pieces.some(({ top }) => top > pieces[0].top + 5) && word.length <= LONGEST_WORD) {
          faults.add(`"${word}" is broken`);
        }
        if (!pieces.every((piece) => limits.every((limit) => holds(limit, piece)))) {
          faults.add(`"${word}" is cut off or spills out`);
        }
      }
    }
    return [...faults];
  },
};
