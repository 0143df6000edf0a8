import { aboutMeasure, barChart } from "./bars.js";
import { artists, loadDetails, neighboursOf } from "./data.js";
import { el, fill, sheet } from "./dom.js";
import { report } from "./parts.js";
import { state, watch } from "./state.js";

function measureCard(artist, measure) {
  const [usual] = report.measures;
  const [own, others] = [measure, usual].map((m) => neighboursOf(artist, m).map((n) => n.artist));
  const agreed = own.filter((neighbour) => others.includes(neighbour)).length;
  const agreement = `${agreed} of ${own.length} also under “${usual.title}”`;
  return el(
    "article.card",
    {},
    el("h3", {}, measure.title),
    el("p.about", {}, aboutMeasure(measure)),
    barChart(artist, measure),
    measure !== usual && own.length > 0 && el("p.quiet", {}, agreement),
  );
}

/** One artist's neighbours under every measure. Pointing at a name marks it in all of them. */
export function compareView(holder) {
  const mark = ({ target }) => {
    const rank = target.closest("[data-rank]")?.dataset.rank;
    for (const bar of holder.querySelectorAll("[data-rank]")) {
      bar.classList.toggle("marked", bar.dataset.rank === rank);
    }
  };
  const compared = () => state.artist ?? artists[0];

  watch(["artist", "colouring"], holder, async () => {
    const artist = compared();
    await loadDetails([artist]);
    if (artist !== compared()) return;
    const hadFocus = holder.contains(document.activeElement);
    const content = sheet(
      [el("bdi", {}, artist.name), `, by ${report.measures.length} measures`],
      "Each measure has its own scale. Follow a name, or search, to compare another artist.",
      el(
        "div.cards.wide",
        {},
        report.measures.map((measure) => measureCard(artist, measure)),
      ),
    );
    fill(holder, el("div.scrolls", { onpointerover: mark, onfocusin: mark }, content));
    if (hadFocus) holder.focus();
  });
}
