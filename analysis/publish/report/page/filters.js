// The ways to narrow the artists. A filter is offered if the page knows its fact about anyone.

import { artists } from "./data.js";
import { whole } from "./dom.js";

const countryNames = new Intl.DisplayNames("en", { type: "region" });
// MusicBrainz's own codes, and former countries that ISO 3166 now maps to a successor.
const OTHER_COUNTRIES = {
  XW: "Worldwide",
  XE: "Europe",
  XC: "Czechoslovakia",
  XG: "East Germany",
  SU: "Soviet Union",
  YU: "Yugoslavia",
  CS: "Serbia and Montenegro",
};
const EARLIEST_DECADE = 1900; // all before it are one choice

export function countryName(code) {
  return OTHER_COUNTRIES[code] ?? (/^[A-Z]{2}$/.test(code) ? countryNames.of(code) : code);
}

const choice = (value, text, accepts) => ({ value: String(value), text, accepts });

function countryChoices(known) {
  return [...new Set(known.map(({ country }) => country))]
    .map((code) => choice(code, countryName(code), ({ country }) => country === code))
    .sort((a, b) => a.text.localeCompare(b.text, "en"));
}

function decadeChoices(known) {
  const activeIn = (first, last) => (artist) =>
    artist.activeFrom <= last && (artist.activeUntil ?? Infinity) >= first;
  const choices = [choice("earlier", "Before 1900", activeIn(-Infinity, EARLIEST_DECADE - 1))];
  for (let decade = EARLIEST_DECADE; decade <= new Date().getFullYear(); decade += 10) {
    choices.push(choice(decade, `${decade}s`, activeIn(decade, decade + 9)));
  }
  return choices.filter(({ accepts }) => known.some(accepts));
}

/** Powers of ten that leave some of the artists on either side. */
function thresholds(known, quantity) {
  const splits = (limit) =>
    known.some((artist) => quantity(artist) < limit) &&
    known.some((artist) => quantity(artist) >= limit);
  return [10, 100, 1000, 10_000, 100_000, 1_000_000].filter(splits);
}

function listenerChoices(known) {
  const limits = thresholds(known, ({ listeners }) => listeners);
  const over = (n) => choice(`over-${n}`, `${whole(n)} listeners or more`, (a) => a.listeners >= n);
  const under = (n) => choice(`under-${n}`, `Under ${whole(n)} listeners`, (a) => a.listeners < n);
  return [...limits.toReversed().map(over), ...limits.toReversed().map(under)];
}

function prominenceChoices(known) {
  const limits = thresholds(known, ({ rank }) => rank);
  const top = (n) => choice(`top-${n}`, `The ${whole(n)} most prominent`, (a) => a.rank < n);
  const rest = (n) => choice(`past-${n}`, `All but the top ${whole(n)}`, (a) => a.rank >= n);
  return [...limits.map(top), ...limits.map(rest)];
}

function newFilter(name, title, fact, isKnown, choicesFor) {
  const known = artists.filter(isKnown);
  return { name, title, fact, isKnown, choices: choicesFor(known) };
}

const popularityFilter = (...rest) => newFilter("popularity", "Popularity", ...rest);
const byListeners = popularityFilter("listeners", (a) => a.listeners !== null, listenerChoices);

export const FILTERS = [
  newFilter("country", "Country", "country", (a) => a.country, countryChoices),
  newFilter("decade", "Decade", "years", (a) => a.activeFrom, decadeChoices),
  byListeners.choices.length ? byListeners : popularityFilter("", () => true, prominenceChoices),
].filter(({ choices }) => choices.length);

export const FILTER_NAMES = FILTERS.map(({ name }) => name);
