import { evidenceName } from "./bars.js";
import { el, fill, outsideLink, percent, sheet, whole, withCode } from "./dom.js";
import { report } from "./parts.js";

function creditLine({ credit, homepage }) {
  return homepage ? outsideLink(homepage, credit) : credit;
}

/** A source's terms, as runs of text of which those that name a licence have its address. */
function linkedTerms(runs) {
  return runs.map(([text, address]) => (address ? outsideLink(address, text) : text));
}

function publishingTerms() {
  const credited = report.sources.filter(({ credit, updated }) => credit && updated);
  const item = (source) =>
    el("li", {}, creditLine(source), source.licence && [" (", linkedTerms(source.terms), ")"]);
  return el(
    "div.terms",
    {},
    el("p", {}, el("strong", {}, withCode(report.publishing))),
    credited.length > 0 && el("ul", { "aria-label": "Credits" }, credited.map(item)),
  );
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

const sourceFact = (term, detail) =>
  detail && [el("dt", {}, term), el("dd", {}, el("span", {}, detail))];

function dumpCard({ title, made, terms }) {
  return el(
    "article.card",
    {},
    el("h3", {}, title, el("span.quiet", {}, "dump")),
    el(
      "dl.facts",
      {},
      sourceFact("Made", made ?? "Not stated"),
      sourceFact("Terms", linkedTerms(terms)),
    ),
  );
}

function sourceCard(source) {
  const standIn = "A stand-in or a mirror";
  const queries = Object.entries(source.queries).map((entry) => queryProgress(...entry));
  return el(
    "article.card",
    {},
    el("h3", {}, source.title, el("span.quiet", {}, source.imported ? "imported" : "harvested")),
    el(
      "dl.facts",
      {},
      sourceFact("Gave", source.gave.map(evidenceName).join(", ")),
      sourceFact("When", source.updated),
      sourceFact("From", !source.official && standIn),
      sourceFact("Terms", source.licence ? linkedTerms(source.terms) : "Not stated"),
      sourceFact("Credit", source.credit && creditLine(source)),
    ),
    queries.length > 0 && el("ul.queries", { "aria-label": "Queries" }, queries),
  );
}

export function sourcesView(holder) {
  const tiles = Object.entries(report.coverage).map(([name, count]) =>
    el(
      "div",
      {},
      el("dt", {}, `${whole(count)} with ${evidenceName(name)}`),
      el("dd", {}, percent(count / report.total)),
    ),
  );
  const content = sheet(
    "Sources",
    "What is known about the artists, where it came from, and on what terms.",
    publishingTerms(),
    report.notes.map((note) => el("p.notice", {}, withCode(note))),
    report.total > 0 && el("dl.tiles", {}, tiles),
    el("div.cards.wide", {}, report.sources.map(sourceCard), report.dumps.map(dumpCard)),
  );
  fill(holder, el("div.scrolls", {}, content));
}
