import { report } from "./data.js";
import { el, percent, sheet, whole, withCode } from "./dom.js";

const EVIDENCE_NAMES = {
  similar: "similar artists",
  tracks: "audio",
  hit_counts: "hit counts",
  hits: "hit counts",
};
const evidenceName = (kind) => EVIDENCE_NAMES[kind] ?? kind;

function creditLine({ credit, homepage }) {
  return homepage ? el("a", { href: homepage, rel: "noreferrer" }, credit) : credit;
}

function queryProgress(kind, states) {
  const present = Object.entries(states).filter(([, count]) => count > 0);
  const parts = present.map(([name, count]) =>
    el("span", { "data-state": name, "--share": count }),
  );
  return el(
    "li",
    {},
    el("span.name", {}, kind),
    el("span.quiet", {}, present.map(([name, count]) => `${whole(count)} ${name}`).join(" · ")),
    el("span.stack", {}, parts),
  );
}

function sourceCard(source) {
  const fact = (term, detail) => detail && [el("dt", {}, term), el("dd", {}, detail)];
  const standIn = "A stand-in or a mirror";
  const queries = Object.entries(source.queries).map((entry) => queryProgress(...entry));
  return el(
    "article.card",
    {},
    el("h3", {}, source.title, el("span.quiet", {}, source.imported ? "imported" : "harvested")),
    el(
      "dl.facts",
      {},
      fact("Gave", source.gave.map(evidenceName).join(", ")),
      fact("When", source.updated),
      fact("From", !source.official && standIn),
      fact("Terms", source.licence || "Not stated"),
      fact("Credit", source.credit && creditLine(source)),
    ),
    queries.length > 0 && el("ul.queries", { "aria-label": "Queries" }, queries),
  );
}

export function sourcesView() {
  const tiles = Object.entries(report.coverage).map(([name, count]) =>
    el(
      "div",
      {},
      el("dt", {}, `${whole(count)} with ${evidenceName(name)}`),
      el("dd", {}, percent(count / report.total)),
    ),
  );
  return el(
    "div.scrolls",
    {},
    sheet(
      "Sources",
      `What is known about the artists, where it came from, and on what terms.`,
      report.notes.map((note) => el("p.notice", {}, withCode(note))),
      report.total > 0 && el("dl.tiles", {}, tiles),
      el("div.wall.wide", {}, report.sources.map(sourceCard)),
    ),
  );
}
