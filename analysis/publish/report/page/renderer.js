import { colourings, isPlaced, markOf, neighboursOf, placed } from "./data.js";
import { clamp, pixelRatio } from "./dom.js";
import { boxAround, Labels } from "./labels.js";
import { DOT_SIZES, DotLayer, sizeClassOf } from "./layer.js";
import { MapNames } from "./names.js";
import { narrowed } from "./narrowing.js";
import { colourReader, PLAIN, traceMark } from "./palette.js";
import { DotRaster } from "./raster.js";
import { regionOutlines } from "./regions.js";
import { state } from "./state.js";

const DIMMED = 0.16;
const OUTLINED_FROM = 3; // smaller dots have no room for an outline
const RASTER_FROM = 2000; // dots in sight
const FEW_ARTISTS = 400;
const RADIUS_OF_FEW = 2;
const SPARSE_FROM = 2.8; // the usual radius, from which names keep clear of dots
const AIM_SLACK = 1.5; // pixels beyond a dot's edge that still count as the dot

const leastBy = (things, measure) =>
  things.reduce((best, thing) => (best && measure(best) <= measure(thing) ? best : thing), null);

/** Draws the map: regions, dots, the links of the selected artist, then names. */
export class Renderer {
  #colourOf = colourReader();
  #regions = {};
  #members = null; // of the group that is lit
  #lit;
  #dimmed;
  #linked = [];

  constructor(canvas, camera) {
    this.context = canvas.getContext("2d", { alpha: false });
    this.camera = camera;
    this.labels = new Labels(this.context);
    this.raster = new DotRaster(this.context, this.#colourOf);
    this.names = new MapNames(this.labels, camera, this.#colourOf, this.radius);
  }

  radius = (artist) => {
    const isLit = this.#members?.has(artist) ?? true;
    return (isLit ? this.#lit : this.#dimmed).usualRadius * DOT_SIZES[sizeClassOf(artist)];
  };

  /** Work out who is shown and who is lit, after the filters, group or colours have changed. */
  chooseArtists() {
    const { group, colouring } = state;
    const [shown, members] = [narrowed(placed), new Set(group?.members)];
    const lit = group ? shown.filter((artist) => members.has(artist)) : shown;
    const dimmed = group ? shown.filter((artist) => !members.has(artist)) : [];
    [this.#lit, this.#dimmed] = [lit, dimmed].map((some) => new DotLayer(some, colouring));
    this.#members = group && members;
    this.names.chooseFrom(lit);
  }

  /** `covered` are the boxes of the controls that lie over the canvas. */
  draw(covered) {
    const { context, camera } = this;
    const [lit, dimmed] = [this.#lit.artists.length, this.#dimmed.artists.length];
    // A dot grows with the room that there is for each, and the few that are lit must stand out.
    const room = camera.scale / Math.sqrt(Math.max(lit + dimmed, placed.length / 8) + 30);
    const usualRadius = clamp(0.4 * room ** 0.6, 0.6, 5.5);
    this.#dimmed.usualRadius = usualRadius;
    this.#lit.usualRadius = Math.max(usualRadius, lit < FEW_ARTISTS ? RADIUS_OF_FEW : 0);
    const sparse = lit < FEW_ARTISTS || usualRadius >= SPARSE_FROM;
    const selected = state.artist && isPlaced(state.artist) ? state.artist : null;
    const links = selected
      ? neighboursOf(selected, state.measure).filter(({ artist }) => isPlaced(artist))
      : [];
    this.#linked = selected ? [selected, ...links.map(({ artist }) => artist)] : [];
    this.#lit.cull(camera);
    this.#dimmed.cull(camera);

    context.setTransform(pixelRatio(), 0, 0, pixelRatio(), 0, 0);
    this.labels.clear(camera.width, camera.height);
    for (const box of covered) this.labels.claim(box);
    this.#drawRegionsAndDots([
      [this.#dimmed, DIMMED],
      [this.#lit, selected ? 0.62 : sparse || dimmed ? 0.92 : 0.66],
    ]);
    if (selected) this.#drawLinks(selected, links);
    this.names.write(this.#linked, this.#lit, sparse);
  }

  /** What a place on the canvas means: the dot there, else the name there, else a dot nearby. */
  thingAt(place, reach) {
    const { scale, left, top } = this.camera;
    const [x, y] = [(place.x - left) / scale, (place.y - top) / scale];
    const distance = (artist) => Math.hypot(artist.x - x, artist.y - y) * scale;
    const depth = (artist) => distance(artist) / (this.radius(artist) + AIM_SLACK);
    const near = [this.#lit, this.#dimmed].flatMap((layer) => layer.near(x, y, reach / scale));
    near.push(...this.#linked.filter((artist) => distance(artist) < reach));
    const hit = leastBy(near, depth);
    if (hit && depth(hit) < 1) return hit;
    return (Number.isFinite(reach) && this.labels.at(place)) || leastBy(near, distance);
  }

  /** `layers` pairs each layer with its opacity. */
  #drawRegionsAndDots(layers) {
    const { context, camera, raster } = this;
    if (layers.reduce((sum, [layer]) => sum + layer.inSight.length, 0) < RASTER_FROM) {
      context.fillStyle = this.#colourOf("--paper");
      context.fillRect(0, 0, camera.width, camera.height);
      this.#drawRegions();
      for (const [layer, opacity] of layers) this.#drawDots(layer.seen(), opacity);
    } else {
      raster.clear();
      for (const [layer, opacity] of layers) raster.add(layer, camera, opacity);
      raster.show();
      this.#drawRegions(); // pixels replace what is under them, so here the tint comes last
    }
  }

  #drawRegions() {
    const { context, camera } = this;
    const { colouring, group: chosen } = state;
    const marked = colourings[colouring].filter(({ mark }) => mark !== PLAIN);
    this.#regions[colouring] ??= regionOutlines(marked, placed.length);
    context.save();
    context.transform(camera.scale, 0, 0, camera.scale, camera.left, camera.top);
    context.globalAlpha = 0.14;
    marked.forEach((group, place) => {
      const faded = chosen && (chosen.top ?? chosen) !== group;
      context.fillStyle = this.#colourOf(faded ? PLAIN.colour : group.mark.colour);
      context.fill(this.#regions[colouring][place], "evenodd");
    });
    context.restore();
  }

  #drawDots(some, opacity, growth = 0) {
    const { context, camera } = this;
    const strokeStyle = this.#colourOf("--paper");
    Object.assign(context, { globalAlpha: opacity, strokeStyle, lineWidth: 1 });
    const byMark = Map.groupBy(some.toReversed(), (artist) => markOf(artist, state.colouring));
    for (const [mark, group] of byMark) {
      context.fillStyle = this.#colourOf(mark.colour);
      for (const artist of group) {
        const radius = this.radius(artist) + growth;
        traceMark(context, mark, camera.across(artist), camera.down(artist), radius);
        context.fill();
        if (radius >= OUTLINED_FROM) context.stroke();
      }
    }
    context.globalAlpha = 1;
  }

  #drawLinks(selected, links) {
    const { context, camera } = this;
    const [x, y] = [camera.across(selected), camera.down(selected)];
    context.strokeStyle = this.#colourOf("--ink");
    for (const { artist, score } of links) {
      const [toX, toY] = [camera.across(artist), camera.down(artist)];
      const strength = score / links[0].score;
      const bend = [(x + toX) / 2 + (toY - y) / 7, (y + toY) / 2 - (toX - x) / 7];
      context.lineWidth = 0.5 + 1.2 * strength;
      context.globalAlpha = 0.15 + 0.35 * strength;
      context.beginPath();
      context.moveTo(x, y);
      context.quadraticCurveTo(...bend, toX, toY);
      context.stroke();
    }
    const neighbours = links.map(({ artist }) => artist);
    this.#drawDots(neighbours, 1, 1.5);
    this.#drawDots([selected], 1, 2.5);
    const ring = this.radius(selected) + 6;
    Object.assign(context, { strokeStyle: this.#colourOf("--ink"), lineWidth: 1.5 });
    traceMark(context, PLAIN, x, y, ring);
    context.stroke();
    this.labels.claim(boxAround(x, y, ring, ring));
  }
}
