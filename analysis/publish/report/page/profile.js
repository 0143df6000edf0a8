// What is said of any artist, in the collection or outside it.

import { counted, el, outsideLink } from "./dom.js";
import { countryName } from "./filters.js";
import { report } from "./parts.js";

/** Ids and titles from a stand-in of a service would lead nowhere. */
const isReal = (service) =>
  report.sources.every(({ name, official }) => official || name !== service);

/** Plain links to an artist's pages or, where those are not known, to a search for its name. */
export function linksElsewhere({ name, mbid, article }) {
  const query = encodeURIComponent(name);
  const musicBrainz =
    mbid && isReal("musicbrainz")
      ? `artist/${encodeURIComponent(mbid)}`
      : `search?type=artist&query=${query}`;
  const wikipedia =
    article && isReal("wikidata")
      ? `wiki/${encodeURIComponent(article.replaceAll(" ", "_"))}`
      : `w/index.php?fulltext=1&search=${query}`;
  return [
    outsideLink(`https://musicbrainz.org/${musicBrainz}`, "MusicBrainz"),
    outsideLink(`https://${report.wikipedia}.wikipedia.org/${wikipedia}`, "Wikipedia"),
    outsideLink(`https://music.youtube.com/search?q=${query}`, "Listen"),
  ];
}

export function byline({ type, country, begin, end, listeners }) {
  const start = `${type === "Person" ? "born" : "since"} ${begin}`;
  const years = begin && (end ? `${begin}–${end}` : start);
  const audience = listeners && counted(listeners, "listener");
  return [type, country && countryName(country), years, audience].filter(Boolean).join(" · ");
}

export function tagChips(tags) {
  const chips = tags.map((tag) => el("li", {}, tag));
  return tags.length > 0 && el("ul.chips", { "aria-label": "Tags" }, chips);
}
