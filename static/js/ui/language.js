/** Translation, gettext style. The server loads the page's messages before this script. */

/**
 * @typedef {{text: string, card?: string | null}} Part a run of words, and the card that they name
 * @typedef {string | Phrase} Words
 * @typedef {{plain: Words, the: Words}} CardName without its article, and with it
 * @typedef {string | number | null | undefined} PlainFact
 * @typedef {PlainFact | Phrase | CardName} Param
 * @typedef {Record<string, Param | Param[]>} Facts the values of a message's placeholders
 */

/**
 * A message is a string, unless one of its params names a card.
 * @template {Facts} F
 * @typedef {F extends Record<string, PlainFact | PlainFact[]> ? string : Words} Filled
 */

const { lang } = document.documentElement;
export const locale = lang === "en" ? "en-GB" : lang;
/** The browser's regional locale for this language, which decides between 3 PM and 15:00. */
export const clockLocale =
  navigator.languages.find((tag) => tag.startsWith(lang) && isLocale(tag)) ?? locale;

/** @type {Record<string, any>} by pattern; one with a count has a form for each plural category */
const messages = Reflect.get(globalThis, "messages") ?? {};
const list = new Intl.ListFormat(locale);
const plurals = new Intl.PluralRules(locale);

/** Text that names cards, which `setWords` draws as pictures. */
export class Phrase {
  /** @param {Part[]} parts */
  constructor(parts) {
    this.parts = parts;
  }

  toString() {
    return textOf(this.parts);
  }
}

/**
 * @param {Words} words
 * @returns {Part[]}
 */
export function partsOf(words) {
  return words instanceof Phrase ? words.parts : [{ text: words }];
}

/**
 * @template {Facts} [F={}]
 * @param {string} pattern a literal, or it cannot be extracted
 * @param {F} [params]
 */
export function _(pattern, params) {
  return /** @type {Filled<F>} */ (fill(messages[pattern] ?? pattern, params));
}

/**
 * @template {Facts} [F={}]
 * @param {string} one
 * @param {string} several
 * @param {number} count
 * @param {F} [params]
 */
export function ngettext(one, several, count, params) {
  const pattern = messages[one]?.[plurals.select(count)] ?? (count === 1 ? one : several);
  return /** @type {Filled<F>} */ (fill(pattern, { ...params, count }));
}

/**
 * @template {Facts} [F={}]
 * @param {string} context distinguishes messages with the same English
 * @param {string} pattern
 * @param {F} [params]
 */
export function pgettext(context, pattern, params) {
  const translated = messages[`${context}\u0004${pattern}`] ?? pattern;
  return /** @type {Filled<F>} */ (fill(translated, params));
}

/**
 * Joins sentences, skipping falsy ones.
 * @template {unknown[]} T
 * @param {T} wanted
 */
export function sentences(...wanted) {
  const [opening = "", ...others] = /** @type {Words[]} */ (wanted.filter(Boolean));
  const whole = others.reduce((first, second) => _("{first} {second}", { first, second }), opening);
  return /** @type {T extends (PlainFact | boolean)[] ? string : Words} */ (whole);
}

/**
 * Fills placeholders: `{card:the}` adds the article, `{card:The}` also capitalises, and
 * `{cards:list}` joins with commas only.
 * @param {string} pattern
 * @param {Facts} [params]
 * @returns {Words}
 */
function fill(pattern, params = {}) {
  const parts = pattern.split(/(\{\w+(?::\w+)?\})/).flatMap((piece, index) => {
    if (index % 2 === 0) {
      return piece ? [{ text: piece }] : [];
    }
    const [name, form = ""] = piece.slice(1, -1).split(":");
    const filling = formatParam(params[name], form.toLowerCase());
    return form === form.toLowerCase() ? filling : withCapital(filling);
  });
  return parts.some(({ card }) => card) ? new Phrase(parts) : textOf(parts);
}

/**
 * @param {Param | Param[]} param
 * @param {string} form
 * @returns {Part[]}
 */
function formatParam(param, form) {
  if (Array.isArray(param)) {
    const holders = param.map((_item, index) => (form ? `{${index}:${form}}` : `{${index}}`));
    const pattern = form === "list" ? holders.join(", ") : list.format(holders);
    return partsOf(fill(pattern, Object.fromEntries(param.entries())));
  }
  if (typeof param === "number") {
    return partsOf(param > 999 ? param.toLocaleString(locale) : String(param));
  }
  if (param && typeof param === "object" && "the" in param) {
    return partsOf(form === "the" ? param.the : param.plain);
  }
  return partsOf(param ?? "");
}

/** @param {Part[]} parts */
function withCapital([{ text, card }, ...rest]) {
  return [{ text: text.charAt(0).toUpperCase() + text.slice(1), card }, ...rest];
}

/** @param {Part[]} parts */
function textOf(parts) {
  return parts.map(({ text }) => text).join("");
}

/** @param {string} tag a browser may report an invalid one, such as en-US@posix */
function isLocale(tag) {
  try {
    return Boolean(new Intl.Locale(tag));
  } catch {
    return false;
  }
}
