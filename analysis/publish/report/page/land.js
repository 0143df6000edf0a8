// The land under the dots: each group owns the ground where its artists are the densest.

import { isPlaced } from "./data.js";
import { clamp } from "./dom.js";

const SIDE = 300; // cells of the grid…
const SHORE = 40; // …of which this many lie beyond the map on each side
const CELLS_PER_UNIT = SIDE - 2 * SHORE;
const SMALLEST_LAKE = 0.003; // of the map's area
const BORDER = 1.18; // a group must be this much denser than a rival, which leaves a gap

/** How far the land reaches beyond the dots, in map units. */
export function shoreWidth(population) {
  return clamp(0.62 / Math.sqrt(population), 0.024, SHORE / CELLS_PER_UNIT / 2);
}

/** A Path2D in map units for each group. `population` is the number of dots on the map. */
export function territories(groups, population) {
  const spread = (shoreWidth(population) * CELLS_PER_UNIT) / 2;
  const seaLevel = 0.4 * Math.max(1, population / 700);
  const fields = groups.map((group) => density(group.members.filter(isPlaced), spread));
  const [first, second] = [new Float32Array(SIDE * SIDE), new Float32Array(SIDE * SIDE)];
  for (const field of fields) {
    for (let cell = 0; cell < field.length; cell++) {
      second[cell] = Math.max(second[cell], Math.min(first[cell], field[cell]));
      first[cell] = Math.max(first[cell], field[cell]);
    }
  }
  return fields.map((field) => {
    const rival = (cell) => (field[cell] === first[cell] ? second[cell] : first[cell]);
    return coastline(field.map((own, cell) => own - Math.max(seaLevel, BORDER * rival(cell))));
  });
}

/** A sum of Gaussian hills, one for each artist. */
function density(members, spread) {
  const field = new Float32Array(SIDE * SIDE);
  const reach = Math.ceil(3 * spread);
  const offsets = Array.from({ length: 2 * reach + 1 }, (_, place) => place - reach);
  for (const artist of members) {
    const [x, y] = [artist.x * CELLS_PER_UNIT + SHORE, artist.y * CELLS_PER_UNIT + SHORE];
    const [across, down] = [x, y].map((centre) =>
      offsets.map((offset) =>
        Math.exp(-(((Math.round(centre) + offset - centre) / spread) ** 2) / 2),
      ),
    );
    for (let row = 0; row < offsets.length; row++) {
      const first = (Math.round(y) + row - reach) * SIDE + Math.round(x) - reach;
      for (let column = 0; column < offsets.length; column++) {
        field[first + column] += down[row] * across[column];
      }
    }
  }
  return field;
}

/** A small hole in the land. Holes run the other way round than coasts do. */
function isPond(ring) {
  const area = ring.reduce(
    (sum, a, n) => sum + (ring.at(n - 1).x * a.y - a.x * ring.at(n - 1).y) / 2,
    0,
  );
  return area < 0 && -area < SMALLEST_LAKE;
}

/** Marching squares round the cells above zero. A crossing is keyed by the edge that it lies on. */
function coastline(height) {
  const steps = new Map();
  for (let cell = 0; cell < height.length - SIDE - 1; cell++) {
    const sum =
      (height[cell] > 0) +
      (height[cell + 1] > 0) +
      (height[cell + SIDE] > 0) +
      (height[cell + SIDE + 1] > 0);
    if (sum % 4 === 0) continue;
    const corners = [cell, cell + 1, cell + SIDE + 1, cell + SIDE];
    const edges = corners
      .map((from, side) => [from, corners[(side + 1) % 4]])
      .filter(([from, to]) => height[from] > 0 !== height[to] > 0);
    edges.forEach(([from, to], place) => {
      if (height[from] <= 0) return;
      const [nextFrom, nextTo] = edges[(place + 1) % edges.length];
      const share = height[from] / (height[from] - height[to]);
      const along = (coordinate) =>
        (coordinate(from) + (coordinate(to) - coordinate(from)) * share - SHORE) / CELLS_PER_UNIT;
      const [x, y] = [along((at) => at % SIDE), along((at) => Math.floor(at / SIDE))];
      steps.set(`${from} ${to}`, { x, y, next: `${nextTo} ${nextFrom}` });
    });
  }
  const path = new Path2D();
  for (const [start] of steps) {
    const ring = [];
    for (let key = start; steps.has(key); key = ring.at(-1).next) {
      ring.push(steps.get(key));
      steps.delete(key);
    }
    if (isPond(ring)) continue;
    const halfway = (a, b) => [(a.x + b.x) / 2, (a.y + b.y) / 2];
    path.moveTo(...halfway(ring.at(-1), ring[0]));
    ring.forEach((at, n) => {
      path.quadraticCurveTo(at.x, at.y, ...halfway(at, ring[(n + 1) % ring.length]));
    });
  }
  return path;
}
