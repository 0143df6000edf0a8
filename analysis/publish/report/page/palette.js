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
 * Give each group a mark of its own, with a shape for every eight in order. The first eight get
 * their preferred colour, if it is free; the rest, the one whose other uses lie farthest away.
 */
export function assignMarks(groups, preferredColour = () => null) {
  SHAPES.forEach((corners, round) => {
    const batch = groups.slice(round * COLOURS, (round + 1) * COLOURS);
    const free = new Set(COLOUR_NAMES);
    for (const group of batch) {
      const colour = round === 0 && preferredColour(group);
      if (free.delete(colour)) group.mark = { colour, corners };
    }
    for (const group of batch.filter(({ mark }) => mark === PLAIN)) {
      const apart = (other) => Math.hypot(other.x - group.x, other.y - group.y) || 0;
      const room = [...free].map((colour) =>
        Math.min(...groups.filter(({ mark }) => mark.colour === colour).map(apart)),
      );
      group.mark = { colour: [...free][room.indexOf(Math.max(...room))], corners };
      free.delete(group.mark.colour);
    }
  });
}

export const tinted = (mark) => ({ "--tint": `var(${mark.colour})` });

export function swatch(mark) {
  const shape = mark.corners
    ? svg("polygon", { points: mark.corners.join(" ") })
    : svg("circle", { r: 1 });
  const box = { class: "swatch", viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": true };
  return svg("svg", { ...box, ...tinted(mark) }, shape);
}

export function traceMark(context, mark, x, y, radius) {
  context.beginPath();
  if (mark.corners) {
    for (const [across, down] of mark.corners)
      context.lineTo(x + across * radius, y + down * radius);
    context.closePath();
  } else {
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
}

/** A function from a CSS variable to its colour in the present theme, for drawing on a canvas. */
export function colourReader() {
  const probe = document.body.appendChild(document.createElement("i"));
  const colours = new Map();
  return (variable) => {
    const key = `${document.documentElement.dataset.theme} ${variable}`;
    if (!colours.has(key)) {
      probe.style.color = `var(${variable})`;
      colours.set(key, getComputedStyle(probe).color);
    }
    return colours.get(key);
  };
}
