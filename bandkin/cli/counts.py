"""`counts`, `query` and `index`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bandkin
from bandkin.cli import summaries
from bandkin.cli.common import WORK_REMAINS, AsJson, ImportName, NoWait, Output, config_of
from bandkin.cli.output import show, show_json
from crawler.errors import UsageError, choose
from crawler.progress import log
from crawler.wording import counted, printable

if TYPE_CHECKING:
    from analysis.counts import CountTables

commands = typer.Typer()

TABLES = ("scores", "processed", "raw", "queries", "settings")
SCORING, ASKING = "Scoring (costs no request)", "Asking"
_NOTES = {
    "unknown": "Unknown counts, left empty: %s. `--table queries` shows what was asked.",
    "impossible": "Pairs counted above one of their terms, and scored as equal to it: %s.",
    "estimate": "Counts that are the source's estimates: %s.",
}


def _option(*names: str, text: str, panel: str | None = None, value: str | None = None) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, metavar=value)


Sources = Annotated[
    list[str] | None,
    _option(
        "--source",
        text="wikipedia (the default), opensearch, mojeek, serpapi, or corpus: the stored"
        " documents. May be repeated.",
        value="NAME",
    ),
]
ProfileName = Annotated[
    str,
    _option(
        text="Query settings: one of your own, or plain, no-shops, three-sites, web-and-sites or"
        " music-review.",
        value="NAME",
    ),
]
Literal = Annotated[
    bool, _option("--literal", text="In the corpus, match as a search engine does: in any case.")
]


@commands.command()
def counts(
    context: typer.Context,
    pairs: Annotated[bool, _option("--pairs", text="Count every pair of the terms.")] = False,
    against: Annotated[
        Path | None, _option(text="Count the terms against these labels.", value="FILE")
    ] = None,
    terms: Annotated[
        Path | None, _option(text="Terms to count in place of the collection.", value="FILE")
    ] = None,
    source: Sources = None,
    profile: ProfileName = "plain",
    method: Annotated[
        str,
        _option(
            text="hits: pages with both terms; pm: phrases like 'G artists such as A'; dm: mentions"
            " in the documents about each term.",
            value="NAME",
        ),
    ] = "hits",
    literal: Literal = False,
    table: Annotated[str, _option(text=f"One of {', '.join(TABLES)}.", value="NAME")] = "scores",
    top: Annotated[int | None, _option(text="Only each term's best K.", value="K")] = None,
    zeros: Annotated[
        bool | None,
        _option(
            text="List the pairs that never meet. The default without --top, up to 1,000,000 pairs."
        ),
    ] = None,
    output: Output = None,
    score: Annotated[
        str | None,
        _option(
            text="count, mutual-share (CO1; the default for pairs), popularity-adjusted (CO2),"
            " conditional (CT1), reverse-conditional (CT2), pcm (CT3), tempered-pcm (the default"
            " against labels), row-share (CT4), overlap, ngd or pmi.",
            panel=SCORING,
            value="NAME",
        ),
    ] = None,
    exponent: Annotated[
        float | None,
        _option(text="Boost rare labels from not at all (0) to fully (1).", panel=SCORING),
    ] = None,
    normalise: Annotated[
        str, _option(text="What sums to 1: none, rows or table.", panel=SCORING, value="WHAT")
    ] = "none",
    weight: Annotated[
        list[str] | None,
        _option(text="Such as corpus=2; may be repeated.", panel=SCORING, value="SOURCE=W"),
    ] = None,
    equalise_sources: Annotated[
        bool, _option(text="Give each source the same total.", panel=SCORING)
    ] = True,
    equalise_sites: Annotated[
        bool, _option(text="Give each site the same total.", panel=SCORING)
    ] = True,
    plan: Annotated[
        bool, _option("--plan", "--dry-run", text="Only say what it would cost.", panel=ASKING)
    ] = False,
    as_json: Annotated[bool, _option("--json", text="The plan as JSON.", panel=ASKING)] = False,
    cancel: Annotated[
        bool, _option("--cancel", text="Drop all unfinished counting.", panel=ASKING)
    ] = False,
    no_wait: NoWait = False,
    retry_failed: Annotated[
        bool, _option("--retry-failed", text="Also retry the permanent failures.", panel=ASKING)
    ] = False,
    older_than: Annotated[
        str | None, _option(text="Refresh counts of this age: 90d.", panel=ASKING, value="AGE")
    ] = None,
    cluster: Annotated[
        str | None, _option(text="Scan the corpus on Dask.", panel=ASKING, value="ADDRESS")
    ] = None,
) -> None:
    """Count the pages that hold two terms, and score them. Stop it at any time; it goes on.

    Example: bandkin counts --against genres.txt -o counts.tsv
    """
    config = config_of(context)
    if cancel:
        cancelled = bandkin.cancel_counts(sources=source, config=config)
        log.info("Cancelled %s. The counts that were fetched stay.", counted(cancelled, "table"))
        return
    request: dict[str, Any] = {
        "pairs": pairs,
        "against": against,
        "terms": terms,
        "sources": source,
    }
    request |= {"profile": profile, "method": method, "score": score, "config": config}
    if plan:
        _show_plan(bandkin.plan_counts(**request), as_json)
        return
    if as_json:
        raise UsageError("--json goes with --plan. For the counts as JSON, give -o FILE.json.")
    choose("table", table, dict.fromkeys(TABLES))
    found = bandkin.counts(
        **request,
        exponent=exponent,
        normalise=normalise,
        equalise_sources=equalise_sources,
        equalise_sites=equalise_sites,
        weights=dict(map(_weight, weight or ())),
        top=top,
        zeros=zeros,
        literal=literal,
        cluster=cluster,
        wait=not no_wait,
        retry_failed=retry_failed,
        older_than=older_than,
    )
    show(getattr(found, table), output)
    _log_outcome(found)
    if not found.complete:
        raise typer.Exit(WORK_REMAINS)


@commands.command()
def query(
    context: typer.Context,
    term: Annotated[str, typer.Argument(help="A name; synonyms may follow `<SYNONYM>`.")],
    other: Annotated[str | None, typer.Argument(help="A second term.")] = None,
    source: Sources = None,
    profile: ProfileName = "plain",
    hits: Annotated[int, _option(text="How many hits to show.")] = 5,
    literal: Literal = False,
    as_json: AsJson = False,
) -> None:
    """Try one hit-count query: see it as it is sent, its count and its first hits.

    Example: bandkin query "Miles Davis" "Bop <SYNONYM> Bebop" --profile no-shops
    """
    results = bandkin.try_query(
        term,
        other,
        sources=source,
        profile=profile,
        hits=hits,
        literal=literal,
        config=config_of(context),
    )
    if as_json:
        show_json([vars(r) | {"hits": [hit._asdict() for hit in r.hits]} for r in results])
        return
    for result in results:
        place = result.source if result.site == "*" else f"{result.source}, {result.site}"
        amount = f"{'' if result.exact else 'about '}{counted(result.count, result.unit[:-1])}"
        typer.secho(printable(f"{place}: {amount}"), bold=True)
        lines = [f"  query: {text}" for text in result.queries]
        for number, hit in enumerate(result.hits, 1):
            lines += [f"  {number}. {hit.title} ({hit.address})", f"     {hit.text}"]
        print(*map(printable, lines), sep="\n")


@commands.command()
def index(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders of documents; by default, the stored documents."),
    ] = None,
    name: ImportName = None,
) -> None:
    """Load documents into OpenSearch or Elasticsearch, for `counts --source opensearch`.

    Example: bandkin index enwiki_content/ --as wikipedia.org
    """
    loaded = bandkin.index_documents(*paths or (), name=name, config=config_of(context))
    for site, documents in loaded.items():
        log.info("Loaded %s as the site %r.", counted(documents, "document"), site)


def _weight(text: str) -> tuple[str, float]:
    name, _, number = text.partition("=")
    try:
        return name.strip(), float(number)
    except ValueError:
        raise UsageError(f"--weight {text!r}: write it like wikipedia=2.") from None


def _show_plan(plans: dict[str, Any], as_json: bool) -> None:
    if as_json:
        show_json({"sources": plans})
    elif plans:
        print(*summaries.plan_lines(plans), sep="\n")
        if any(plan.is_estimate for plan in plans.values()):
            print("That is the most it can take; the single counts may rule out many pairs.")
    else:
        print("The corpus is counted here; it costs no request.")


def _log_outcome(found: "CountTables") -> None:
    if found.requests:
        log.info("Sent %s.", counted(found.requests, "request"))
    if found.zeros is None and found.top is None and not found.has_zeros:
        log.info("Pairs that never meet are left out; --zeros lists them.")
    for note, rows in found.noted().items():
        if rows:
            log.info(_NOTES[note], f"{rows:,}")
    if not found.complete:
        log.info("Work remains. Run the same command again to go on; --cancel drops it.")
