import { report } from "./data.js";
import { decimal, el, fill, grid, sheet, switcher, whole, withCode } from "./dom.js";

const UNKNOWN = "–";

/** Shaded by how near each score is to the row's best. A row of equal scores has no best. */
function scoreCells(scores, best, isDistance) {
  const known = scores.filter((score) => score !== null);
  const worst = isDistance ? Math.max(...known) : Math.min(0, ...known);
  return scores.map((score) => {
    if (score === null) return UNKNOWN;
    const heat = best === worst ? 0 : (score - worst) / (best - worst);
    if (score === 0 && heat !== 1) return el("td.nought", {}, 0);
    const text = decimal(score);
    return el("td.heat", { "--heat": heat }, heat === 1 ? el("strong.best", {}, text) : text);
  });
}

function termGrid(table, name, cellsOf) {
  const rows = table.terms.map((term, row) => [term, ...cellsOf(row)]);
  return [
    grid(`${table.title}: ${name}`, ["", ...table.others], rows, "numbers"),
    table.note && el("p.quiet", {}, withCode(table.note)),
  ];
}

const FACES = {
  scores: (table) =>
    termGrid(table, "scores", (row) =>
      scoreCells(table.scores[row], table.best[row], table.distance),
    ),
  counts: (table) =>
    termGrid(table, "counts", (row) =>
      table.counts[row].map((count) => (count === null ? UNKNOWN : whole(count))),
    ),
  queries: ({ title, queries: { headings, rows, total } }) => [
    grid(`${title}: queries`, headings, rows, "queries-sent"),
    rows.length < total && el("p.quiet", {}, `The first ${whole(rows.length)} of ${whole(total)}.`),
  ],
  settings: ({ title, settings }) =>
    grid(`${title}: settings`, ["setting", "value"], Object.entries(settings)),
};

function countTable(table) {
  const holder = el("div");
  const show = (face) => fill(holder, FACES[face](table));
  const faces = Object.keys(FACES).filter((face) => table[face]);
  const choices = Object.fromEntries(
    faces.map((face) => [face, face[0].toUpperCase() + face.slice(1)]),
  );
  show("scores");
  const toolbar = el("div.toolbar", {}, switcher("Show", choices, "scores", show));
  return el("section", {}, el("h3", {}, table.title), toolbar, holder);
}

export function countsView() {
  const lede = "How often two terms occur together. Each row's best is ringed; a dash is unknown.";
  return el("div.scrolls", {}, sheet("Hit counts", lede, report.counts.map(countTable)));
}
