import { STRETCH } from "./data.js";
import { clamp } from "./dom.js";

const FLIGHT_MS = 450;
const [LEAST_ZOOM, MOST_ZOOM] = [0.7, 120];
const EDGE = 60; // pixels, within which a point is not comfortably in view

/** A point of the map is at `x * scale + left` on the canvas. */
export class Camera {
  width = 0;
  height = 0;
  scale = 1;
  left = 0;
  top = 0;
  #flight = 0;
  #destination = null;

  /** `onAim` hears of each view that is set out for, and `onMove` of every step there. */
  constructor(world, { onAim, onMove }) {
    Object.assign(this, { world, onAim, onMove });
  }

  /** 1 when the whole map fits. */
  get zoom() {
    return this.scale / this.framing(this.world).scale;
  }

  across = (point) => point.x * this.scale + this.left;
  down = (point) => point.y * this.scale + this.top;

  sees(point, margin = 0) {
    const [x, y] = [this.across(point), this.down(point)];
    return x >= margin && x <= this.width - margin && y >= margin && y <= this.height - margin;
  }

  /** The view that fits a box, or centres it where that would take more than `largestScale`. */
  framing(box, largestScale = Infinity) {
    const margin = Math.min(this.width, this.height) * (box === this.world ? 0.03 : 0.16);
    const fit = (room, size) => (room - 2 * margin) / Math.max(size, 0.001);
    const scale = Math.min(
      fit(this.width, box.right - box.left),
      fit(this.height, box.bottom - box.top),
      largestScale,
    );
    const left = (this.width - (box.left + box.right) * scale) / 2;
    const top = (this.height - (box.top + box.bottom) * scale) / 2;
    return { scale, left, top };
  }

  /** The view after zooming about a point of the canvas. */
  zoomed(factor, x = this.width / 2, y = this.height / 2) {
    const change = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM) / this.zoom;
    const [left, top] = [x - (x - this.left) * change, y - (y - this.top) * change];
    return { scale: this.scale * change, left, top };
  }

  /** The view after a drag. Some of the map always stays in sight. */
  panned(x, y) {
    const { scale, world, width, height } = this;
    const left = clamp(this.left + x, -world.right * scale + 40, width - world.left * scale - 40);
    const top = clamp(this.top + y, -world.bottom * scale + 40, height - world.top * scale - 40);
    return { scale, left, top };
  }

  /** The view after the shortest pan that brings a point clear of the edges. */
  including(point) {
    const shift = (at, room) => {
      const edge = Math.min(EDGE, room / 4);
      return clamp(at, edge, room - edge) - at;
    };
    const left = this.left + shift(this.across(point), this.width);
    return { scale: this.scale, left, top: this.top + shift(this.down(point), this.height) };
  }

  isAt({ scale, left, top }) {
    return Math.hypot(scale - this.scale, left - this.left, top - this.top) < 1;
  }

  /** A view as text that suits any window: the centre's x and y, and the zoom. */
  positionOf({ scale, left, top }) {
    const x = (this.width / 2 - left) / scale / STRETCH.x;
    const y = (this.height / 2 - top) / scale / STRETCH.y;
    const zoom = scale / this.framing(this.world).scale;
    return [x, y, zoom].map((value) => Number(value.toFixed(5))).join("_");
  }

  /** The inverse of `positionOf`; null for any other text. */
  viewAt(position) {
    const [x, y, zoom] = position.split("_").map(Number);
    if (!Number.isFinite(x + y + zoom)) return null;
    const scale = clamp(zoom, LEAST_ZOOM / 2, 2 * MOST_ZOOM) * this.framing(this.world).scale;
    const left = this.width / 2 - clamp(x, -1, 2) * STRETCH.x * scale;
    return { scale, left, top: this.height / 2 - clamp(y, -1, 2) * STRETCH.y * scale };
  }

  jump(view) {
    this.onAim(view);
    this.set(view);
  }

  fly(view) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jump(view);
    this.onAim(view);
    const from = { scale: this.scale, left: this.left, top: this.top };
    const start = performance.now();
    const step = () => {
      const time = Math.min((performance.now() - start) / FLIGHT_MS, 1);
      const eased = time * time * (3 - 2 * time);
      const between = (key) => [key, from[key] + (view[key] - from[key]) * eased];
      this.set(Object.fromEntries(Object.keys(from).map(between)));
      if (time === 1) return;
      this.#destination = view;
      this.#flight = requestAnimationFrame(step);
    };
    step();
  }

  endFlight() {
    if (this.#destination) this.set(this.#destination);
  }

  /** Take a view without telling `onAim`. */
  set(view) {
    cancelAnimationFrame(this.#flight);
    this.#destination = null;
    Object.assign(this, view);
    this.onMove();
  }
}
