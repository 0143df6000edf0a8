const CELL = 4;
const LONGEST_NAME = 32;

/** Writes names on the map, each only where nothing has been written yet. */
export class Labels {
  #widths = new Map();
  written = [];

  constructor(pen) {
    this.pen = pen;
  }

  clear(width, height) {
    this.width = width;
    this.height = height;
    this.columns = Math.ceil(width / CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
    this.written = [];
  }

  /** Keep a box free of names, if it is free now. */
  claim({ left, top, right, bottom }) {
    if (left < 0 || top < 0 || right > this.width || bottom > this.height) return false;
    const [from, to] = [Math.floor(left / CELL), Math.ceil(right / CELL)];
    const rows = [];
    for (let row = Math.floor(top / CELL); row < bottom / CELL; row++) {
      rows.push(this.taken.subarray(row * this.columns + from, row * this.columns + to));
      if (rows.at(-1).includes(1)) return false;
    }
    for (const row of rows) row.fill(1);
    return true;
  }

  /**
   * Write `lines` at the first of `places(width, height)` that is free; each place is a centre.
   * The style gives `font`, `size`, `colour`, `halo`, and the `air` to keep round the text.
   */
  write(owner, lines, style, places) {
    const shown = lines.map(shortened);
    const width = Math.max(...shown.map((line) => this.#measure(line, style.font)));
    const height = style.size * 1.15 * lines.length;
    for (const [x, y] of places(width, height)) {
      const [across, down] = [width / 2 + style.air, height / 2 + style.air / 2];
      const box = { left: x - across, top: y - down, right: x + across, bottom: y + down };
      if (this.claim(box)) {
        this.#paint(shown, style, x, y);
        this.written.push({ owner, x, y, width, height });
        return true;
      }
    }
    return false;
  }

  /** Whose name is written at a place. */
  at(place) {
    const covers = ({ x, y, width, height }) =>
      Math.abs(place.x - x) <= width / 2 && Math.abs(place.y - y) <= height / 2;
    return this.written.find(covers)?.owner;
  }

  #measure(text, font) {
    const key = font + text;
    if (!this.#widths.has(key)) {
      this.pen.font = font;
      this.#widths.set(key, this.pen.measureText(text).width);
    }
    return this.#widths.get(key);
  }

  #paint(lines, { font, size, colour, halo }, x, y) {
    const settings = { textAlign: "center", textBaseline: "middle", lineJoin: "round" };
    const inks = { font, fillStyle: colour, strokeStyle: halo, lineWidth: 2 + size / 8 };
    const pen = Object.assign(this.pen, settings, inks);
    lines.forEach((line, row) => {
      const baseline = y + (row - (lines.length - 1) / 2) * size * 1.15;
      pen.globalAlpha = 0.85;
      pen.strokeText(line, x, baseline);
      pen.globalAlpha = 1;
      pen.fillText(line, x, baseline);
    });
  }
}

function shortened(name) {
  return name.length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

/** A long name as two lines of about the same length. */
export function wrapped(name, longest) {
  if (name.length <= longest) return [name];
  const offCentre = (gap) => Math.abs(gap.index - name.length / 2) - (gap[0].length > 1 ? 6 : 0);
  const [gap] = [...name.matchAll(/ [·/] |, | /g)].sort((a, b) => offCentre(a) - offCentre(b));
  return gap ? [name.slice(0, gap.index), name.slice(gap.index + gap[0].length)] : [name];
}
