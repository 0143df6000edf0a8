import { artistLink } from "./bars.js";
import { bySize, colourings } from "./data.js";
import { el, sheet, whole } from "./dom.js";
import { swatch, tinted } from "./palette.js";
import { leadsTo } from "./state.js";

const ARTISTS_NAMED = 6;
const OPEN_UP_TO = 40; // rows; a larger tree starts folded

function names(members) {
  return members.map((artist, place) => [place > 0 && ", ", artistLink(artist)]);
}

/** A cluster that unfolds into its parts, or at the last level into all its artists. */
function branch(cluster, largest, open) {
  const { members, children, look } = cluster;
  const inside = el("div.inside");
  const onMap = leadsTo({ view: "map", colour: "cluster", group: cluster.key, artist: null });
  const ontoggle = () => {
    if (inside.childElementCount) return;
    const parts = bySize(children).map((child) => branch(child, largest, false));
    const everyone = parts.length ? [] : names(members);
    inside.append(
      ...parts,
      el("p", {}, el("span", {}, everyone), el("a.action", onMap, "Show on the map")),
    );
  };
  const summary = el(
    "summary",
    { "--length": members.length / largest, ...tinted(look) },
    el("span.title", {}, !cluster.parent && swatch(look), cluster.name),
    el("span.size", {}, el("span.bar"), el("span.number", {}, whole(members.length))),
    el(
      "span.name",
      {},
      members
        .slice(0, ARTISTS_NAMED)
        .map(({ name }) => name)
        .join(", "),
    ),
  );
  return el("details", { ontoggle, open: open && children.length ? "" : null }, summary, inside);
}

export function treeView() {
  const tops = colourings.cluster;
  const open = tops.flatMap(({ children }) => children).length <= OPEN_UP_TO;
  const tree = el(
    "div.tree",
    {},
    tops.map((top) => branch(top, tops[0].members.length, open)),
  );
  const lede =
    "Groups of artists that are more like each other than like the rest. Open one to see its parts.";
  return el("div.scrolls", {}, sheet("Clusters", lede, tree));
}
