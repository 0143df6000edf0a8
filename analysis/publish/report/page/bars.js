import { lookOf } from "./data.js";
import { decimal, el } from "./dom.js";
import { tinted } from "./palette.js";
import { leadsTo, state } from "./state.js";

export function artistLink(artist) {
  return el("a", leadsTo({ artist: artist.id }), el("bdi", {}, artist.name));
}

/** A bar for each neighbour, which leads to it. `longest` is the score of a full bar. */
export function barChart(neighbours, { longest = neighbours[0]?.score, note } = {}) {
  if (!neighbours.length) return el("p.quiet", {}, "No similar artists were found.");
  const bar = ({ artist, score }, place) => {
    const length = {
      "--length": Math.min(score / longest, 1),
      ...tinted(lookOf(artist, state.colouring)),
    };
    return el(
      "a",
      { ...leadsTo({ artist: artist.id }), ...length, "data-rank": artist.rank },
      el("bdi.name", { title: artist.name }, artist.name),
      el("span.number", {}, decimal(score)),
      el("span.bar"),
      note && el("span.why", {}, note(artist, place)),
    );
  };
  return el(
    "ol.bars",
    {},
    neighbours.map((neighbour, place) => el("li", {}, bar(neighbour, place))),
  );
}
