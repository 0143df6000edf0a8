import { artists, groups, markOf } from "./data.js";
import { byId, counted, el, fill } from "./dom.js";
import { FILTER_NAMES } from "./filters.js";
import { bestMatches, searchKeys } from "./matching.js";
import { narrowed } from "./narrowing.js";
import { swatch } from "./palette.js";
import { report } from "./parts.js";
import { go, showingGroup, state } from "./state.js";

const MATCHES_SHOWN = 8;

/** A group that holds a tenth of the artists counts as much as the tenth artist. */
function searchEntries() {
  const rank = (thing) => thing.rank ?? artists.length / thing.members.length;
  return [...groups, ...artists]
    .sort((a, b) => rank(a) - rank(b))
    .concat(report.discoveries)
    .map((thing) => Object.assign(searchKeys(thing.name), { thing }));
}

/** The changes that select an artist, and lift whatever would hide it. */
function showingArtist(artist) {
  const lifted = narrowed([artist]).length ? [] : [...FILTER_NAMES];
  if (!state.group?.members.includes(artist)) lifted.push("group");
  return { artist: artist.id, ...Object.fromEntries(lifted.map((key) => [key, null])) };
}

function showingThing(thing) {
  if (thing.because) return { discovery: thing.id, artist: null };
  return thing.members ? showingGroup(thing) : showingArtist(thing);
}

function describeThing({ because, kind, members, genre }) {
  if (because) return "discovery";
  return members ? `${kind} of ${counted(members.length, "artist")}` : genre?.name;
}

/** `viewFor(thing)` names the view in which to show an artist or a group. */
export function startSearch(viewFor) {
  const [input, list] = [byId("search"), byId("matches")];
  let entries;
  let found = [];
  let active = 0;

  function open(isOpen) {
    list.hidden = !isOpen;
    input.ariaExpanded = isOpen;
    found.forEach((_, place) => {
      list.children[place].ariaSelected = place === active;
    });
    input.setAttribute("aria-activedescendant", isOpen && found.length ? `match-${active}` : "");
  }

  function choose(thing) {
    const view = viewFor(thing);
    input.value = "";
    go({ view, ...showingThing(thing) }, "found");
    // This puts a phone's keyboard away, and gives the view the keys.
    if (document.activeElement === input) byId(`view-${view}`).focus();
  }

  function option(thing, place) {
    return el(
      "div",
      { role: "option", id: `match-${place}`, onclick: () => choose(thing) },
      swatch(thing.mark ?? markOf(thing, state.colouring)),
      el("bdi.name", {}, thing.name),
      el("span.quiet", {}, describeThing(thing)),
    );
  }

  function suggest() {
    const query = input.value.trim();
    if (query) entries ??= searchEntries();
    found = query ? bestMatches(entries, query, MATCHES_SHOWN) : [];
    active = 0;
    fill(list, found.length ? found.map(option) : el("p.quiet", {}, "Nothing here has that name."));
    open(Boolean(query));
    list.scrollTo(0, 0);
  }

  input.addEventListener("input", suggest);
  input.addEventListener("focus", suggest);
  input.addEventListener("blur", () => open(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) {
      event.preventDefault();
      active = (active + step + found.length) % found.length;
      open(true);
    } else if (event.key === "Enter" && found.length && !event.isComposing) {
      choose(found[active]);
    } else if (event.key === "Escape" && input.value) {
      event.stopPropagation();
    }
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
  if (input.value) suggest(); // typed while the data was loading
}
