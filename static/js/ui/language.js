/** Words in the page's language. The server sends a language's messages ahead of the scripts. */

/**
 * @typedef {{plain: string, the: string}} CardName without its article, and with it
 * @typedef {string | number | null | undefined | CardName} Fact
 * @typedef {Record<string, Fact | Fact[]>} Facts
 */

const { lang } = document.documentElement;
export const locale = lang === "en" ? "en-GB" : lang;
/** The reader's region decides between 3 PM and 15:00, if they have one for this language. */
export const clockLocale =
  navigator.languages.find((tag) => tag.startsWith(lang) && isLocale(tag)) ?? locale;

/** @type {Record<string, any>} by pattern; one with a count has a form for each plural category */
const messages = Reflect.get(globalThis, "messages") ?? {};
const list = new Intl.ListFormat(locale);
const plurals = new Intl.PluralRules(locale);

/**
 * @param {string} pattern a literal, or it cannot be extracted
 * @param {Facts} [facts]
 */
export function _(pattern, facts = {}) {
  return fill(messages[pattern] ?? pattern, facts);
}

/**
 * @param {string} one
 * @param {string} several
 * @param {number} count
 * @param {Facts} [facts]
 */
export function ngettext(one, several, count, facts = {}) {
  const pattern = messages[one]?.[plurals.select(count)] ?? (count === 1 ? one : several);
  return fill(pattern, { ...facts, count });
}

/**
 * @param {string} context which tells it from other messages with the same words
 * @param {string} pattern
 * @param {Facts} [facts]
 */
export function pgettext(context, pattern, facts = {}) {
  return fill(messages[`${context}\u0004${pattern}`] ?? pattern, facts);
}

/**
 * Those that are given, one after the other.
 * @param {unknown[]} wanted
 */
export function sentences(...wanted) {
  const [opening = "", ...others] = wanted.filter(Boolean).map(String);
  return others.reduce((first, second) => _("{first} {second}", { first, second }), opening);
}

/**
 * @param {string} pattern
 * @param {Facts} facts
 */
function fill(pattern, facts) {
  return pattern.replace(/\{(\w+)(?::(\w+))?\}/g, (_match, name, form = "") => {
    const words = inForm(facts[name], form.toLowerCase());
    return form === form.toLowerCase() ? words : words.charAt(0).toUpperCase() + words.slice(1);
  });
}

/**
 * @param {Fact | Fact[]} fact
 * @param {string} form
 * @returns {string}
 */
function inForm(fact, form) {
  if (Array.isArray(fact)) {
    const items = fact.map((each) => inForm(each, form));
    return form === "list" ? items.join(", ") : list.format(items);
  }
  if (typeof fact === "number") {
    return fact > 999 ? fact.toLocaleString(locale) : String(fact);
  }
  if (fact && typeof fact === "object") {
    return form === "the" ? fact.the : fact.plain;
  }
  return fact ?? "";
}

/** @param {string} tag a browser may report one that it refuses itself, such as en-US@posix */
function isLocale(tag) {
  try {
    return Boolean(new Intl.Locale(tag));
  } catch {
    return false;
  }
}
