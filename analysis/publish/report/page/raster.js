// Tens of thousands of small dots, blended straight into pixels: a canvas's own paths would take
// a good part of a second for each frame.

import { pixelRatio } from "./dom.js";
import { DOT_SIZES } from "./layer.js";
import { traceMark } from "./palette.js";

const RADIUS_STEPS = 4; // masks for each pixel of radius

/** A CSS `rgb()` colour as the 32 bits of a pixel, in little-endian order. */
function packed(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  return 0xff000000 | (blue << 16) | (green << 8) | red;
}

export class DotRaster {
  #stencil = new OffscreenCanvas(64, 64).getContext("2d", { willReadFrequently: true });
  #masks = new Map(); // by shape, then radius
  #image = null;

  /** `colourOf` turns a CSS variable into a colour. */
  constructor(context, colourOf) {
    Object.assign(this, { context, colourOf });
  }

  clear() {
    const { width, height } = this.context.canvas;
    if (this.#image?.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      this.pixels = new Int32Array(this.#image.data.buffer);
      this.#masks.clear();
    }
    this.pixels.fill(packed(this.colourOf("--paper")));
  }

  /** Blend in a layer's dots, the first on top. One that crosses the canvas's edge is left out. */
  add(layer, { scale, left, top }, opacity) {
    const { pixels } = this;
    const { width, height } = this.#image;
    const { inSight, xs, ys, sprites, usualRadius } = layer;
    const ratio = pixelRatio();
    const colours = layer.marks.flatMap(({ colour }) =>
      DOT_SIZES.map(() => packed(this.colourOf(colour))),
    );
    const masks = layer.marks.flatMap((mark) =>
      DOT_SIZES.map((size) => this.#mask(mark.corners, size * usualRadius * ratio)),
    );
    const alpha = Math.round(256 * opacity);
    for (let dot = inSight.length - 1; dot >= 0; dot--) {
      const place = inSight[dot];
      const colour = colours[sprites[place]];
      const { reach, offsets, coverage } = masks[sprites[place]];
      const x = ((xs[place] * scale + left) * ratio) | 0;
      const y = ((ys[place] * scale + top) * ratio) | 0;
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      for (let n = 0, centre = y * width + x; n < offsets.length; n++) {
        const at = centre + offsets[n];
        pixels[at] = blended(pixels[at], colour, (coverage[n] * alpha) >> 8);
      }
    }
  }

  show() {
    this.context.putImageData(this.#image, 0, 0);
  }

  #mask(corners, radius) {
    if (!this.#masks.has(corners)) this.#masks.set(corners, []);
    const [masks, step] = [this.#masks.get(corners), Math.round(radius * RADIUS_STEPS)];
    masks[step] ??= this.#newMask({ corners }, step / RADIUS_STEPS);
    return masks[step];
  }

  /** The pixels that a mark covers, as offsets from its centre, and how much of each. */
  #newMask(mark, radius) {
    const reach = Math.ceil(1.35 * radius);
    const side = 2 * reach + 1;
    this.#stencil.clearRect(0, 0, side, side);
    traceMark(this.#stencil, mark, side / 2, side / 2, radius);
    this.#stencil.fill();
    const alphas = this.#stencil.getImageData(0, 0, side, side).data.filter((_, n) => n % 4 === 3);
    const covered = [...alphas.keys()].filter((cell) => alphas[cell] > 16);
    const offset = (cell) =>
      (Math.floor(cell / side) - reach) * this.#image.width + (cell % side) - reach;
    return {
      reach,
      offsets: Int32Array.from(covered, offset),
      coverage: Uint8Array.from(covered, (cell) => alphas[cell]),
    };
  }
}

/** `alpha` runs from 0 to 256. Red and blue share one multiplication. */
function blended(under, over, alpha) {
  const redBlue = Math.imul(over & 0xff00ff, alpha) + Math.imul(under & 0xff00ff, 256 - alpha);
  const green = (over & 0xff00) * alpha + (under & 0xff00) * (256 - alpha);
  return 0xff000000 | ((redBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
}
