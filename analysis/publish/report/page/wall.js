import { artistLink, barChart } from "./bars.js";
import { artists, lookOf, neighboursOf, report } from "./data.js";
import { counted, el, fill, sheet } from "./dom.js";
import { legend } from "./legend.js";
import { swatch } from "./palette.js";
import { go, state, watch } from "./state.js";

const CARDS_AT_ONCE = 48;
const BARS_ON_A_CARD = 5;

function card(artist) {
  return el(
    "article.card",
    {},
    el("h3", {}, swatch(lookOf(artist, state.colouring)), artistLink(artist)),
    barChart(neighboursOf(artist, state.measure).slice(0, BARS_ON_A_CARD)),
  );
}

/** A small chart for every artist. More are made as the end comes into sight. */
export function wallView() {
  const cards = el("div.wall");
  const scope = el("span.quiet");
  const everyone = () => state.group?.members ?? artists;
  const more = el("button.more", { type: "button", onclick: extend }, "Show more");
  const measures = el(
    "select",
    { onchange: ({ target }) => go({ measure: target.value }) },
    report.measures.map(({ name, title }) => el("option", { value: name }, title)),
  );

  function extend() {
    const shown = cards.childElementCount;
    cards.append(
      ...everyone()
        .slice(shown, shown + CARDS_AT_ONCE)
        .map(card),
    );
    more.hidden = cards.childElementCount === everyone().length;
  }

  watch(["group", "measure", "colouring"], () => {
    measures.value = state.measure.name;
    fill(scope, counted(everyone().length, "artist"), state.group && ` in ${state.group.name}`);
    fill(cards);
    extend();
  });
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && extend()).observe(more);
  const content = sheet(
    "Who is like whom",
    "The closest artists of each, with the most prominent first. Bars are relative to each artist's best score.",
    el("div.toolbar", {}, el("label", {}, "Measure ", measures), scope),
    cards,
    more,
  );
  return el("div.with-legend", {}, legend(), el("div.scrolls", {}, content));
}
