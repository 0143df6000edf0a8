import { decimal, el, fill, grid, reveal, sheet, switcher, whole, withCode } from "./dom.js";
import { loadPart, report } from "./parts.js";
import { state, watch } from "./state.js";

const UNKNOWN = "–";

const ringed = (score) => el("strong.best", {}, decimal(score));

/** Shaded by how near each score is to the row's best. */
function scoreCells({ scores, best, distance }, row) {
  const known = scores[row].filter((score) => score !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const top = best[row]?.score ?? (distance ? low : high);
  const bottom = distance ? high : Math.min(0, low);
  return scores[row].map((score) => {
    if (score === null) return el("td", {}, UNKNOWN);
    if (score === best[row]?.score) return el("td.heat", { "--heat": 1 }, ringed(score));
    if (score === 0) return el("td.nought", {}, 0);
    return el("td.heat", { "--heat": (score - bottom) / (top - bottom) || 0 }, decimal(score));
  });
}

/** For a table cut short: each row's best among all the columns. */
function bestCell({ best, unfinished }, row) {
  if (!best[row]) return el("td.nought", {}, unfinished[row] ? "not finished" : UNKNOWN);
  return el("td.overall", {}, best[row].other, ringed(best[row].score));
}

/** The column -1 is the row's best. */
function describeCell({ terms, others, scores, counts, cellQueries, best, unit }, row, column) {
  const cell = {
    other: others[column],
    score: scores[row][column],
    count: counts?.[row][column],
    query: cellQueries[row][column],
  };
  const { other, score, count, query } = column < 0 ? best[row] : cell;
  const amount = count === null ? "count not known" : `${unit}: ${whole(count ?? 0)}`;
  return [
    query ? el("code", {}, query) : `${terms[row]} × ${other}`,
    ` · ${counts ? amount : "count withheld"}`,
    score !== null && ` · score: ${decimal(score)}`,
  ];
}

/** Terms × others. Pointing at a cell, or reaching it with the arrow keys, shows its query. */
function termGrid(table, name, cellsOf) {
  const extra = name === "scores" && table.isNarrower ? 1 : 0;
  const rows = table.terms.map((term, row) => [
    term,
    ...(extra ? [bestCell(table, row)] : []),
    ...cellsOf(row),
  ]);
  const headings = ["", ...(extra ? ["Best of all"] : []), ...table.others];
  const scroller = grid(`${table.title}: ${name}`, headings, rows, "numbers");
  const detail = el(
    "p.cell-detail",
    { role: "status" },
    "Point at a cell for its query and count.",
  );
  let current = null;
  const describe = (cell) => {
    const [row, column] = [cell?.parentElement.sectionRowIndex, cell?.cellIndex - 1 - extra];
    if (!(cell?.cellIndex > 0) || (column < 0 && !table.best[row])) return;
    current?.classList.remove("current");
    current = cell;
    cell.classList.add("current");
    fill(detail, describeCell(table, row, column));
  };
  scroller.addEventListener("pointerover", ({ target }) => describe(target.closest("td")));
  scroller.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
    if (!(event.key in step)) return;
    event.preventDefault();
    const [down, across] = current ? step[event.key] : [0, 0];
    const row =
      scroller.querySelector("tbody").rows[(current?.parentElement.sectionRowIndex ?? 0) + down];
    describe(row?.cells[(current?.cellIndex ?? extra + 1) + across]);
    current?.scrollIntoView({ block: "nearest", inline: "center" });
  });
  return [detail, scroller, table.note && el("p.quiet", {}, withCode(table.note))];
}

const COUNT_GRIDS = {
  scores: (table) => termGrid(table, "scores", (row) => scoreCells(table, row)),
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

function countSection(table) {
  const shown = el("div");
  const show = (name) => fill(shown, COUNT_GRIDS[name](table));
  const names = Object.keys(COUNT_GRIDS).filter((name) => table[name]);
  const choices = Object.fromEntries(
    names.map((name) => [name, name[0].toUpperCase() + name.slice(1)]),
  );
  show("scores");
  const toolbar = el(
    "div.toolbar",
    {},
    switcher("Show", choices, "scores", show),
    el("span.about", {}, `Scored by ${table.settings.score}.`),
  );
  return el("section", {}, el("h3", {}, table.title), toolbar, shown);
}

export async function countsView(holder) {
  const names = Array.from({ length: report.countTables }, (_, number) => `counts-${number}`);
  const tables = await Promise.all(names.map(loadPart));
  const lede =
    "How often two terms occur together. A dash is unknown. Each row's best is ringed, once all its counts are in.";
  fill(holder, el("div.scrolls", {}, sheet("Hit counts", lede, tables.map(countSection))));
  watch(["view", "found"], holder, () => {
    const headings = [...holder.querySelectorAll("tbody th")];
    reveal(headings.find(({ textContent }) => textContent === state.artist?.name));
  });
}
