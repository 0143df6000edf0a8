import { artistLink } from "./bars.js";
import { artists } from "./data.js";
import { counted, el, fill, grid, percent, sheet, svg, whole, withCode } from "./dom.js";
import { Pager } from "./pager.js";
import { loadPart } from "./parts.js";
import { state, watch } from "./state.js";

const PLOT = { width: 460, height: 230, left: 44, right: 20, top: 22, bottom: 40 };
const CONFUSIONS_NAMED = 5;
const OUTCOMES_AT_ONCE = 120;

/** The cells of the confusion matrix, row by row. `members` are its artists, where it has such. */
function cellsOf({ labels, answers, confusion, outcomes }) {
  const members = Map.groupBy(outcomes, ({ row, column }) => row * answers.length + column);
  return labels.map((label, row) =>
    answers.map((answer, column) => ({
      label,
      answer,
      count: confusion[row][column],
      total: confusion[row].reduce((sum, count) => sum + count, 0),
      members: members.get(row * answers.length + column),
    })),
  );
}

const cellTitle = ({ label, answer, count, total }) =>
  `${label}, answered as ${answer}: ${whole(count)} of ${whole(total)}`;

function cellButton(cell, text, open) {
  return cell.members ? el("button", { type: "button", onclick: () => open(cell) }, text) : text;
}

function confusionMatrix({ labels, answers }, cells, open) {
  const tableCell = (cell) =>
    el(
      cell.answer === cell.label ? "td.heat" : "td.heat.wrong",
      { "--heat": Math.sqrt(cell.count / cell.total), title: cellTitle(cell) },
      cell.count > 0 && cellButton(cell, whole(cell.count), open),
    );
  const rows = labels.map((label, row) => [label, ...cells[row].map(tableCell)]);
  return grid("Confusion matrix", ["", ...answers], rows, "matrix");
}

function commonestConfusions({ noAnswer }, cells, open) {
  const worst = cells
    .flat()
    .filter(({ label, answer, count }) => count && answer !== label && answer !== noAnswer)
    .sort((a, b) => b.count - a.count)
    .slice(0, CONFUSIONS_NAMED);
  const item = (cell) => {
    const text = `${cell.label} taken for ${cell.answer}: ${whole(cell.count)}`;
    return el("li", {}, cellButton(cell, text, open));
  };
  const list = el("ul.chips", { "aria-label": "Most confused" }, worst.map(item));
  return worst.length > 0 && el("div.confusions", {}, el("h4", {}, "Most confused"), list);
}

/** The artists of one cell, each with its true labels. */
function cellArtists() {
  const render = ({ rank, name, truth }) =>
    el("li", {}, artists[rank] ? artistLink(artists[rank]) : name, el("span.quiet", {}, truth));
  const [heading, list] = [el("h4"), new Pager(el("ul.names"), { size: OUTCOMES_AT_ONCE, render })];
  const node = el("div.cell-artists", { hidden: "", tabindex: -1 }, heading, list.node);
  async function open(cell, wanted) {
    node.hidden = false;
    node.scrollTo(0, 0);
    fill(heading, `${cell.label}, answered as ${cell.answer}: ${counted(cell.count, "artist")}`);
    await list.show(cell.members, wanted);
    if (wanted) return;
    node.focus({ preventScroll: true });
    node.scrollIntoView({ block: "nearest" });
  }
  return { node, open };
}

function rateTable({ rates }) {
  const meter = (share) =>
    share === null
      ? "–"
      : el(
          "span.meter",
          { "--length": share },
          el("span.number", {}, percent(share)),
          el("span.bar"),
        );
  const rows = rates.map(({ genre, size, precision, recall, f1 }) => [
    genre,
    whole(size),
    ...[precision, recall, f1].map(meter),
  ]);
  return grid(
    "Rates by genre",
    ["Genre", "Labelled", "Precision", "Recall", "F1"],
    rows,
    "numbers rates",
  );
}

function curve({ points, axis }) {
  const shares = points.map(([, share]) => share);
  const low = Math.max(Math.floor(Math.min(...shares) * 10 - 0.2) / 10, 0);
  const high = Math.min(Math.ceil(Math.max(...shares) * 10 + 0.2) / 10, 1);
  const { width, height, left, right, top, bottom } = PLOT;
  const x = (place) => left + ((place + 0.5) / points.length) * (width - left - right);
  const y = (share) => top + ((high - share) / (high - low)) * (height - top - bottom);
  const text = (across, down, content, style) =>
    svg("text", { x: across, y: down, class: style }, content);
  const described = points.map(([k, share]) => `${k}: ${percent(share, 1)}`).join(", ");
  return svg(
    "svg",
    {
      class: "curve",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Accuracy by k. ${described}`,
    },
    [low, (low + high) / 2, high].map((share) => [
      svg("line", { x1: left, x2: width - right, y1: y(share), y2: y(share) }),
      text(left - 22, y(share) + 4, percent(share)),
    ]),
    svg("polyline", { points: shares.map((share, place) => [x(place), y(share)]).join(" ") }),
    points.map(([k, share], place) => [
      svg("circle", { cx: x(place), cy: y(share), r: 3.5 }),
      text(x(place), y(share) - 10, (100 * share).toFixed(1), "value"),
      text(x(place), height - bottom + 17, String(k)),
    ]),
    text((left + width - right) / 2, height - 4, axis),
  );
}

function evaluationSection(result, holder) {
  const figure = (title, content, note) =>
    el(
      "figure",
      {},
      el("figcaption", {}, el("h4", {}, title), note && el("p.quiet", {}, note)),
      content,
    );
  const tiles = Object.entries(result.figures).map(([name, share]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, share === null ? "–" : percent(share, 1))),
  );
  const [cells, { node: members, open }] = [cellsOf(result), cellArtists()];
  watch(["view", "found"], holder, () => {
    const outcome = state.artist && result.outcomes.find(({ rank }) => rank === state.artist.rank);
    if (outcome) open(cells[outcome.row][outcome.column], outcome);
  });
  const howToRead = `A row for each label, a column for each answer.${result.outcomes.length ? " A cell leads to its artists." : ""}`;
  return el(
    "section",
    {},
    el("h3", {}, result.title),
    el("p.quiet", {}, result.about),
    result.note && el("p.notice", {}, withCode(result.note)),
    el("dl.tiles", {}, tiles),
    commonestConfusions(result, cells, open),
    el(
      "div.figures",
      {},
      figure("Confusion matrix", confusionMatrix(result, cells, open), howToRead),
      members,
      figure("Rates by genre", rateTable(result)),
      result.curve && figure("Accuracy against k", curve(result.curve)),
    ),
  );
}

export async function accuracyView(holder) {
  const results = await loadPart("accuracy");
  const lede = "How the answers compare with known labels. A missing answer is a wrong answer.";
  const sections = results.map((result) => evaluationSection(result, holder));
  fill(holder, el("div.scrolls", {}, sheet("Accuracy", lede, sections)));
}
