// The coloured regions under the dots: where each group's artists are the densest.

import { isPlaced } from "./data.js";
import { clamp } from "./dom.js";

const SIDE = 300; // cells of the grid…
const MARGIN = 40; // …of which this many lie beyond the map on each side
const CELLS_PER_UNIT = SIDE - 2 * MARGIN;
const SMALLEST_HOLE = 0.003; // of the map's area
const BORDER = 1.18; // a group must be this much denser than the next, which leaves a gap

/** How far a region reaches beyond the dots, in map units. */
export function regionMargin(population) {
  return clamp(0.62 / Math.sqrt(population), 0.024, MARGIN / CELLS_PER_UNIT / 2);
}

/** A Path2D in map units for each group. `population` is the number of dots on the map. */
export function regionOutlines(groups, population) {
  const bandwidth = (regionMargin(population) * CELLS_PER_UNIT) / 2;
  const leastDensity = 0.4 * Math.max(1, population / 700);
  const fields = groups.map((group) => density(group.members.filter(isPlaced), bandwidth));
  const [first, second] = [new Float32Array(SIDE * SIDE), new Float32Array(SIDE * SIDE)];
  for (const field of fields) {
    for (let cell = 0; cell < field.length; cell++) {
      second[cell] = Math.max(second[cell], Math.min(first[cell], field[cell]));
      first[cell] = Math.max(first[cell], field[cell]);
    }
  }
  return fields.map((field) => {
    for (let cell = 0; cell < field.length; cell++) {
      const densestOther = field[cell] === first[cell] ? second[cell] : first[cell];
      field[cell] -= Math.max(leastDensity, BORDER * densestOther);
    }
    return zeroContour(field);
  });
}

/** A Gaussian kernel density estimate, from the number of artists in each cell. */
function density(members, bandwidth) {
  const [counts, field] = [new Float32Array(SIDE * SIDE), new Float32Array(SIDE * SIDE)];
  const cellOf = (coordinate) => Math.round(coordinate * CELLS_PER_UNIT) + MARGIN;
  for (const { x, y } of members) counts[cellOf(y) * SIDE + cellOf(x)]++;
  const reach = Math.ceil(3 * bandwidth);
  const kernel = Float32Array.from({ length: 2 * reach + 1 }, (_, place) =>
    Math.exp(-(((place - reach) / bandwidth) ** 2) / 2),
  );
  for (let cell = 0; cell < counts.length; cell++) {
    if (!counts[cell]) continue;
    for (let row = 0; row < kernel.length; row++) {
      const [first, weight] = [cell + (row - reach) * SIDE - reach, counts[cell] * kernel[row]];
      for (let column = 0; column < kernel.length; column++) {
        field[first + column] += weight * kernel[column];
      }
    }
  }
  return field;
}

/** Holes run the other way round than outer contours do. */
function isSmallHole(ring) {
  const area = ring.reduce(
    (sum, a, n) => sum + (ring.at(n - 1).x * a.y - a.x * ring.at(n - 1).y) / 2,
    0,
  );
  return area < 0 && -area < SMALLEST_HOLE;
}

/** Marching squares round the cells above zero. A crossing is keyed by the edge that it lies on. */
function zeroContour(values) {
  const steps = new Map();
  for (let cell = 0; cell < values.length - SIDE - 1; cell++) {
    const sum =
      (values[cell] > 0) +
      (values[cell + 1] > 0) +
      (values[cell + SIDE] > 0) +
      (values[cell + SIDE + 1] > 0);
    if (sum % 4 === 0) continue;
    const corners = [cell, cell + 1, cell + SIDE + 1, cell + SIDE];
    const edges = corners
      .map((from, side) => [from, corners[(side + 1) % 4]])
      .filter(([from, to]) => values[from] > 0 !== values[to] > 0);
    edges.forEach(([from, to], place) => {
      if (values[from] <= 0) return;
      const [nextFrom, nextTo] = edges[(place + 1) % edges.length];
      const share = values[from] / (values[from] - values[to]);
      const along = (coordinate) =>
        (coordinate(from) + (coordinate(to) - coordinate(from)) * share - MARGIN) / CELLS_PER_UNIT;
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
    if (isSmallHole(ring)) continue;
    const halfway = (a, b) => [(a.x + b.x) / 2, (a.y + b.y) / 2];
    path.moveTo(...halfway(ring.at(-1), ring[0]));
    ring.forEach((at, n) => {
      path.quadraticCurveTo(at.x, at.y, ...halfway(at, ring[(n + 1) % ring.length]));
    });
  }
  return path;
}
