import { markOf, neighboursOf } from "./data.js";
import { decimal, el, listed } from "./dom.js";
import { Pager } from "./pager.js";
import { swatch, tinted } from "./palette.js";
import { leadsTo, state } from "./state.js";

const NAMES_AT_ONCE = 240;
const EVIDENCE_NAMES = {
  similar: "similar lists",
  text: "mentions in text",
  tracks: "audio",
  hit_counts: "hit counts",
  hits: "hit counts",
};
export const evidenceName = (kind) => EVIDENCE_NAMES[kind] ?? kind;

export function aboutMeasure({ about, kinds }) {
  return `${about} From ${listed(kinds.map(evidenceName))}.`;
}

export function artistLink(artist) {
  return el("a", leadsTo({ artist: artist.id }), el("bdi", {}, artist.name));
}

/** A pager of artists' names in columns, each followed by its `note`. */
export function nameList(note = () => null) {
  const render = (artist) =>
    el("li", {}, swatch(markOf(artist, state.colouring)), artistLink(artist), note(artist));
  return new Pager(el("ul.names"), { size: NAMES_AT_ONCE, render });
}

function whyNoNeighbours({ details }, measure) {
  if (!measure || !details.kinds.length) {
    return "No similar artists: nothing is known about this artist.";
  }
  const names = (kinds, type) => listed(kinds.map(evidenceName), type);
  const own = measure.kinds.filter((kind) => details.kinds.includes(kind));
  return own.length
    ? `No similar artists: its ${names(own)} link it to no artist on this page.`
    : `No similar artists: this measure reads ${names(measure.kinds)}, and this artist has none.`;
}

/** A bar for each of the `most` closest artists, which leads to it. The details must be loaded. */
export function barChart(own, measure, { most = Infinity, withReasons = false } = {}) {
  const neighbours = neighboursOf(own, measure).slice(0, most);
  if (!neighbours.length) return el("p.quiet", {}, whyNoNeighbours(own, measure));
  const bar = ({ artist, score, why }) => {
    const length = {
      "--length": score / neighbours[0].score,
      ...tinted(markOf(artist, state.colouring)),
    };
    return el(
      "a",
      { ...leadsTo({ artist: artist.id }), ...length, "data-rank": artist.rank },
      el("bdi.name", {}, artist.name),
      el("span.number", {}, decimal(score)),
      el("span.bar"),
      withReasons && el("span.why", {}, why.join("\n")),
    );
  };
  return el(
    "ol.bars",
    {},
    neighbours.map((neighbour) => el("li", {}, bar(neighbour))),
  );
}
