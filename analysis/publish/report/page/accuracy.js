import { report } from "./data.js";
import { el, grid, percent, sheet, svg, whole } from "./dom.js";

const PLOT = { width: 460, height: 230, left: 44, right: 20, top: 22, bottom: 40 };

function confusionMatrix({ labels, answers, confusion }) {
  const rows = labels.map((label, row) => {
    const total = confusion[row].reduce((sum, count) => sum + count, 0);
    const cells = confusion[row].map((count, column) => {
      const title = `${label}, answered as ${answers[column]}: ${whole(count)} of ${whole(total)}`;
      const style = answers[column] === label ? "td.heat" : "td.heat.wrong";
      return el(
        style,
        { "--heat": Math.sqrt(count / (total || 1)), title },
        count > 0 && whole(count),
      );
    });
    return [label, ...cells];
  });
  return grid("Confusion matrix", ["", ...answers], rows, "matrix");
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
    "numbers",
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

function evaluation(result) {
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
  return el(
    "section",
    {},
    el("h3", {}, result.title),
    el("p.quiet", {}, result.about),
    el("dl.tiles", {}, tiles),
    el(
      "div.figures",
      {},
      figure(
        "Confusion matrix",
        confusionMatrix(result),
        "A row for each label, a column for each answer.",
      ),
      figure("Rates by genre", rateTable(result)),
      result.curve && figure("Accuracy against k", curve(result.curve)),
    ),
  );
}

export function accuracyView() {
  const lede = "How the answers compare with known labels. A missing answer is a wrong answer.";
  return el("div.scrolls", {}, sheet("Accuracy", lede, report.evaluations.map(evaluation)));
}
