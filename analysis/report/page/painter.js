import { colourings, isPlaced, lookOf, neighboursOf, placed } from "./data.js";
import { clamp } from "./dom.js";
import { Labels, wrapped } from "./labels.js";
import { territories } from "./land.js";
import { inkwell, traceMark } from "./palette.js";
import { state } from "./state.js";

const PIXELS_PER_NAME = 7500; // of the canvas, for each artist's name
const NAMES_TRIED = 900;
const DIMMED = 0.16;
const OUTLINED_FROM = 3; // smaller dots have no room for an outline
const OPENS_AT = 330; // pixels across, from which a cluster's parts are named instead of it

/** Draws the map: land, dots, the links of the selected artist, then names. */
export class Painter {
  #ink = inkwell();
  #lands = territories(colourings.cluster, placed.length);
  #typeface = getComputedStyle(document.body);

  constructor(canvas, camera) {
    this.pen = canvas.getContext("2d", { alpha: false });
    this.camera = camera;
    this.labels = new Labels(this.pen);
  }

  /** A dot grows with the room that there is for each, and with the artist's prominence. */
  radius(artist) {
    const room = this.camera.scale / Math.sqrt(placed.length + 30);
    return (
      clamp(0.42 * room ** 0.6, 0.9, 5.5) *
      (0.8 + 0.9 / Math.sqrt(1 + (artist.rank * 60) / placed.length))
    );
  }

  /** `covered` are the boxes of the controls that lie over the canvas. */
  paint(covered) {
    const { pen, camera } = this;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = this.#ink("--paper");
    pen.fillRect(0, 0, camera.width, camera.height);
    this.labels.clear(camera.width, camera.height);
    for (const box of covered) this.labels.claim(box);

    const inSight = placed.filter((artist) => camera.sees(artist, -10));
    const members = state.group && new Set(state.group.members);
    const lit = members ? inSight.filter((artist) => members.has(artist)) : inSight;
    const selected = state.artist && isPlaced(state.artist) ? state.artist : null;
    const near = selected
      ? neighboursOf(selected, state.measure).filter((n) => isPlaced(n.artist))
      : [];
    const kin = selected ? [selected, ...near.map(({ artist }) => artist)] : [];

    this.#paintLand();
    if (members)
      this.#paintDots(
        inSight.filter((artist) => !members.has(artist)),
        DIMMED,
      );
    this.#paintDots(lit, selected ? 0.5 : 0.92);
    if (selected) this.#paintKin(selected, near);
    for (const artist of kin) this.#nameArtist(artist, artist === selected ? 700 : 600, "--ink");
    this.#nameClusters(colourings.cluster);
    let room = (camera.width * camera.height) / PIXELS_PER_NAME;
    for (const artist of lit.slice(0, NAMES_TRIED)) {
      if (room <= 0) break;
      if (!kin.includes(artist))
        room -= this.#nameArtist(artist, 450, selected ? "--faint" : "--soft");
    }
  }

  #paintLand() {
    const { pen, camera } = this;
    pen.save();
    pen.transform(camera.scale, 0, 0, camera.scale, camera.left, camera.top);
    colourings.cluster.forEach((cluster, place) => {
      const faded = state.group?.kind === "cluster" && state.group.top !== cluster;
      const coloured = state.colouring === "cluster" && !faded;
      pen.fillStyle = this.#ink(coloured ? cluster.look.colour : "--plain");
      pen.globalAlpha = 0.14;
      pen.fill(this.#lands[place], "evenodd");
    });
    pen.restore();
  }

  #paintDots(shown, opacity, growth = 0) {
    const { pen, camera } = this;
    Object.assign(pen, { globalAlpha: opacity, strokeStyle: this.#ink("--paper"), lineWidth: 1 });
    const byLook = Map.groupBy(shown.toReversed(), (artist) => lookOf(artist, state.colouring));
    for (const [look, group] of byLook) {
      pen.fillStyle = this.#ink(look.colour);
      for (const artist of group) {
        const radius = this.radius(artist) + growth;
        traceMark(pen, look, camera.across(artist), camera.down(artist), radius);
        pen.fill();
        if (radius >= OUTLINED_FROM) pen.stroke();
      }
    }
    pen.globalAlpha = 1;
  }

  #paintKin(selected, near) {
    const { pen, camera } = this;
    const [x, y] = [camera.across(selected), camera.down(selected)];
    pen.strokeStyle = this.#ink("--ink");
    for (const { artist, score } of near) {
      const [toX, toY] = [camera.across(artist), camera.down(artist)];
      const strength = score / near[0].score;
      Object.assign(pen, { lineWidth: 0.5 + 1.2 * strength, globalAlpha: 0.15 + 0.35 * strength });
      pen.beginPath();
      pen.moveTo(x, y);
      pen.quadraticCurveTo((x + toX) / 2 + (toY - y) / 7, (y + toY) / 2 - (toX - x) / 7, toX, toY);
      pen.stroke();
    }
    this.#paintDots(
      near.map(({ artist }) => artist),
      1,
      1.5,
    );
    this.#paintDots([selected], 1, 2.5);
    const ring = this.radius(selected) + 6;
    Object.assign(pen, { strokeStyle: this.#ink("--ink"), lineWidth: 1.5 });
    traceMark(pen, {}, x, y, ring);
    pen.stroke();
    this.labels.claim({ left: x - ring, top: y - ring, right: x + ring, bottom: y + ring });
  }

  #nameArtist(artist, weight, colour) {
    const selected = artist === state.artist;
    const size = selected ? 14.5 : 11.5;
    const font = `${weight} ${size}px ${this.#typeface.getPropertyValue("--sans")}`;
    const style = { font, size, colour: this.#ink(colour), halo: this.#ink("--paper"), air: 2 };
    const [x, y] = [this.camera.across(artist), this.camera.down(artist)];
    const gap = this.radius(artist) + (selected ? 13 : 3.5);
    return this.labels.write(artist, [artist.name], style, (width, height) => [
      [x + gap + width / 2, y],
      [x - gap - width / 2, y],
      [x, y - gap - height / 2],
      [x, y + gap + height / 2],
    ]);
  }

  #nameClusters(siblings) {
    const { camera } = this;
    const opens = ({ span, children }) =>
      children.length > 1 && camera.zoom > 1.6 && span * camera.scale > OPENS_AT;
    for (const cluster of siblings.filter((cluster) => !opens(cluster))) {
      const share = Math.sqrt(cluster.members.length / placed.length);
      const size = Math.round(
        clamp(13 + 20 * share * Math.sqrt(camera.zoom), 14, 22) *
          clamp(camera.width / 640, 0.78, 1),
      );
      const font = `italic 700 ${size}px ${this.#typeface.getPropertyValue("--serif")}`;
      const colour = this.#ink(
        state.artist || (state.group && state.group.top !== cluster.top) ? "--soft" : "--ink",
      );
      const style = { font, size, colour, halo: this.#ink("--paper"), air: 5 };
      const y = camera.down(cluster);
      if (!camera.sees(cluster)) continue;
      this.labels.write(cluster, wrapped(cluster.name, 14), style, (width, height) => {
        const x = clamp(camera.across(cluster), width / 2 + 6, camera.width - width / 2 - 6);
        return [0, -0.6, 0.6, -1.1, 1.1].map((shift) => [x, y + shift * height]);
      });
    }
    const parts = siblings.filter(opens).flatMap(({ children }) => children);
    if (parts.length) this.#nameClusters(parts);
  }
}
