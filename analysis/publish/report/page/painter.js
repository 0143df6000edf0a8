import { bySize, clusters, colourings, isPlaced, lookOf, neighboursOf, placed } from "./data.js";
import { clamp } from "./dom.js";
import { boxAround, Labels, wrapped } from "./labels.js";
import { territories } from "./land.js";
import { inkwell, PLAIN, traceMark } from "./palette.js";
import { state } from "./state.js";

const PIXELS_PER_NAME = 6000; // of the canvas, for each artist's name
const PIXELS_PER_CLUSTER = 18_000; // with this much for each, all the smallest are named at once
const NAMES_TRIED = 900;
const DIMMED = 0.16;
const OUTLINED_FROM = 3; // smaller dots have no room for an outline
const CROWD = 400; // artists
const SPARSE_FROM = 3; // the smallest dot's radius, from which names keep clear of dots
const OPENS_AT = 330; // pixels across, from which a cluster's parts are named instead of it

/** Draws the map: land, dots, the links of the selected artist, then names. */
export class Painter {
  #ink = inkwell();
  #lands = {};
  #sans = getComputedStyle(document.body).getPropertyValue("--sans");
  #serif = getComputedStyle(document.body).getPropertyValue("--serif");

  constructor(canvas, camera) {
    this.pen = canvas.getContext("2d", { alpha: false });
    this.camera = camera;
    this.labels = new Labels(this.pen);
  }

  /** A dot grows with the room that there is for each, and with the artist's prominence. */
  radius(artist) {
    const room = this.camera.scale / Math.sqrt(placed.length + 30);
    const prominence = 1 / Math.sqrt(1 + (artist.rank * 60) / placed.length);
    return clamp(0.4 * room ** 0.6, 0.9, 5.5) * (0.85 + 0.7 * prominence);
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
    this.#paintDots(lit, selected ? 0.62 : this.#isSparse() ? 0.92 : 0.66);
    if (selected) this.#paintKin(selected, near);
    this.#paintNames(kin, lit);
  }

  #isSparse() {
    return placed.length < CROWD || this.radius(placed.at(-1)) >= SPARSE_FROM;
  }

  #paintNames(kin, lit) {
    const { camera } = this;
    const sparse = this.#isSparse();
    for (const artist of sparse ? lit : kin) {
      this.labels.avoid(camera.across(artist), camera.down(artist), 0.85 * this.radius(artist));
    }
    for (const artist of kin) {
      this.#nameArtist(artist, { weight: 600, colour: "--ink", mayHide: 1, air: 2 });
    }
    this.#nameClusters(colourings.cluster);
    // First the best-known artist of each cluster, which spreads the names; in a crowd, no more.
    const leads = (artist) => artist.cluster?.members[0] === artist;
    const { true: leaders = [], false: others = [] } = Object.groupBy(lit, leads);
    const style = { weight: 450, colour: kin.length ? "--faint" : "--soft", air: sparse ? 2 : 9 };
    let room = (camera.width * camera.height) / PIXELS_PER_NAME;
    for (const artist of [...leaders, ...others.slice(0, sparse ? NAMES_TRIED : 0)]) {
      if (room <= 0) break;
      if (kin.includes(artist)) continue;
      room -= this.#nameArtist(artist, { ...style, mayHide: leads(artist) ? 1 : 0.035 });
    }
  }

  #paintLand() {
    const { pen, camera } = this;
    const { colouring, group: chosen } = state;
    const groups = colourings[colouring].filter(({ look }) => look !== PLAIN);
    this.#lands[colouring] ??= territories(groups, placed.length);
    pen.save();
    pen.transform(camera.scale, 0, 0, camera.scale, camera.left, camera.top);
    pen.globalAlpha = 0.14;
    groups.forEach((group, place) => {
      const faded = chosen?.kind === colouring && (chosen.top ?? chosen) !== group;
      pen.fillStyle = this.#ink(faded ? PLAIN.colour : group.look.colour);
      pen.fill(this.#lands[colouring][place], "evenodd");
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
    this.labels.claim(boxAround(x, y, ring, ring));
  }

  #style(font, size, colour, rest) {
    return { font, size, colour: this.#ink(colour), halo: this.#ink("--paper"), ...rest };
  }

  #nameArtist(artist, { weight, colour, ...placing }) {
    const selected = artist === state.artist;
    const size = selected ? 14.5 : 11.5;
    const font = `${weight} ${size}px ${this.#sans}`;
    const [x, y] = [this.camera.across(artist), this.camera.down(artist)];
    const gap = this.radius(artist) + (selected ? 14 : 4);
    const style = this.#style(font, size, colour, placing);
    return this.labels.write(artist, [artist.name], style, (width, height) => [
      [x + gap + width / 2, y],
      [x - gap - width / 2, y],
      [x, y - gap - height / 2 + 2, 0.01],
      [x, y + gap + height / 2 - 2, 0.01],
    ]);
  }

  /** Name the clusters that are small on the screen, and the parts of those that are large. */
  #nameClusters(siblings) {
    const { camera } = this;
    const roomForAll = clusters.length * PIXELS_PER_CLUSTER < camera.width * camera.height;
    const opens = ({ span, children }) =>
      children.length > 1 && (roomForAll || (camera.zoom > 1.6 && span * camera.scale > OPENS_AT));
    for (const cluster of siblings) {
      if (!opens(cluster) && camera.sees(cluster)) this.#nameCluster(cluster);
    }
    const parts = siblings.filter(opens).flatMap(({ children }) => children);
    if (parts.length) this.#nameClusters(bySize(parts));
  }

  #nameCluster(cluster) {
    const { camera } = this;
    const bulk = Math.sqrt((cluster.members.length / placed.length) * camera.zoom);
    const size = Math.round(clamp(13 + 22 * bulk, 14, 23) * clamp(camera.width / 640, 0.78, 1));
    const aside = state.artist || (state.group && state.group.top !== cluster.top);
    const font = `italic 700 ${size}px ${this.#serif}`;
    const style = this.#style(font, size, aside ? "--faint" : "--ink", { air: 5, mayHide: 1 });
    this.labels.write(cluster, wrapped(cluster.name, 16), style, (width, height) => {
      const x = clamp(camera.across(cluster), width / 2 + 6, camera.width - width / 2 - 6);
      const reach = Math.max(0.7 * cluster.span * camera.scale + height / 2, height);
      const shifts = [0, -0.2, 0.2, -0.4, 0.4, -0.6, 0.6, -0.8, 0.8, -1, 1];
      return shifts.map((shift) => [
        x,
        camera.down(cluster) + shift * reach,
        Math.abs(shift) / 100,
      ]);
    });
  }
}
