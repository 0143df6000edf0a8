import { outsideLink } from "./dom.js";
import { report } from "./parts.js";

/** Ids and titles from a stand-in of a service would lead nowhere. */
const isReal = (service) =>
  report.sources.every(({ name, official }) => official || name !== service);

/** Plain links to an artist's pages or, where those are not known, to a search for its name. */
export function linksElsewhere(name, { mbid, article }) {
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
