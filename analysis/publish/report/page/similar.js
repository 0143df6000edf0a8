import { aboutMeasure, artistLink, barChart } from "./bars.js";
import { artists, loadDetails, markOf } from "./data.js";
import { counted, el, fill, sheet } from "./dom.js";
import { FILTER_NAMES } from "./filters.js";
import { legend } from "./legend.js";
import { narrowed, narrowingNote } from "./narrowing.js";
import { Pager } from "./pager.js";
import { swatch } from "./palette.js";
import { report } from "./parts.js";
import { go, state, watch } from "./state.js";

const CARDS_AT_ONCE = 48;
const BARS_ON_A_CARD = 5;

function similarCard(artist) {
  return el(
    "article.card",
    {},
    el("h3", {}, swatch(markOf(artist, state.colouring)), artistLink(artist)),
    barChart(artist, state.measure, { most: BARS_ON_A_CARD }),
  );
}

/** A small chart for every artist. */
export function similarView(holder) {
  const cards = new Pager(el("div.cards"), {
    size: CARDS_AT_ONCE,
    render: similarCard,
    prepare: loadDetails,
    endless: true,
  });
  const [about, scope] = [el("span.about"), el("p.quiet.scope")];
  const measures = el(
    "select",
    { name: "measure", onchange: ({ target }) => go({ measure: target.value }) },
    report.measures.map(({ name, title }) => el("option", { value: name }, title)),
  );
  const content = sheet(
    "Who is like whom",
    "The closest artists of each, with the most prominent first. Bars are relative to each artist's best score.",
    el("div.toolbar", {}, el("label", {}, "Measure ", measures), about),
    scope,
    cards.node,
  );
  const scroller = el("div.scrolls", {}, content);
  fill(holder, el("div.with-legend", {}, legend(holder), scroller));

  const keys = ["group", "measure", "colouring", "view", "found", ...FILTER_NAMES];
  watch(keys, holder, (changed) => {
    if (changed.size === 1 && changed.has("view") && !state.artist) return;
    const members = state.group?.members ?? artists;
    measures.value = state.measure.name;
    fill(about, aboutMeasure(state.measure));
    fill(
      scope,
      `${counted(members.length, "artist")}${state.group ? ` in ${state.group.name}` : ""}. `,
      narrowingNote(members),
    );
    scroller.scrollTo(0, 0);
    cards.show(narrowed(members), (changed.has("view") || changed.has("found")) && state.artist);
  });
}
