import { barChart } from "./bars.js";
import { artists, neighboursOf, report } from "./data.js";
import { el, fill, sheet } from "./dom.js";
import { state, watch } from "./state.js";

/** One artist's neighbours under every measure. Pointing at a name marks it in all of them. */
export function compareView() {
  const mark = ({ target }) => {
    const rank = target.closest("[data-rank]")?.dataset.rank;
    for (const bar of view.querySelectorAll("[data-rank]")) {
      bar.classList.toggle("marked", bar.dataset.rank === rank);
    }
  };
  const view = el("div.scrolls", { onpointerover: mark, onfocusin: mark });

  watch(["artist", "colouring"], () => {
    const artist = state.artist ?? artists[0];
    const lists = report.measures.map((measure) => neighboursOf(artist, measure));
    const first = new Set(lists[0].map((neighbour) => neighbour.artist));
    const columns = report.measures.map((measure, place) => {
      const agreed = lists[place].filter((neighbour) => first.has(neighbour.artist)).length;
      const agreement = `${agreed} of ${lists[place].length} also under “${report.measures[0].title}”`;
      return el(
        "article.card",
        {},
        el("h3", {}, measure.title),
        el("p.about", {}, measure.about),
        barChart(lists[place]),
        place > 0 && lists[place].length > 0 && el("p.quiet", {}, agreement),
      );
    });
    const hadFocus = view.contains(document.activeElement);
    const title = [el("bdi", {}, artist.name), `, by ${lists.length} measures`];
    const lede =
      "Each measure has its own scale. Follow a name, or search, to compare another artist.";
    fill(view, sheet(title, lede, el("div.wall.wide", {}, columns)));
    if (hadFocus) view.parentElement.focus();
  });
  return view;
}
