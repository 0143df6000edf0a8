import { barChart } from "./bars.js";
import { artists, isPlaced, lineage, neighboursOf, report, tagUse } from "./data.js";
import { byId, counted, el, fill, iconButton, percent } from "./dom.js";
import { swatch } from "./palette.js";
import { go, leadsTo, state } from "./state.js";

const TAGS_SHOWN = 8;
const TAGS_IN_A_REASON = 3;
const NAMESAKES = "Several artists bear this name. What is known by name alone may mix them.";

const idsAreReal = report.sources.every(({ name, official }) => official || name !== "musicbrainz");

export function showPanel(wanted) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const { artist } = state;
  panel.hidden = !(artist && wanted);
  if (panel.hidden) {
    if (hadFocus) byId("views").querySelector(":scope > :not([hidden])").focus();
    return fill(panel);
  }
  const heading = el("h2", { tabindex: -1 }, el("bdi", {}, artist.name));
  const close = iconButton("Close", "M5 5l10 10M15 5L5 15", () => go({ artist: null }));
  const chart = barChart(neighboursOf(artist, state.measure), {
    note: (other, place) => reason(artist, other, place),
  });
  fill(
    panel,
    el("div.heading", {}, heading, close),
    facts(artist),
    artist.possiblyMixed && el("p.notice", {}, NAMESAKES),
    artist.tags.length > 0 &&
      el(
        "ul.chips",
        { "aria-label": "Tags" },
        artist.tags.slice(0, TAGS_SHOWN).map((tag) => el("li", {}, tag)),
      ),
    el("h3", {}, "Similar artists", state.measure && el("span", {}, state.measure.title)),
    chart,
    el("p.onward", {}, onward(artist)),
  );
  panel.scrollTop = 0;
  if (hadFocus) heading.focus();
}

function groupLink(group) {
  const changes = { view: "map", colour: group.kind, group: group.key, artist: null };
  return el("a", leadsTo(changes), group.name);
}

function facts({ genre, subgenre, confidence, cluster }) {
  const fact = (term, group, ...details) => [
    el("dt", {}, term),
    el("dd", {}, swatch(group.look), el("span", {}, details)),
  ];
  const finer = subgenre && subgenre !== genre?.name.toLowerCase() && ` › ${subgenre}`;
  const sure =
    confidence !== null &&
    el("span.quiet", {}, ` ${percent(Math.min(confidence, 0.99))}\u00a0confidence`);
  const path = lineage(cluster)
    .filter((step, depth, steps) => step.name !== steps[depth + 1]?.name)
    .map((step, depth) => [depth > 0 && " › ", groupLink(step)]);
  return el(
    "dl.facts",
    {},
    genre && fact("Genre", genre, groupLink(genre), finer, sure),
    cluster && fact("Cluster", cluster, path),
  );
}

/** Shared tags, the rare and strong first; then counts, which only the first measure has. */
function reason(artist, other, place) {
  const telling = (tag) =>
    Math.log(artists.length / tagUse.get(tag) + 1) /
    (4 + artist.tags.indexOf(tag) + other.tags.indexOf(tag)) ** 0.5;
  const tags = artist.tags
    .filter((tag) => other.tags.includes(tag))
    .sort((a, b) => telling(b) - telling(a))
    .slice(0, TAGS_IN_A_REASON);
  const counts = Object.entries(state.measure === report.measures[0] ? report.shared : {})
    .filter(([, pairs]) => pairs[artist.rank][place] > 0)
    .map(([noun, pairs]) => counted(pairs[artist.rank][place], noun));
  return [tags.join(", "), counts.join(", ")].filter(Boolean).join("\n");
}

function onward(artist) {
  const page = {
    href: `https://musicbrainz.org/artist/${encodeURIComponent(artist.mbid)}`,
    rel: "noreferrer",
  };
  return [
    state.view &&
      state.view !== "map" &&
      isPlaced(artist) &&
      el("a", leadsTo({ view: "map" }), "Show on the map"),
    report.measures.length > 1 && el("a", leadsTo({ view: "compare" }), "Compare measures"),
    artist.mbid && idsAreReal && el("a", page, "MusicBrainz ↗"),
  ];
}
