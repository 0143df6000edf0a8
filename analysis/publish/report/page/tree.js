import { nameList } from "./bars.js";
import { artists, bySize, colourings } from "./data.js";
import { el, fill, reveal, sheet, whole } from "./dom.js";
import { PLAIN, swatch, tinted } from "./palette.js";
import { leadsTo, showingGroup, state, watch } from "./state.js";

const ARTISTS_NAMED = 6;
const OPEN_UP_TO = 40; // rows; a larger tree starts folded
const WHY_UNCLUSTERED = "The evidence about these artists is too little to place them.";

/** A cluster that unfolds into its parts, or at the last level into all its artists. */
class Branch {
  constructor(cluster, largest) {
    const { members, mark, name, parent } = cluster;
    const names = members.slice(0, ARTISTS_NAMED).map((artist) => artist.name);
    Object.assign(this, { cluster, largest });
    this.summary = el(
      "summary",
      { "--length": members.length / largest, ...tinted(mark) },
      el("span.title", {}, !parent && swatch(mark), name),
      el("span.size", {}, el("span.bar"), el("span.number", {}, whole(members.length))),
      el("span.name", {}, names.join(", ")),
    );
    this.node = el("details", { ontoggle: () => this.node.open && this.unfold() }, this.summary);
  }

  unfold() {
    const { cluster } = this;
    this.node.open = true;
    if (this.parts) return;
    this.parts = bySize(cluster.children).map((child) => new Branch(child, this.largest));
    this.names = this.parts.length ? null : nameList();
    this.names?.show(cluster.members);
    const ending = cluster.key
      ? el("a.action", leadsTo({ view: "map", ...showingGroup(cluster) }), "Show on the map")
      : WHY_UNCLUSTERED;
    const parts = this.parts.map(({ node }) => node);
    this.node.append(el("div.inside", {}, el("p", {}, ending), parts, this.names?.node));
  }

  /** Unfold along a path of clusters that starts with this one, as far as `artist` if given. */
  leadTo([, next, ...rest], artist) {
    this.unfold();
    if (next) this.parts.find(({ cluster }) => cluster === next).leadTo([next, ...rest], artist);
    else if (artist) this.names.show(this.cluster.members, artist);
    else reveal(this.summary);
  }
}

export function treeView(holder) {
  const members = artists.filter(({ cluster }) => !cluster);
  const unclustered = { name: "in no cluster", members, children: [], mark: PLAIN };
  const tops = [...colourings.cluster, ...bySize([unclustered])];
  const largest = Math.max(...tops.map((top) => top.members.length));
  const branches = tops.map((top) => new Branch(top, largest));
  if (tops.flatMap(({ children }) => children).length <= OPEN_UP_TO) {
    for (const branch of branches) if (branch.cluster.children.length) branch.unfold();
  }
  const lede =
    "Groups of artists that are more like each other than like the rest. Open one to see its parts.";
  const nodes = branches.map(({ node }) => node);
  fill(holder, el("div.scrolls", {}, sheet("Clusters", lede, el("div.tree", {}, nodes))));

  watch(["view", "found"], holder, () => {
    const { artist, group } = state;
    const path = artist ? (artist.cluster?.path ?? [unclustered]) : group?.path;
    if (path) branches[tops.indexOf(path[0])].leadTo(path, artist);
  });
}
