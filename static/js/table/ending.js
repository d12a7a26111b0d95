/** @import { Marks } from "../board/board.js" */
/** @import { Position } from "../game/rules.js" */
/** @import { Place, Scene, Why } from "../game/types.js" */
/** @import { Words } from "../ui/language.js" */
/** @import { Table } from "./table.js" */
import { nameAt, nameOf, rankName } from "../game/card_names.js";
import { replay } from "../game/rules.js";
import { namesAt } from "../game/wording.js";
import { closestTarget, listenToActions, one, setText } from "../ui/dom.js";
import { _, ngettext, sentences } from "../ui/language.js";
import { setWords } from "./card_pictures.js";

/** @typedef {{marks: Partial<Marks>, words: Words}} Picture */

/** "How it ends": previews the scenes of a loss, one for each press. The game is unchanged. */
export class Ending {
  #button;
  #text;
  #table;
  /** @type {Why | null} */
  #why = null;
  #index = 0;

  /**
   * @param {HTMLElement} root
   * @param {Table} table
   * @param {AbortSignal} [signal]
   */
  constructor(root, table, signal) {
    this.#button = one('[data-action="ending"]', root);
    this.#text = one("#ending-text", root);
    this.#table = table;
    listenToActions({ ending: () => this.#why && this.#showNext(this.#why) }, { root, signal });
    const onKeyDown = (/** @type {KeyboardEvent} */ event) => this.#closeOnShortcut(event);
    root.ownerDocument.addEventListener("keydown", onKeyDown, { capture: true, signal });
  }

  /** @param {Why | null} why */
  offer(why) {
    this.#why = why?.scenes.length ? why : null;
    this.#button.hidden = !this.#why;
  }

  /**
   * A shortcut would act on cards that are out of sight, so it only brings them back.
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

  /** @param {Why} why */
  #showNext(why) {
    const table = this.#table;
    // A tap on the felt, Escape or a hint may have ended the preview.
    this.#index = table.isPreviewing() ? this.#index + 1 : 0;
    const scene = why.scenes[this.#index];
    if (!scene) {
      table.mark({});
      return;
    }
    const { deal, line } = table.position();
    const position = replay(deal, line.slice(0, why.at));
    const picture = why.buried ? buriedCard : scene.next.length > 0 ? nextPair : deadEnd;
    const { marks, words } = picture(position, scene, why);
    const isFirst = this.#index === 0 && !why.buried;
    const text = sentences(isFirst && _("Suppose you clear all you can."), words);
    const isLast = this.#index === why.scenes.length - 1;
    setWords(this.#text, text);
    setText(one("#ending-next", this.#button), isLast ? _("Close") : _("And then?"));
    const blocked = scene.layout.filter((slot) => slot === why.needy).map(String);
    table.mark({ blocked, ...marks });
    table.announce(text);
  }
}

/**
 * @param {Position} position
 * @param {Scene} scene
 * @param {Why} why
 * @returns {Picture}
 */
function nextPair(position, { layout, next, is_forced, is_last_in_piles }, { needy: blockedSlot }) {
  const preview = position.leavingOnly(layout, []);
  const hinted = next.map(String);
  const [card, other] = namesAt(preview, hinted);
  const facts = {
    card,
    rank: rankName(partnerRankOf(preview, hinted[0])),
    deck: preview.variant.deck_word,
  };
  const fromPiles = is_last_in_piles
    ? _("{card:The} takes the last {rank} in the {deck} or waste.", facts)
    : _("{card:The} takes one {rank} from the {deck} or waste.", facts);
  const words = sentences(
    next.some((slot) => slot === blockedSlot) &&
      _("{card:The} needs another partner.", {
        card: nameAt(preview, String(blockedSlot)),
      }),
    other ? _("{card:The} pairs with {other:the}.", { card, other }) : fromPiles,
    is_forced ? _("Nothing else works.") : _("Nothing gets further."),
  );
  return { marks: { preview, hinted }, words };
}

/**
 * @param {Position} position
 * @param {Scene} scene
 * @returns {Picture}
 */
function deadEnd(position, { layout }) {
  const preview = position.leavingOnly(layout, []);
  const stuck = preview.freePlaces.map((place) => partnersOf(preview, place));
  // One card that blocks its own partners is reason enough.
  const culprit = stuck.find(({ blocksThem }) => blocksThem);
  const told = culprit ? [culprit] : stuck;
  const words = sentences(
    _("You get stuck."),
    ...told.map((each) => whereThePartnersLie(preview, each)),
  );
  const blocking = told.flatMap(({ place, partners }) => [place, ...partners]);
  return { marks: { preview, blocking }, words };
}

/**
 * @param {Position} position
 * @param {Place} place
 */
function partnerRankOf(position, place) {
  return position.variant.partners[position.faceAt(place)[0]];
}

/**
 * The partners of a free card in a dead end, and the free cards that they lie under.
 * @param {Position} position
 * @param {Place} place
 */
function partnersOf(position, place) {
  /** @type {(place: Place) => Place[]} */
  const freeOver = (under) => {
    const covers = position.coversOf(under);
    return covers.length > 0 ? covers.flatMap(freeOver) : [under];
  };
  const partners = [...position.cards.layout.keys()]
    .map(String)
    .filter(
      (other) => other !== place && position.faceAt(other)[0] === partnerRankOf(position, place),
    );
  const covers = [...new Set(partners.flatMap(freeOver))];
  const blocksThem = partners.every((partner) => freeOver(partner).includes(place));
  return { place, partners, covers, blocksThem };
}

/**
 * @param {Position} position
 * @param {ReturnType<typeof partnersOf>} stuck
 */
function whereThePartnersLie(position, { place, partners, covers, blocksThem }) {
  const facts = {
    card: nameAt(position, place),
    cards: namesAt(position, partners),
    covers: namesAt(position, covers),
  };
  if (blocksThem) {
    return ngettext(
      "{card:The} blocks its last partner, {cards:the}.",
      "{card:The} blocks its last partners, {cards:the}.",
      partners.length,
      facts,
    );
  }
  return ngettext(
    "The last partner of {card:the} is buried under {covers:the}.",
    "The last partners of {card:the} are buried under {covers:the}.",
    partners.length,
    facts,
  );
}

/**
 * @param {Position} position
 * @param {Scene} scene
 * @param {Why} why
 * @returns {Picture}
 */
function buriedCard(position, { layout, next }, { step, missed, buried }) {
  // A turn leaves the face-up card on its partner in the waste.
  const isStacked = step === "turn" && position.faceAt("w") === missed.at(-1);
  const faces = [...missed.slice(isStacked ? 0 : -1), String(buried)];
  const waste = faces.map((face) => position.deal.cards.indexOf(face));
  const preview = position.leavingOnly(layout, waste);
  const blocked = next.map(String);
  const words = sentences(
    _("{card:The} needs {buried:the}, now buried under {covers:the}.", {
      card: nameAt(preview, blocked[0]),
      buried: nameOf(String(buried)),
      covers: faces.slice(0, -1).map((face) => nameOf(face)),
    }),
    position.recyclesLeft === 0 && _("That was the last pass."),
  );
  return { marks: { preview, blocked }, words };
}
