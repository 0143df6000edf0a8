import { accuracyView } from "./accuracy.js";
import { compareView } from "./compare.js";
import { countsView } from "./counts.js";
import { colourings, placed, report } from "./data.js";
import { byId, counted, el, fill } from "./dom.js";
import { mapView } from "./map.js";
import { showPanel } from "./panel.js";
import { startSearch } from "./search.js";
import { sourcesView } from "./sources.js";
import { go, leadsTo, state, watch } from "./state.js";
import { treeView } from "./tree.js";
import { wallView } from "./wall.js";

// A view appears if it has something to show, and is built when it is first opened.
const VIEWS = [
  { name: "map", title: "Map", build: mapView, has: placed.length, panel: true },
  { name: "similar", title: "Similar", build: wallView, has: report.measures.length, panel: true },
  { name: "compare", title: "Compare", build: compareView, has: report.measures.length > 1 },
  {
    name: "clusters",
    title: "Clusters",
    build: treeView,
    has: colourings.cluster.length,
    panel: true,
  },
  { name: "counts", title: "Hit counts", build: countsView, has: report.counts.length },
  { name: "accuracy", title: "Accuracy", build: accuracyView, has: report.evaluations.length },
  { name: "sources", title: "Sources", build: sourcesView, has: true },
].filter(({ has }) => has);

const currentView = () => VIEWS.find(({ name }) => name === state.view) ?? VIEWS[0];
const showsPanel = (view) => view.panel || view === VIEWS[0];

function startViews() {
  for (const view of VIEWS) {
    view.tab = el("a", leadsTo({ view: view.name }), view.title);
    view.holder = el("div.view", { id: `view-${view.name}`, tabindex: -1 });
  }
  fill(
    byId("tabs"),
    VIEWS.map(({ tab }) => tab),
  );
  fill(
    byId("views"),
    VIEWS.map(({ holder }) => holder),
  );
  watch(["view", "artist", "measure", "colouring"], () => {
    const current = currentView();
    for (const view of VIEWS) {
      view.holder.hidden = view !== current;
      view.tab.ariaCurrent = view === current ? "page" : null;
    }
    showPanel(showsPanel(current));
    if (!current.holder.childElementCount) fill(current.holder, current.build());
    document.title = state.artist ? `${state.artist.name} · ${report.title}` : report.title;
  });
}

function startTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const setDark = (dark) => {
    dataset.theme = dark ? "dark" : "light";
    dispatchEvent(new Event("themechange"));
  };
  setDark(prefersDark.matches);
  prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
  byId("theme").addEventListener("click", () => setDark(dataset.theme !== "dark"));
}

function sourceLink({ title, credit, homepage }, place) {
  const link = el("a", { href: homepage || null, rel: "noreferrer", title: credit }, title);
  return [place > 0 && ", ", link];
}

function writeMargins() {
  const sizes = {
    artist: report.total,
    cluster: colourings.cluster.length,
    genre: colourings.genre.length,
  };
  const stated = Object.entries(sizes).filter(([noun, size]) => size || noun === "artist");
  fill(byId("summary"), stated.map(([noun, size]) => counted(size, noun)).join(" · "));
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

startTheme();
writeMargins();
startViews();
startSearch(() => showsPanel(currentView()) || state.view === "compare");
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  if (state.artist) go({ artist: null });
  else if (state.group) go({ group: null });
});
