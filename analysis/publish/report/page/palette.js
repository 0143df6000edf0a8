import { svg } from "./dom.js";

// Eight colours, set in base.css, that colour-blind readers can tell apart. More groups than
// that repeat them in another shape, so that no two groups look alike.
const COLOURS = 8;
const SHAPES = [
  null, // a circle
  [
    [0, -1.25],
    [1.25, 0],
    [0, 1.25],
    [-1.25, 0],
  ],
  [
    [0, -1.35],
    [1.3, 0.95],
    [-1.3, 0.95],
  ],
  [
    [-0.88, -0.88],
    [0.88, -0.88],
    [0.88, 0.88],
    [-0.88, 0.88],
  ],
];
export const PLAIN = { colour: "--plain", corners: null };

const COLOUR_NAMES = Array.from({ length: COLOURS }, (_, place) => `--colour-${place + 1}`);

/**
 * Give each group a look of its own, with a shape for every eight in order. The first eight get
 * the colours they wish for, if free; the rest, one whose other wearers lie farthest away.
 */
export function dress(groups, wishOf = () => null) {
  SHAPES.forEach((corners, round) => {
    const batch = groups.slice(round * COLOURS, (round + 1) * COLOURS);
    const free = new Set(COLOUR_NAMES);
    for (const group of batch) {
      const colour = round === 0 && wishOf(group);
      if (free.delete(colour)) group.look = { colour, corners };
    }
    for (const group of batch.filter(({ look }) => look === PLAIN)) {
      const apart = (other) => Math.hypot(other.x - group.x, other.y - group.y) || 0;
      const room = [...free].map((colour) =>
        Math.min(...groups.filter(({ look }) => look.colour === colour).map(apart)),
      );
      group.look = { colour: [...free][room.indexOf(Math.max(...room))], corners };
      free.delete(group.look.colour);
    }
  });
}

export const tinted = (look) => ({ "--tint": `var(${look.colour})` });

export function swatch(look) {
  const mark = look.corners
    ? svg("polygon", { points: look.corners.join(" ") })
    : svg("circle", { r: 1 });
  const box = { class: "swatch", viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": true };
  return svg("svg", { ...box, ...tinted(look) }, mark);
}

export function traceMark(pen, look, x, y, radius) {
  pen.beginPath();
  if (look.corners) {
    for (const [across, down] of look.corners) pen.lineTo(x + across * radius, y + down * radius);
    pen.closePath();
  } else {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
}

/** A function from a CSS variable to its colour in the present theme, for drawing on a canvas. */
export function inkwell() {
  const probe = document.body.appendChild(document.createElement("i"));
  const inks = new Map();
  return (variable) => {
    const key = `${document.documentElement.dataset.theme} ${variable}`;
    if (!inks.has(key)) {
      probe.style.color = `var(${variable})`;
      inks.set(key, getComputedStyle(probe).color);
    }
    return inks.get(key);
  };
}
