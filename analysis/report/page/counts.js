import { report } from "./data.js";
import { decimal, el, fill, grid, sheet, switcher, whole } from "./dom.js";

const UNKNOWN = "–";

function scoreCells(scores) {
  const best = Math.max(0, ...scores);
  return scores.map((score) => {
    if (score === null) return UNKNOWN;
    const heat = { "--heat": best > 0 ? Math.max(score / best, 0) : 0 };
    const isBest = best > 0 && score === best;
    return el("td.heat", heat, isBest ? el("strong.best", {}, decimal(score)) : decimal(score));
  });
}

const FACES = {
  scores: scoreCells,
  counts: (counts) => counts.map((count) => (count === null ? UNKNOWN : whole(count))),
  queries: (queries) => queries.map((query) => el("td.query", {}, query ?? UNKNOWN)),
};

function countTable(table) {
  const holder = el("div");
  const show = (face) => {
    const rows = table.terms.map((term, row) => [term, ...FACES[face](table[face][row])]);
    fill(holder, grid(`${table.title}: ${face}`, ["", ...table.others], rows, "numbers"));
  };
  show("scores");
  const faces = {
    scores: "Scores",
    counts: "Counts",
    ...(table.queries && { queries: "Queries" }),
  };
  const settings = Object.entries(table.settings).map(([name, value]) =>
    el("li", {}, el("span.quiet", {}, `${name} `), value),
  );
  return el(
    "section",
    {},
    el("h3", {}, table.title),
    el(
      "div.toolbar",
      {},
      switcher("Show", faces, "scores", show),
      el("ul.chips", { "aria-label": "Settings" }, settings),
    ),
    holder,
    table.note && el("p.quiet", {}, table.note),
  );
}

export function countsView() {
  const lede = `How often two terms are found together. Each row's best score is ringed; ${UNKNOWN} is unknown, which is not zero.`;
  return el("div.scrolls", {}, sheet("Hit counts", lede, report.counts.map(countTable)));
}
