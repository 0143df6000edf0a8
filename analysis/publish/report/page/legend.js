import { artists, colourings, markOf } from "./data.js";
import { el, fill, switcher, whole } from "./dom.js";
import { FILTER_NAMES } from "./filters.js";
import { filterControls, narrowed } from "./narrowing.js";
import { PLAIN, swatch } from "./palette.js";
import { go, leadsTo, state, watch } from "./state.js";

const COLOURING_NAMES = { cluster: "Clusters", genre: "Genres" };
const NEAREST = { block: "nearest", inline: "nearest" };

function legendEntry(mark, name, members) {
  return [
    swatch(mark),
    el("span.name", { title: name }, name),
    el("span.number", {}, whole(narrowed(members).length)),
  ];
}

function legendRow(group) {
  const { key, mark, name, members, parent } = group;
  const lit = group === state.group;
  const onclick = () => go({ group: lit ? null : key, artist: null });
  const button = { type: "button", value: key, "aria-pressed": lit, onclick };
  return el(
    parent ? "li.part" : "li",
    {},
    el("button", button, legendEntry(mark, name, members)),
    lit && colourings.genre.length > 0 && el("a", leadsTo({ view: "genres" }), "List its artists"),
  );
}

/** The groups that have a colour, and the one that is lit: below its parent, or else first. */
function legendGroups() {
  const listed = (colourings[state.colouring] ?? []).filter(({ mark }) => mark !== PLAIN);
  if (!state.group || listed.includes(state.group)) return listed;
  return listed.toSpliced(listed.indexOf(state.group.top) + 1, 0, state.group);
}

/** The filters, and the key to the colours. Pressing an entry lights up its artists. */
export function legend(holder) {
  const possible = Object.entries(COLOURING_NAMES).filter(([name]) => colourings[name].length);
  const choose = (colour) => go({ colour, group: null });
  const choice = switcher("Colour by", Object.fromEntries(possible), state.colouring, choose);
  const entries = el("ul.entries");

  watch(["colouring", "group", ...FILTER_NAMES], holder, (changed) => {
    for (const button of choice.children) button.ariaPressed = button.value === state.colouring;
    const focused = entries.contains(document.activeElement) && document.activeElement.value;
    const rest = artists.filter((artist) => markOf(artist, state.colouring) === PLAIN);
    const restName = state.colouring === "cluster" ? "other or unplaced" : "other or unknown";
    fill(
      entries,
      legendGroups().map(legendRow),
      rest.length > 0 && el("li", {}, el("div", {}, legendEntry(PLAIN, restName, rest))),
    );
    [...entries.querySelectorAll("button")].find(({ value }) => value === focused)?.focus();
    if (changed.has("colouring")) entries.scrollTo(0, 0);
    const showLit = () =>
      entries.querySelector("[aria-pressed=true]")?.parentElement.scrollIntoView(NEAREST);
    requestAnimationFrame(showLit);
  });
  return el(
    "div.legend",
    { role: "group", "aria-label": "Legend" },
    possible.length > 1 && choice,
    filterControls(holder),
    entries,
  );
}
