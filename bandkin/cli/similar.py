"""`similar`, `recommend` and `evaluate similar`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import AsJson, EvidenceKinds, Output, config_of, evaluate_commands
from bandkin.cli.output import show, show_json

commands = typer.Typer()

_MEASURES = (
    "fused, pachet, pachet-adjacent, pachet-indirect, baccigalupo, baccigalupo-normalised,"
    " conditional, cosine, jaccard, overlap, ppmi or bm25"
)
Measure = Annotated[str, typer.Option(help=f"{_MEASURES}.", metavar="NAME")]
Top = Annotated[int, typer.Option(help="How many to rank.", metavar="K")]


@commands.command()
def similar(
    context: typer.Context,
    artist: Annotated[
        str | None, typer.Argument(help="A name or an id.", show_default="everyone")
    ] = None,
    evidence: EvidenceKinds = None,
    measure: Measure = "fused",
    top: Top = 10,
    songs: Annotated[
        bool, typer.Option("--songs", help="Compare the songs of the playlists.")
    ] = False,
    output: Output = None,
) -> None:
    """Find who is most like one artist, and why, or like each of the collection.

    Example: bandkin similar "Nina Simone" --top 5
    """
    found = bandkin.similar(
        artist, evidence=evidence, measure=measure, top=top, songs=songs, config=config_of(context)
    )
    if songs and output is None:
        found = found.select("artist", "song", "neighbour", "neighbour_song", "score", "rank")
    show(found, output)


@commands.command()
def recommend(
    context: typer.Context,
    artists: Annotated[list[str] | None, typer.Argument(help="The artists that are liked.")] = None,
    listener: Annotated[
        str | None, typer.Option(help="Start from what this listener played.", metavar="NAME")
    ] = None,
    novelty: Annotated[
        float, typer.Option(help="From 0 to 1: how far popular artists are held back.")
    ] = 0.1,
    evidence: EvidenceKinds = None,
    measure: Measure = "fused",
    top: Top = 10,
    output: Output = None,
) -> None:
    """Recommend artists to someone who likes these.

    Example: bandkin recommend Portishead "Massive Attack" --novelty 0.5
    """
    found = bandkin.recommend(
        artists or (),
        listener=listener,
        novelty=novelty,
        evidence=evidence,
        measure=measure,
        top=top,
        config=config_of(context),
    )
    show(found, output)


@evaluate_commands.command("similar")
def evaluate_similar(
    context: typer.Context,
    truth: Annotated[
        Path | None,
        typer.Option(help="A table of artist and similar, or of artist and genre.", metavar="FILE"),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            help=f"{_MEASURES}; may be repeated.",
            metavar="NAME",
            show_default="fused, cosine, pachet, baccigalupo",
        ),
    ] = None,
    evidence: EvidenceKinds = None,
    top: Top = 10,
    continuation: Annotated[
        bool,
        typer.Option(
            "--continuation", help="Also continue held-out playlists; the default with no truth."
        ),
    ] = False,
    as_json: AsJson = False,
    output: Output = None,
) -> None:
    """Score similarity measures side by side.

    Example: bandkin evaluate similar --truth related.tsv --measure fused --measure jaccard
    """
    figures = bandkin.evaluate_similar(
        truth,
        measure=measure,
        evidence=evidence,
        top=top,
        continuation=continuation,
        config=config_of(context),
    )
    if output is not None or not as_json:
        show(figures, output)
    if as_json:
        show_json({"top": top, "measures": [row._asdict() for row in figures]})
