import { markOf, placed } from "./data.js";

// A dot's radius as a multiple of the usual one. The most prominent artists have the last.
export const DOT_SIZES = [0.94, 1.02, 1.12, 1.25, 1.4, 1.55];
const BEYOND_THE_EDGE = 10; // pixels within which a dot still shows

export function sizeClassOf({ rank }) {
  const prominence = 1 / Math.sqrt(1 + (rank * 60) / placed.length);
  return Math.floor(prominence * (DOT_SIZES.length - 0.01));
}

/** Artists that are drawn alike, in typed arrays: a frame may go through 200,000 of them. */
export class DotLayer {
  #found;
  usualRadius = 1;

  constructor(artists, colouring) {
    const numbers = new Map();
    this.artists = artists;
    [this.xs, this.ys] = [new Float32Array(artists.length), new Float32Array(artists.length)];
    /** Each dot's place in a table of `marks` × DOT_SIZES. */
    this.sprites = new Uint16Array(artists.length);
    this.#found = new Int32Array(artists.length);
    artists.forEach((artist, place) => {
      const mark = markOf(artist, colouring);
      if (!numbers.has(mark)) numbers.set(mark, numbers.size);
      this.xs[place] = artist.x;
      this.ys[place] = artist.y;
      this.sprites[place] = numbers.get(mark) * DOT_SIZES.length + sizeClassOf(artist);
    });
    this.marks = [...numbers.keys()];
    this.inSight = this.#found.subarray(0, 0);
  }

  /** Set `inSight` to the places of the dots that the camera sees. */
  cull({ scale, left, top, width, height }) {
    const [{ xs, ys }, found] = [this, this.#found];
    const [x0, x1] = [-BEYOND_THE_EDGE, width + BEYOND_THE_EDGE].map((x) => (x - left) / scale);
    const [y0, y1] = [-BEYOND_THE_EDGE, height + BEYOND_THE_EDGE].map((y) => (y - top) / scale);
    let count = 0;
    for (let place = 0; place < xs.length; place++) {
      if (xs[place] > x0 && xs[place] < x1 && ys[place] > y0 && ys[place] < y1) {
        found[count++] = place;
      }
    }
    this.inSight = found.subarray(0, count);
  }

  /** The `most` most prominent of the artists in sight. */
  seen(most = Infinity) {
    return Array.from(this.inSight.subarray(0, most), (place) => this.artists[place]);
  }

  /** Those in sight that lie within `reach` of a point, in the map's units. */
  near(x, y, reach) {
    const isNear = (place) => (this.xs[place] - x) ** 2 + (this.ys[place] - y) ** 2 < reach ** 2;
    return Array.from(this.inSight.filter(isNear), (place) => this.artists[place]);
  }
}
