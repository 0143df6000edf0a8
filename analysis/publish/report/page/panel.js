import { aboutMeasure, barChart, evidenceName } from "./bars.js";
import { isPlaced, loadDetails, placed } from "./data.js";
import { byId, CROSS, counted, el, fill, iconButton, listed, percent } from "./dom.js";
import { countryName } from "./filters.js";
import { linksElsewhere } from "./links.js";
import { PLAIN, swatch } from "./palette.js";
import { report } from "./parts.js";
import { go, leadsTo, showingGroup, state } from "./state.js";

const NAMESAKES = "Several artists bear this name. What is known by name alone may mix them.";

/** The heading appears at once, and the rest when the artist's details are loaded. */
export async function showPanel(wanted) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const { artist } = state;
  panel.hidden = !(artist && wanted);
  if (panel.hidden) {
    if (hadFocus) byId("views").querySelector(":scope > :not([hidden])").focus();
    return fill(panel);
  }
  const heading = el("h2", { tabindex: -1 }, el("bdi", {}, artist.name));
  const close = iconButton("Close", CROSS, () => go({ artist: null }));
  const top = el("div.heading", {}, heading, close);
  fill(panel, top);
  panel.scrollTop = 0;
  if (hadFocus) heading.focus();
  await loadDetails([artist]);
  if (top.isConnected) panel.append(...panelBody(artist).filter(Boolean));
}

function panelBody(artist) {
  const { tags, possiblyMixed } = artist.details;
  const { measure } = state;
  const chips = tags.map((tag) => el("li", {}, tag));
  return [
    el("p.byline", {}, byline(artist)),
    el("dl.facts", {}, genreFact(artist), stylesFact(artist), clusterFact(artist)),
    possiblyMixed && el("p.notice", {}, NAMESAKES),
    tags.length > 0 && el("ul.chips", { "aria-label": "Tags" }, chips),
    el("p.onward", {}, linksElsewhere(artist.name, artist.details)),
    el(
      "h3",
      {},
      "Similar artists",
      measure && el("span", { title: aboutMeasure(measure) }, measure.title),
    ),
    barChart(artist, measure, { withReasons: true }),
    el("p.onward", {}, linksOnward(artist)),
  ];
}

function byline({ country, listeners, details: { type, begin, end } }) {
  const years =
    begin && (end ? `${begin}–${end}` : `${type === "Person" ? "born" : "since"} ${begin}`);
  const audience = listeners !== null && counted(listeners, "listener");
  return [type, country && countryName(country), years, audience].filter(Boolean).join(" · ");
}

function panelFact(term, mark, ...details) {
  return [el("dt", {}, term), el("dd", {}, mark && swatch(mark), el("span", {}, details))];
}

function groupLink(group) {
  const view = group.kind === "cluster" ? "map" : "genres";
  return el("a", leadsTo({ view, ...showingGroup(group) }), group.name);
}

function confidenceNote(confidence, corrected, word = "") {
  const text = corrected ? "corrected" : `${percent(Math.min(confidence, 0.99))}${word}`;
  const title = corrected ? "Set by the maker of this page" : "Confidence";
  return el("span.quiet", { title }, `\u00a0${text}`);
}

function genreFact({ genre, details: { confidence, status, closest, genreCorrected } }) {
  if (!status) return null;
  const note = confidenceNote(confidence, genreCorrected, "\u00a0confidence");
  if (genre) return panelFact("Genre", genre.mark, groupLink(genre), note);
  if (status !== "other") return panelFact("Genre", PLAIN, "Unknown: too little evidence");
  return panelFact("Genre", PLAIN, "None of those listed", closest && `; closest is ${closest}`);
}

function stylesFact({ styles, details: { styleConfidences, stylesCorrected } }) {
  const entry = (style, place) => [
    place > 0 && ", ",
    groupLink(style),
    place in styleConfidences && confidenceNote(styleConfidences[place], stylesCorrected),
  ];
  return styles.length > 0 && panelFact("Styles", null, styles.map(entry));
}

function clusterFact({ cluster, details: { kinds } }) {
  if (cluster) {
    const steps = cluster.path.filter((step, depth, path) => step.name !== path[depth + 1]?.name);
    const links = steps.map((step, depth) => [depth > 0 && " › ", groupLink(step)]);
    return panelFact("Cluster", cluster.mark, links);
  }
  const why = kinds.length
    ? `its ${listed(kinds.map(evidenceName))} say too little about where it belongs`
    : "nothing is known about this artist";
  return placed.length > 0 && panelFact("Cluster", PLAIN, `Not on the map: ${why}`);
}

function linksOnward(artist) {
  const offMap = byId("view-map")?.hidden;
  return [
    offMap && isPlaced(artist) && el("a", leadsTo({ view: "map", at: null }), "Show on the map"),
    report.measures.length > 1 && el("a", leadsTo({ view: "compare" }), "Compare measures"),
  ];
}
