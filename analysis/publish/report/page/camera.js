import { clamp } from "./dom.js";

const FLIGHT_MS = 450;
const DEEPEST_ZOOM = 120;
const CLICK_SLACK = 6;
const KEY_STEP = 70;
export const ZOOM_STEP = 1.7;

/** A point of the map is at `x * scale + left` on the canvas. */
export class Camera {
  width = 0;
  height = 0;
  scale = 1;
  left = 0;
  top = 0;
  #flight = 0;

  constructor(world, onMove) {
    this.world = world;
    this.onMove = onMove;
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
    const change = clamp(this.zoom * factor, 0.7, DEEPEST_ZOOM) / this.zoom;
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

  jump(view) {
    cancelAnimationFrame(this.#flight);
    Object.assign(this, view);
    this.onMove();
  }

  fly(view) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jump(view);
    const from = { scale: this.scale, left: this.left, top: this.top };
    const start = performance.now();
    const step = () => {
      const time = Math.min((performance.now() - start) / FLIGHT_MS, 1);
      const eased = time * time * (3 - 2 * time);
      const between = (key) => [key, from[key] + (view[key] - from[key]) * eased];
      this.jump(Object.fromEntries(Object.keys(from).map(between)));
      if (time < 1) this.#flight = requestAnimationFrame(step);
    };
    step();
  }
}

/** Drag, pinch, wheel and keys move the camera; `point` and `pick` get places on the canvas. */
export function steer(frame, camera, { point, pick }) {
  const fingers = new Map();
  let travelled = 0;
  const placeOf = (event) => {
    const { left, top } = frame.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const zoomedAt = (event, factor) => camera.zoomed(factor, ...Object.values(placeOf(event)));
  // The frame listens, because the canvas may have slid away from under the pointer.
  const on = (type, listener) => {
    const unlessOnButton = (event) => event.target.closest("button") || listener(event);
    frame.addEventListener(type, unlessOnButton, { passive: false });
  };

  on("pointerdown", (event) => {
    frame.setPointerCapture(event.pointerId);
    travelled = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, placeOf(event));
  });
  on("pointermove", (event) => {
    const [was, now] = [fingers.get(event.pointerId), placeOf(event)];
    if (!was) return point(now);
    const [, other] = [...fingers].find(([id]) => id !== event.pointerId) ?? [];
    fingers.set(event.pointerId, now);
    travelled += Math.hypot(now.x - was.x, now.y - was.y);
    camera.jump(camera.panned((now.x - was.x) / fingers.size, (now.y - was.y) / fingers.size));
    if (other) {
      const gap = (finger) => Math.hypot(finger.x - other.x, finger.y - other.y) || 1;
      camera.jump(camera.zoomed(gap(now) / gap(was), (now.x + other.x) / 2, (now.y + other.y) / 2));
    }
  });
  for (const type of ["pointerup", "pointercancel"]) {
    on(type, (event) => fingers.delete(event.pointerId));
  }
  on("pointerleave", () => point(null));
  on("click", (event) => travelled < CLICK_SLACK && pick(placeOf(event)));
  on("dblclick", (event) => camera.fly(zoomedAt(event, ZOOM_STEP)));
  on("wheel", (event) => {
    event.preventDefault();
    // A pinch on a trackpad arrives as small turns of the wheel with Ctrl held.
    const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    camera.jump(zoomedAt(event, Math.exp(-event.deltaY * speed)));
  });

  const keys = {
    ArrowLeft: () => camera.jump(camera.panned(KEY_STEP, 0)),
    ArrowRight: () => camera.jump(camera.panned(-KEY_STEP, 0)),
    ArrowUp: () => camera.jump(camera.panned(0, KEY_STEP)),
    ArrowDown: () => camera.jump(camera.panned(0, -KEY_STEP)),
    "+": () => camera.fly(camera.zoomed(ZOOM_STEP)),
    "=": () => camera.fly(camera.zoomed(ZOOM_STEP)),
    "-": () => camera.fly(camera.zoomed(1 / ZOOM_STEP)),
    0: () => camera.fly(camera.framing(camera.world)),
    Enter: () => pick({ x: camera.width / 2, y: camera.height / 2 }, Infinity),
  };
  on("keydown", (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
