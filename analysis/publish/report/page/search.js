import { artists, clusters, lookOf } from "./data.js";
import { byId, counted, el, fill } from "./dom.js";
import { swatch } from "./palette.js";
import { go, state } from "./state.js";

const MATCHES_SHOWN = 8;
const PLAIN_LETTERS = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ı: "i",
  "’": "'",
};

const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .trim();

/** Whole names first, then those with a word that starts so, then the rest; each by prominence. */
function matching(entries, query) {
  const closeness = ({ key }) => {
    if (key === query || key === `the ${query}`) return 0;
    return ` ${key}`.includes(` ${query}`) ? 1 : 2;
  };
  const found = entries.filter(({ key }) => key.includes(query));
  return found
    .sort((a, b) => closeness(a) - closeness(b))
    .slice(0, MATCHES_SHOWN)
    .map(({ thing }) => thing);
}

/** `showsArtists()` says whether the present view can show the artist that is chosen. */
export function startSearch(showsArtists) {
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
    if (thing.members) go({ view: "map", colour: "cluster", group: thing.key, artist: null });
    else go({ artist: thing.id, ...(showsArtists() ? {} : { view: null }) });
    input.value = "";
    suggest();
    if (matchMedia("(pointer: coarse)").matches) input.blur(); // puts the keyboard away
  }

  function option(thing, place) {
    const detail = thing.members
      ? `cluster of ${counted(thing.members.length, "artist")}`
      : thing.genre?.name;
    return el(
      "div",
      { role: "option", id: `match-${place}`, onclick: () => choose(thing) },
      swatch(thing.look ?? lookOf(thing, state.colouring)),
      el("bdi.name", {}, thing.name),
      el("span.quiet", {}, detail),
    );
  }

  function suggest() {
    const things = () => [...artists, ...clusters.filter(({ members }) => members.length)];
    entries ??= things().map((thing) => ({ thing, key: folded(thing.name) }));
    const query = folded(input.value);
    found = query ? matching(entries, query) : [];
    active = 0;
    fill(list, found.length ? found.map(option) : el("p.quiet", {}, "Nothing here has that name."));
    open(Boolean(query));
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
}
