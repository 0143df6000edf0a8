const CELL = 3;
const LONGEST_NAME = 32;

/** Writes names on the map, each only where nothing has been written yet. */
export class Labels {
  #widths = new Map();
  written = [];

  constructor(context) {
    this.context = context;
  }

  clear(width, height) {
    this.width = width;
    this.height = height;
    this.columns = Math.ceil(width / CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
    this.dotted = new Uint8Array(this.taken.length);
    this.written = [];
  }

  /** Keep a box free of names. */
  claim(box) {
    for (const row of this.#rows(this.taken, box)) row.fill(1);
  }

  /** Names would rather not cover a dot. */
  avoid(x, y, radius) {
    for (const row of this.#rows(this.dotted, boxAround(x, y, radius, radius))) row.fill(1);
  }

  /**
   * Write `lines` at whichever of `places(width, height)` is free and hides the fewest dots.
   * A place is a centre and, if it is second best, a cost. The style gives `font`, `size`,
   * `colour`, `halo`, the `padding` to keep round the text, and the share of it that `mayHide` dots.
   */
  write(owner, lines, style, places) {
    const shown = lines.map(shortened);
    const width = Math.max(...shown.map((line) => this.#measure(line, style.font)));
    const height = style.size * 1.15 * lines.length;
    let best = { cost: Infinity };
    for (const [x, y, penalty = 0] of places(width, height)) {
      const box = boxAround(x, y, width / 2 + style.padding, height / 2 + style.padding / 2);
      if (!this.#isFree(box)) continue;
      const hidden = this.#dottedShare(boxAround(x, y, width / 2 - 2, height / 2 - 3));
      if (hidden <= style.mayHide && hidden + penalty < best.cost) {
        best = { cost: hidden + penalty, box, x, y };
      }
    }
    if (!best.box) return false;
    this.claim(best.box);
    this.#paint(shown, style, best.x, best.y);
    this.written.push({ owner, x: best.x, y: best.y, width, height });
    return true;
  }

  /** Whose name is written at a place. */
  at(place) {
    const covers = ({ x, y, width, height }) =>
      Math.abs(place.x - x) <= width / 2 && Math.abs(place.y - y) <= height / 2;
    return this.written.find(covers)?.owner;
  }

  #rows(cells, { left, top, right, bottom }) {
    const from = Math.max(Math.floor(left / CELL), 0);
    const to = Math.min(Math.ceil(right / CELL), this.columns);
    const rows = [];
    for (let row = Math.max(Math.floor(top / CELL), 0); row < bottom / CELL && from < to; row++) {
      rows.push(cells.subarray(row * this.columns + from, row * this.columns + to));
    }
    return rows;
  }

  #isFree(box) {
    if (box.left < 0 || box.top < 0 || box.right > this.width || box.bottom > this.height)
      return false;
    return !this.#rows(this.taken, box).some((row) => row.includes(1));
  }

  #dottedShare(box) {
    let [dotted, all] = [0, 0];
    for (const row of this.#rows(this.dotted, box)) {
      for (const cell of row) dotted += cell;
      all += row.length;
    }
    return dotted / (all || 1);
  }

  #measure(text, font) {
    const key = font + text;
    if (!this.#widths.has(key)) {
      this.context.font = font;
      this.#widths.set(key, this.context.measureText(text).width);
    }
    return this.#widths.get(key);
  }

  #paint(lines, { font, size, colour, halo }, x, y) {
    const settings = { textAlign: "center", textBaseline: "middle", lineJoin: "round" };
    const colours = { font, fillStyle: colour, strokeStyle: halo, lineWidth: 2 + size / 8 };
    const context = Object.assign(this.context, settings, colours);
    lines.forEach((line, row) => {
      const baseline = y + (row - (lines.length - 1) / 2) * size * 1.15;
      context.globalAlpha = 0.85;
      context.strokeText(line, x, baseline);
      context.globalAlpha = 1;
      context.fillText(line, x, baseline);
    });
  }
}

export function boxAround(x, y, across, down) {
  return { left: x - across, top: y - down, right: x + across, bottom: y + down };
}

function shortened(name) {
  return name.length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

/** A long name as two lines of about the same length. */
export function wrapped(name, longest) {
  if (name.length <= longest) return [name];
  const offCentre = (gap) => Math.abs(gap.index - name.length / 2) - (gap[0].length > 1 ? 6 : 0);
  const [gap] = [...name.matchAll(/ \/ | /g)].sort((a, b) => offCentre(a) - offCentre(b));
  const end = gap && gap.index + gap[0].length;
  return gap ? [name.slice(0, end - 1), name.slice(end)] : [name];
}
