// The report's data as linked objects. Artists come most prominent first.

import { byId, clamp } from "./dom.js";
import { dress, PLAIN } from "./palette.js";

export const report = JSON.parse(byId("data").textContent);
const columns = report.artists;
const namesakes = new Set(report.namesakes);

// The map is stretched a little towards the shape of the window, to leave more room for names.
const aspect = clamp((0.85 * innerWidth) / innerHeight, 0.68, 1.45) || 1;
const stretched = (place, factor) => (place === null ? null : place * Math.min(factor, 1));

const newGroup = (kind, key, name) => ({
  kind,
  key: `${kind}:${key}`,
  name,
  members: [],
  look: PLAIN,
});
const allGenres = report.genres.map((name) => newGroup("genre", name, name));

/** Every cluster at every level; a parent comes before its children. */
export const clusters = [];
for (const { id, label, parent } of report.clusters) {
  const cluster = { ...newGroup("cluster", id, label), parent: clusters[parent], children: [] };
  cluster.top = cluster.parent?.top ?? cluster;
  cluster.parent?.children.push(cluster);
  clusters.push(cluster);
}

export function lineage(cluster) {
  return cluster ? [...lineage(cluster.parent), cluster] : [];
}

export const artists = columns.name.map((name, rank) => {
  const artist = {
    rank,
    name,
    id: columns.id[rank],
    mbid: columns.mbid[rank],
    x: stretched(columns.x[rank], aspect),
    y: stretched(columns.y[rank], 1 / aspect),
    genre: allGenres[columns.genre[rank]],
    subgenre: columns.subgenre[rank],
    confidence: columns.confidence[rank],
    possiblyMixed: namesakes.has(rank),
    cluster: clusters[columns.cluster[rank]],
    tags: columns.tags[rank].map((tag) => report.tags[tag]),
  };
  for (const group of [artist.genre, ...lineage(artist.cluster)]) group?.members.push(artist);
  return artist;
});

/** How many artists have each tag. */
export const tagUse = new Map();
for (const tag of artists.flatMap(({ tags }) => tags)) tagUse.set(tag, (tagUse.get(tag) ?? 0) + 1);

export const isPlaced = (artist) => artist.x !== null;
export const placed = artists.filter(isPlaced);
export const artistById = new Map(artists.map((artist) => [artist.id, artist]));
export const groupByKey = new Map([...allGenres, ...clusters].map((group) => [group.key, group]));

function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

/** The box round some artists, without the `stray` share of them on each side. */
export function bounds(members, stray = 0) {
  const [xs, ys] = ["x", "y"].map((axis) => members.filter(isPlaced).map((artist) => artist[axis]));
  const [left, top] = [xs, ys].map((values) => quantile(values, stray));
  const [right, bottom] = [xs, ys].map((values) => quantile(values, 1 - stray));
  return { left, top, right, bottom };
}

for (const group of groupByKey.values()) {
  const middle = bounds(group.members, 0.5);
  const core = bounds(group.members, 0.1);
  const span = Math.hypot(core.right - core.left, core.bottom - core.top);
  Object.assign(group, { x: middle.left, y: middle.top, span });
}

export const bySize = (groups) =>
  groups
    .filter((group) => group.members.length)
    .sort((a, b) => b.members.length - a.members.length);

/** The groups of each way to colour the map. */
export const colourings = {
  cluster: bySize(clusters.filter((cluster) => !cluster.parent)),
  genre: bySize(allGenres),
};
dress(colourings.cluster);
for (const cluster of clusters) cluster.look = cluster.top.look;
// A genre takes the colour of the cluster where most of it lies, so the two maps look alike.
dress(colourings.genre, ({ members }) => {
  const homes = Map.groupBy(members, (artist) => lookOf(artist, "cluster"));
  return [...homes].sort(([, a], [, b]) => b.length - a.length)[0][0].colour;
});

export function lookOf(artist, colouring) {
  return (colouring === "genre" ? artist.genre : artist.cluster)?.look ?? PLAIN;
}

export function neighboursOf(artist, measure) {
  return (measure?.others[artist.rank] ?? []).map((other, place) => ({
    artist: artists[other],
    score: measure.scores[artist.rank][place],
  }));
}
