import { aboutMeasure, barChart, evidenceName } from "./bars.js";
import { isPlaced, loadDetails, placed, styleConfidence } from "./data.js";
import { byId, CROSS, el, fill, iconButton, listed, percent } from "./dom.js";
import { PLAIN, swatch } from "./palette.js";
import { report } from "./parts.js";
import { byline, linksElsewhere, tagChips } from "./profile.js";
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
  const profile = { ...artist, ...artist.details };
  const { measure } = state;
  return [
    el("p.byline", {}, byline(profile)),
    el("dl.facts", {}, genreFact(artist), stylesFact(artist), clusterFact(artist)),
    profile.possiblyMixed && el("p.notice", {}, NAMESAKES),
    tagChips(profile.tags),
    el("p.onward", {}, linksElsewhere(profile)),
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

function panelFact(term, mark, ...details) {
  return [el("dt", {}, term), el("dd", {}, mark && swatch(mark), el("span", {}, details))];
}

function groupLink(group) {
  const view = group.kind === "cluster" ? "map" : "genres";
  return el("a", leadsTo({ view, ...showingGroup(group) }), group.name);
}

const confidenceNote = (confidence, word = "") =>
  el("span.quiet", { title: "Confidence" }, `\u00a0${percent(Math.min(confidence, 0.99))}${word}`);

const correctedNote = () =>
  el("span.quiet", { title: "Set by the maker of this page" }, " corrected");

function genreFact({ genre, details: { confidence, status, closest, corrected } }) {
  if (!status) return null;
  const mark = corrected?.includes("genre") && correctedNote();
  if (genre) {
    const note = mark || confidenceNote(confidence, "\u00a0confidence");
    return panelFact("Genre", genre.mark, groupLink(genre), note);
  }
  if (status === "other")
    return panelFact("Genre", PLAIN, `None of those listed; closest: ${closest}`, mark);
  return panelFact("Genre", PLAIN, closest ? `Unsure; perhaps ${closest}` : "No evidence");
}

function stylesFact(artist) {
  const { styles, details } = artist;
  const given = details.corrected?.includes("styles");
  const entries = styles.map((style, place) => [
    place > 0 && ", ",
    groupLink(style),
    !given && confidenceNote(styleConfidence(artist, style)),
  ]);
  return styles.length > 0 && panelFact("Styles", null, entries, given && correctedNote());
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
