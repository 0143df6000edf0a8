// The report's data as linked objects. Artists come most prominent first.

import { clamp } from "./dom.js";
import { assignMarks, PLAIN } from "./palette.js";
import { loadPart, report } from "./parts.js";

const columns = await loadPart("artists");

// The map is stretched a little towards the shape of the window, to leave more room for names.
const aspect = clamp((0.85 * innerWidth) / innerHeight, 0.68, 1.45) || 1;
export const STRETCH = { x: Math.min(aspect, 1), y: Math.min(1 / aspect, 1) };

// In a style's list, those below this confidence come last, however prominent they are.
const LIKELY_STYLE = 0.35;

const newGroup = (kind, key, name) => ({
  kind,
  key: `${kind}:${key}`,
  name,
  members: [],
  mark: PLAIN,
});
const allGenres = report.genres.map((name) => newGroup("genre", name, name));
const allStyles = report.styles.map((name) => newGroup("style", name, name));

/** Every cluster at every level; a parent comes before its children. */
export const clusters = [];
for (const { id, label, parent } of report.clusters) {
  const cluster = { ...newGroup("cluster", id, label), parent: clusters[parent], children: [] };
  cluster.top = cluster.parent?.top ?? cluster;
  cluster.path = [...(cluster.parent?.path ?? []), cluster];
  cluster.parent?.children.push(cluster);
  clusters.push(cluster);
}

/** An artist that is not on the map has NaN for x and y. `loadDetails` fills in `details`. */
export const artists = columns.name.map((name, rank) => {
  const artist = {
    rank,
    name,
    id: columns.id[rank],
    x: (columns.x?.[rank] ?? NaN) * STRETCH.x,
    y: (columns.y?.[rank] ?? NaN) * STRETCH.y,
    genre: allGenres[columns.genre?.[rank]],
    styles: columns.styles?.[rank].map((style) => allStyles[style]) ?? [],
    cluster: clusters[columns.cluster?.[rank]],
    country: columns.country?.[rank],
    activeFrom: columns.activeFrom?.[rank],
    activeUntil: columns.activeUntil?.[rank],
    listeners: columns.listeners?.[rank] ?? null,
    details: null,
  };
  artist.genre?.members.push(artist);
  for (const cluster of artist.cluster?.path ?? []) cluster.members.push(artist);
  return artist;
});

export function styleConfidence(artist, style) {
  return columns.stylePercents[artist.rank][artist.styles.indexOf(style)] / 100;
}

for (const likely of [true, false]) {
  for (const artist of artists) {
    for (const style of artist.styles) {
      if (styleConfidence(artist, style) >= LIKELY_STYLE === likely) style.members.push(artist);
    }
  }
}

export const isPlaced = (artist) => !Number.isNaN(artist.x);
export const placed = artists.filter(isPlaced);
export const groups = [...allGenres, ...allStyles, ...clusters].filter((g) => g.members.length);

export function artistWithId(id) {
  return artists[columns.id.indexOf(id)];
}

/** The box round some artists, without the `stray` share of them on each side. */
export function bounds(members, stray = 0) {
  const onMap = members.filter(isPlaced);
  const range = (values) => {
    const sorted = new Float32Array(values).sort();
    return [stray, 1 - stray].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  };
  const [[left, right], [top, bottom]] = [onMap.map((a) => a.x), onMap.map((a) => a.y)].map(range);
  return { left, top, right, bottom };
}

// The middle and the extent of a group, from an even sample of its members.
const SAMPLE_SIZE = 500;
for (const group of [...allGenres, ...clusters]) {
  const step = Math.ceil(group.members.length / SAMPLE_SIZE);
  const sample = group.members.filter((_, place) => place % step === 0);
  const [middle, core] = [bounds(sample, 0.5), bounds(sample, 0.1)];
  const span = Math.hypot(core.right - core.left, core.bottom - core.top);
  Object.assign(group, { x: middle.left, y: middle.top, span });
}

export const bySize = (some) =>
  some.filter((group) => group.members.length).sort((a, b) => b.members.length - a.members.length);

/** What `property` most often gives for these artists. */
export function commonest(members, property) {
  const [[value]] = [...Map.groupBy(members, property)].sort(([, a], [, b]) => b.length - a.length);
  return value;
}

export function markOf(artist, colouring) {
  return (colouring === "genre" ? artist.genre : artist.cluster)?.mark ?? PLAIN;
}

export const styles = bySize(allStyles);

/** The groups of each way to colour the map. */
export const colourings = {
  cluster: bySize(clusters.filter((cluster) => !cluster.parent)),
  genre: bySize(allGenres),
};
assignMarks(colourings.cluster);
for (const cluster of clusters) cluster.mark = cluster.top.mark;
// A genre takes the colour of the cluster where most of it lies, so the two maps look alike.
assignMarks(colourings.genre, ({ members }) =>
  commonest(members, (artist) => markOf(artist, "cluster").colour),
);

export function loadDetails(some) {
  const load = async (artist) => {
    const { phrases, ...part } = await loadPart(
      `details-${Math.floor(artist.rank / report.artistsInAPart)}`,
    );
    const row = artist.rank % report.artistsInAPart;
    const own = Object.fromEntries(Object.entries(part).map(([key, values]) => [key, values[row]]));
    const spelled = (numbers) => numbers.map((number) => phrases[number]);
    const neighbours = own.neighbours.map((list) =>
      list.map(([other, score, ...why]) => ({ artist: artists[other], score, why: spelled(why) })),
    );
    artist.details = { ...own, tags: spelled(own.tags), kinds: spelled(own.kinds), neighbours };
  };
  return Promise.all(some.filter((artist) => !artist.details).map(load));
}

/** None until the artist's details are loaded. */
export function neighboursOf(artist, measure) {
  return artist.details?.neighbours[report.measures.indexOf(measure)] ?? [];
}
