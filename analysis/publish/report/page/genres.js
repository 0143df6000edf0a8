import { nameList } from "./bars.js";
import { bySize, colourings, commonest, isPlaced, styleConfidence, styles } from "./data.js";
import { counted, el, fill, percent, sheet, whole } from "./dom.js";
import { FILTER_NAMES } from "./filters.js";
import { filterControls, narrowed, narrowingNote } from "./narrowing.js";
import { swatch } from "./palette.js";
import { report } from "./parts.js";
import { go, leadsTo, showingGroup, state, watch } from "./state.js";

const STYLES_ON_A_CARD = 14;
const ARTISTS_ON_A_CARD = 4;

/** `counts` pairs each group with the number to show beside it. */
function groupChips(label, counts) {
  const chip = ([group, size]) =>
    el(
      "li",
      {},
      el("a", leadsTo(showingGroup(group)), group.name, el("span.number", {}, whole(size))),
    );
  return counts.length > 0 && el("ul.chips", { "aria-label": label }, counts.map(chip));
}

const withSizes = (some) => some.map((group) => [group, group.members.length]);

function genreCard(genre, ownStyles = []) {
  const size = el("span.quiet", {}, whole(genre.members.length));
  const names = genre.members.slice(0, ARTISTS_ON_A_CARD).map(({ name }) => name);
  return el(
    "article.card",
    {},
    el("h3", {}, swatch(genre.mark), el("a", leadsTo(showingGroup(genre)), genre.name), size),
    el("p.quiet", {}, names.join(", ")),
    groupChips("Styles", withSizes(bySize(ownStyles).slice(0, STYLES_ON_A_CARD))),
  );
}

/** Every genre, with the styles that most often go with it. */
function genreIndex() {
  const stylesOf = Map.groupBy(styles, ({ members }) => commonest(members, ({ genre }) => genre));
  const cards = colourings.genre.map((genre) => genreCard(genre, stylesOf.get(genre)));
  const alphabetical = styles.toSorted((a, b) => a.name.localeCompare(b.name, "en"));
  const all = el(
    "details.all-styles",
    {},
    el("summary", {}, `All ${counted(styles.length, "style")}`),
  );
  all.addEventListener("toggle", () => all.append(groupChips("Styles", withSizes(alphabetical))), {
    once: true,
  });
  return sheet(
    styles.length ? "Genres and styles" : "Genres",
    "Follow a name to its artists.",
    el("div.cards.wide", {}, cards),
    styles.length > 0 && all,
  );
}

function groupPage(group, filters, list) {
  const stylesAmong = [
    ...Map.groupBy(
      narrowed(group.members).flatMap((a) => a.styles),
      (s) => s,
    ),
  ]
    .filter(([style]) => style !== group)
    .map(([style, uses]) => [style, uses.length])
    .sort(([, a], [, b]) => b - a);
  const order =
    group.kind === "style"
      ? "The likely ones come first, by prominence, each with its confidence."
      : "The most prominent come first.";
  return sheet(
    el("bdi", {}, group.name),
    `A ${group.kind} of ${counted(group.members.length, "artist")}. ${order} ${narrowingNote(group.members)}`,
    el(
      "p.onward",
      {},
      el("a", leadsTo({ group: null, artist: null }), "← All genres"),
      group.members.some(isPlaced) &&
        el("a", leadsTo({ view: "map", ...showingGroup(group) }), "Show on the map"),
      report.measures.length > 0 && el("a", leadsTo({ view: "similar" }), "Who is like whom"),
    ),
    groupChips("Styles among them", stylesAmong.slice(0, STYLES_ON_A_CARD)),
    filters && el("div.toolbar", {}, filters),
    list,
  );
}

function styleNote(artist) {
  const confidence = state.group.kind === "style" && styleConfidence(artist, state.group);
  return confidence && el("span.number", { title: "Confidence" }, percent(confidence));
}

/** The genres and styles, or the artists of the selected group. */
export function genresView(holder) {
  const [filters, names] = [filterControls(holder), nameList(styleNote)];
  watch(["group", "found", ...FILTER_NAMES], holder, (changed) => {
    const found = changed.has("found") && state.artist;
    const group = state.group;
    const home = found && (found.genre ?? found.styles[0]);
    if (!group && home) return go({ group: home.key }, "found");
    const focused = holder.contains(document.activeElement) && document.activeElement;
    fill(
      holder,
      el("div.scrolls", {}, group ? groupPage(group, filters, names.node) : genreIndex()),
    );
    if (group) names.show(narrowed(group.members), found);
    if (focused) (focused.isConnected ? focused : holder).focus();
  });
}
