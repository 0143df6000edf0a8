import { artists, colourings, lookOf } from "./data.js";
import { el, fill, switcher, whole } from "./dom.js";
import { PLAIN, swatch } from "./palette.js";
import { go, state, watch } from "./state.js";

const COLOURING_NAMES = { cluster: "Clusters", genre: "Genres" };

/** The key to the colours. Pressing an entry lights up its artists. */
export function legend() {
  const possible = Object.entries(COLOURING_NAMES).filter(([name]) => colourings[name].length);
  const choose = (colour) => go({ colour, group: null });
  const choice = switcher("Colour by", Object.fromEntries(possible), state.colouring, choose);
  const entries = el("ul.entries");
  const entry = (look, name, size) => [
    swatch(look),
    el("span.name", { title: name }, name),
    el("span.number", {}, whole(size)),
  ];

  watch(["colouring"], () => {
    for (const button of choice.children) button.ariaPressed = button.value === state.colouring;
    const groups = (colourings[state.colouring] ?? []).filter(({ look }) => look !== PLAIN);
    const rest = artists.filter((artist) => lookOf(artist, state.colouring) === PLAIN).length;
    const buttons = groups.map(({ key, look, name, members }) => {
      const onclick = () => go({ group: state.group?.key === key ? null : key, artist: null });
      return el(
        "button",
        { type: "button", value: key, onclick },
        entry(look, name, members.length),
      );
    });
    if (rest) buttons.push(el("div", {}, entry(PLAIN, "other or unknown", rest)));
    fill(
      entries,
      buttons.map((button) => el("li", {}, button)),
    );
  });
  watch(["colouring", "group"], () => {
    const pressed = (state.group?.top ?? state.group)?.key;
    for (const button of entries.querySelectorAll("button")) {
      button.ariaPressed = button.value === pressed;
    }
  });
  return el(
    "div.legend",
    { role: "group", "aria-label": "Legend" },
    possible.length > 1 && choice,
    entries,
  );
}
