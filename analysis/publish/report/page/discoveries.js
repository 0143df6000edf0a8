import { artistLink } from "./bars.js";
import { artists } from "./data.js";
import { counted, el, fill, reveal, sheet } from "./dom.js";
import { report } from "./parts.js";
import { byline, linksElsewhere, tagChips } from "./profile.js";
import { state, watch } from "./state.js";

const TAGS_ON_A_CARD = 5;

function discoveryCard(discovery) {
  const { name, because, why, tags } = discovery;
  const liked = because.map(({ name, rank }, place) => [
    place > 0 && ", ",
    artists[rank] ? artistLink(artists[rank]) : name,
  ]);
  return el(
    "article.card.discovery",
    {},
    el("h3", {}, el("bdi", {}, name)),
    el("p.quiet", {}, byline(discovery)),
    tagChips(tags.slice(0, TAGS_ON_A_CARD)),
    el("p.because", {}, "Like ", liked),
    el("p.quiet", {}, `With ${because[0].name}: ${why}`),
    el("p.onward", {}, linksElsewhere(discovery)),
  );
}

export function discoveriesView(holder) {
  const cards = report.discoveries.map(discoveryCard);
  const lede = `${counted(cards.length, "artist")} outside this collection that suit its different corners, the best first.`;
  fill(holder, el("div.scrolls", {}, sheet("Discoveries", lede, el("div.cards.wide", {}, cards))));
  watch(["discovery", "found"], holder, () => {
    const ledTo = ({ because }) => because.some(({ rank }) => rank === state.artist?.rank);
    reveal(cards[report.discoveries.indexOf(state.discovery ?? report.discoveries.find(ledTo))]);
  });
}
