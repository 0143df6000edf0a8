import { bySize, clusters, colourings, placed } from "./data.js";
import { clamp } from "./dom.js";
import { wrapped } from "./labels.js";
import { state } from "./state.js";

const PIXELS_PER_NAME = 6000; // of the canvas, for each artist's name
const PIXELS_PER_CLUSTER = 18_000; // with this much for each, all the smallest are named at once
const NAMES_TRIED = { sparse: 600, dense: 120 };
const OPENS_AT = 330; // pixels across, from which a cluster's parts are named too

/** Chooses which artists and clusters to name on the map, in what order and type. */
export class MapNames {
  #sans = getComputedStyle(document.body).getPropertyValue("--sans");
  #serif = getComputedStyle(document.body).getPropertyValue("--serif");

  constructor(labels, camera, colourOf, radiusOf) {
    Object.assign(this, { labels, camera, colourOf, radiusOf });
  }

  /** The most prominent lit artist of each cluster is named first, which spreads the names. */
  chooseFrom(lit) {
    const firsts = new Map();
    for (const artist of lit) if (!firsts.has(artist.cluster)) firsts.set(artist.cluster, artist);
    this.firsts = new Set(firsts.values());
  }

  /** `linked` are the selected artist and its neighbours. On a `sparse` map names spare the dots. */
  write(linked, litLayer, sparse) {
    const { camera, firsts } = this;
    for (const artist of sparse ? litLayer.seen() : linked) {
      this.labels.avoid(camera.across(artist), camera.down(artist), 0.85 * this.radiusOf(artist));
    }
    for (const artist of linked) {
      this.#nameArtist(artist, { weight: 600, colour: "--ink", mayHide: 1, padding: 2 });
    }
    this.#nameClusters(colourings.cluster);
    const candidates = new Set([
      ...[...firsts].filter((artist) => camera.sees(artist)).slice(0, NAMES_TRIED.dense),
      ...litLayer.seen(NAMES_TRIED[sparse ? "sparse" : "dense"]),
    ]);
    const colour = linked.length ? "--faint" : "--soft";
    const style = { weight: 450, colour, padding: sparse ? 2 : 12 };
    let room = (camera.width * camera.height) / PIXELS_PER_NAME / (sparse ? 1 : 2);
    for (const artist of candidates) {
      if (room <= 0) break;
      if (linked.includes(artist)) continue;
      room -= this.#nameArtist(artist, { ...style, mayHide: firsts.has(artist) ? 1 : 0.035 });
    }
  }

  #style(font, size, colour, rest) {
    return { font, size, colour: this.colourOf(colour), halo: this.colourOf("--paper"), ...rest };
  }

  #nameArtist(artist, { weight, colour, ...placing }) {
    const selected = artist === state.artist;
    const size = selected ? 14.5 : 11.5;
    const font = `${weight} ${size}px ${this.#sans}`;
    const [x, y] = [this.camera.across(artist), this.camera.down(artist)];
    const gap = this.radiusOf(artist) + (selected ? 14 : 4);
    const style = this.#style(font, size, colour, placing);
    return this.labels.write(artist, [artist.name], style, (width, height) => [
      [x + gap + width / 2, y],
      [x - gap - width / 2, y],
      [x, y - gap - height / 2 + 2, 0.01],
      [x, y + gap + height / 2 - 2, 0.01],
    ]);
  }

  /** Name the regions, then the parts of those that are large on the screen. */
  #nameClusters(regions) {
    const { camera } = this;
    const roomForAll = clusters.length * PIXELS_PER_CLUSTER < camera.width * camera.height;
    const opens = ({ span, children }) =>
      (roomForAll && children.length > 1) || (camera.zoom > 1.6 && span * camera.scale > OPENS_AT);
    const parts = regions
      .filter(opens)
      .flatMap(({ name, children }) => children.filter((child) => child.name !== name));
    for (const cluster of [...regions, ...bySize(parts)]) {
      if (camera.sees(cluster)) this.#nameCluster(cluster);
    }
  }

  #nameCluster(cluster) {
    const { camera } = this;
    const bulk = Math.sqrt((cluster.members.length / placed.length) * camera.zoom);
    const usualSize = cluster.parent
      ? clamp(12 + 12 * bulk, 13, 17)
      : clamp(13 + 22 * bulk, 15, 24);
    const size = Math.round(
      usualSize * clamp(Math.min(camera.width, camera.height) / 560, 0.75, 1),
    );
    const faded = state.artist || (state.group && state.group.top !== cluster.top);
    const font = `italic ${cluster.parent ? 400 : 700} ${size}px ${this.#serif}`;
    const style = this.#style(font, size, faded ? "--faint" : "--ink", { padding: 5, mayHide: 1 });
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
