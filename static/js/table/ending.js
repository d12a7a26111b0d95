/** @import { Position } from "../game/rules.js" */
/** @import { Why } from "../game/types.js" */
/** @import { Table } from "./table.js" */
import { nameAt } from "../game/card_names.js";
import { isSlot, placesOf } from "../game/notation.js";
import { replay } from "../game/rules.js";
import { closestTarget, listenToActions, one, setText } from "../ui/dom.js";
import { reducedMotion } from "../ui/frames.js";
import { _, sentences } from "../ui/language.js";
import { setWords } from "./card_pictures.js";

const FRAME_MS = 280;

/**
 * Returns highlights for the stuck card, and for its partners that are out of reach.
 * @param {Why} why
 */
export function lossMarks({ needy, partners }) {
  const outOfReach = partners.filter(({ fate }) => ["above", "below", "covered"].includes(fate));
  const slots = outOfReach.flatMap(({ fate, slot, other_slot }) =>
    fate === "covered" ? [slot, other_slot] : [slot],
  );
  return { blocked: [String(needy)], blocking: slots.map(String) };
}

/** "How it ends": plays a loss out on the board, as a preview. The game is unchanged. */
export class Ending {
  #button;
  #text;
  #table;
  /** @type {Why | null} */
  #why = null;
  /** @type {Position[]} still to show */
  #frames = [];
  #timer = 0;

  /**
   * @param {HTMLElement} root
   * @param {Table} table
   * @param {AbortSignal} [signal]
   */
  constructor(root, table, signal) {
    this.#button = one('[data-action="ending"]', root);
    this.#text = one("#ending-text", root);
    this.#table = table;
    listenToActions({ ending: () => this.#why && this.#onPress(this.#why) }, { root, signal });
    const onKeyDown = (/** @type {KeyboardEvent} */ event) => this.#closeOnShortcut(event);
    root.ownerDocument.addEventListener("keydown", onKeyDown, { capture: true, signal });
    signal?.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** @param {Why | null} why */
  offer(why) {
    this.#why = why;
    this.#button.hidden = !why;
  }

  /**
   * Makes a shortcut close the preview instead of acting on the hidden game.
   * @param {KeyboardEvent} event
   */
  #closeOnShortcut(event) {
    const isForButton = event.key === " " && closestTarget(event, "button");
    const isShortcut = event.key === "Escape" || event.key?.length === 1;
    if (this.#table.isPreviewing() && isShortcut && !isForButton) {
      event.stopPropagation();
      this.#table.mark({});
    }
  }

  /**
   * The button starts the playback, then skips to its end, and then closes it.
   * @param {Why} why
   */
  #onPress(why) {
    const isOpen = this.#table.isPreviewing();
    const frames = isOpen ? this.#frames : framesOf(this.#table.position(), why);
    this.#frames = isOpen || reducedMotion.matches ? frames.slice(-1) : frames;
    this.#showNext(why);
  }

  /** @param {Why} why */
  #showNext(why) {
    const table = this.#table;
    const preview = this.#frames.shift();
    clearTimeout(this.#timer);
    if (!preview) {
      table.mark({});
      return;
    }
    const isLast = this.#frames.length === 0;
    const { cards, passes } = preview.deal;
    const pass = passes && _("Pass {pass} of {passes}.", { pass: preview.recycles + 1, passes });
    const text = isLast
      ? _("It ends here, with {card:the} stuck.", { card: nameAt(preview, String(why.needy)) })
      : sentences(_("Watch what happens next."), pass);
    setWords(this.#text, text);
    setText(one("#ending-next", this.#button), isLast ? _("Close") : _("Skip to the end"));
    const buried = isLast ? preview.cards.waste.filter((card) => cards[card] === why.buried) : [];
    table.mark({ preview, ...lossMarks(why), revealed: buried[0] });
    if (isLast) {
      table.announce(text);
    } else {
      // A background tap, Escape or a hint may end the preview meanwhile.
      this.#timer = setTimeout(() => table.isPreviewing() && this.#showNext(why), FRAME_MS);
    }
  }
}

/**
 * The positions just before and after each step that clears a layout card, and the dead end.
 * @param {Position} shown any position of the lost game from the fatal step on
 * @param {Why} why
 */
function framesOf({ deal, line }, { at, step: fatal, ending }) {
  let position = replay(deal, [...line.slice(0, at), fatal]);
  const frames = new Set([position]);
  for (const step of ending) {
    const before = position;
    position = position.after(step);
    if (placesOf(step).some(isSlot)) {
      frames.add(before).add(position);
    }
  }
  return [...frames.add(position)];
}
