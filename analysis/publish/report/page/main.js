// The theme comes first, so that it is set while a site's data is still on its way.
import "./theme.js";
import { accuracyView } from "./accuracy.js";
import { compareView } from "./compare.js";
import { countsView } from "./counts.js";
import { artists, colourings, isPlaced, placed, styles } from "./data.js";
import { discoveriesView } from "./discoveries.js";
import { byId, CROSS, counted, el, fill, iconButton, whole } from "./dom.js";
import { genresView } from "./genres.js";
import { mapView } from "./map.js";
import { showPanel } from "./panel.js";
import { report } from "./parts.js";
import { startSearch } from "./search.js";
import { similarView } from "./similar.js";
import { sourcesView } from "./sources.js";
import { go, leadsTo, state, watch } from "./state.js";
import { treeView } from "./tree.js";

// A view appears if it `has` something to show, and is built when it is first opened.
// It shows any artist that a search finds, and the groups that `showsGroup` accepts.
const VIEWS = [
  {
    name: "map",
    title: "Map",
    build: mapView,
    has: placed.length,
    showsGroup: ({ members }) => members.some(isPlaced),
  },
  {
    name: "similar",
    title: "Similar",
    build: similarView,
    has: report.measures.length,
    showsGroup: () => true,
  },
  { name: "compare", title: "Compare", build: compareView, has: report.measures.length > 1 },
  {
    name: "genres",
    title: "Genres",
    build: genresView,
    has: colourings.genre.length + styles.length,
    showsGroup: () => true,
  },
  {
    name: "clusters",
    title: "Clusters",
    build: treeView,
    has: colourings.cluster.length,
    showsGroup: ({ kind }) => kind === "cluster",
  },
  { name: "discover", title: "Discover", build: discoveriesView, has: report.discoveries.length },
  { name: "counts", title: "Hit counts", build: countsView, has: report.countTables },
  { name: "accuracy", title: "Accuracy", build: accuracyView, has: report.evaluations },
  { name: "sources", title: "Sources", build: sourcesView, has: true },
].filter(({ has }) => has);

const namedView = () => VIEWS.find(({ name }) => name === state.view);
const currentView = () => namedView() ?? VIEWS[0];
const showsArtists = (view) => view.name !== "sources" || view === VIEWS[0];

/** The view in which to show what a search has found: the open one, if it can. */
function viewFor(found) {
  if (found.because) return "discover";
  const shows = (view) => (found.members ? view.showsGroup?.(found) : showsArtists(view));
  return ([currentView(), ...VIEWS].find(shows) ?? VIEWS[0]).name;
}

function startViews() {
  for (const view of VIEWS) {
    view.tab = el("a", leadsTo({ view: view.name }), view.title);
    view.holder = el("div.view", { id: `view-${view.name}`, tabindex: -1 });
  }
  byId("tabs").replaceChildren(...VIEWS.map(({ tab }) => tab));
  byId("views").replaceChildren(...VIEWS.map(({ holder }) => holder));
  watch(["view", "artist", "measure", "colouring", "found"], document.body, () => {
    const current = currentView();
    for (const view of VIEWS) {
      view.holder.hidden = view !== current;
      view.tab.ariaCurrent = view === current ? "page" : null;
    }
    showPanel(showsArtists(current) && current.name !== "compare");
    document.title = state.artist ? `${state.artist.name} · ${report.title}` : report.title;
    if (!current.isBuilt) current.build(current.holder);
    current.isBuilt = true;
  });
}

function explainUnknownLink() {
  const names = { artist: "an artist", group: "a genre, style or cluster" };
  const unknown = [...state.unknown, ...(state.view && !namedView() ? ["view"] : [])];
  if (!unknown.length) return fill(byId("problem"));
  const what = unknown.map((key) => names[key] ?? `a ${key}`).join(" and ");
  const why =
    report.total > artists.length
      ? `It holds only the ${whole(artists.length)} most prominent of ${whole(report.total)} artists.`
      : "The link may be cut short, or be from another version of the page.";
  fill(
    byId("problem"),
    el("span", {}, `This link names ${what} that this page does not have. ${why}`),
    iconButton("Dismiss", CROSS, () => go({ view: currentView().name })),
  );
}

function sourceLink({ title, credit, homepage }, place) {
  const link = el("a", { href: homepage || null, rel: "noreferrer", title: credit }, title);
  return [place > 0 && ", ", link];
}

function writeHeaderAndFooter() {
  const sizes = {
    artist: report.total,
    cluster: colourings.cluster.length,
    genre: colourings.genre.length,
  };
  const stated = Object.entries(sizes).filter(([noun, size]) => size || noun === "artist");
  const part = ([noun, size], place) => el("span", {}, place > 0 && " · ", counted(size, noun));
  fill(byId("summary"), stated.map(part));
  const credited = report.sources.filter(({ credit, updated }) => credit && updated);
  const lead = credited.some(({ official }) => official)
    ? "Powered by "
    : "Stand-ins or mirrors of ";
  fill(
    byId("credits"),
    report.banner && el("a.banner", leadsTo({ view: "sources" }), report.banner),
    credited.length > 0 && el("span", {}, lead, credited.map(sourceLink)),
    el("span", {}, `Made with bandkin ${report.version}`),
  );
}

writeHeaderAndFooter();
watch(["address"], document.body, explainUnknownLink);
startViews();
startSearch(viewFor);
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  if (state.artist) go({ artist: null });
  else if (state.group) go({ group: null });
});
