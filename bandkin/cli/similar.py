"""`similar` and `evaluate similar`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import AsJson, EvidenceKinds, Output, config_of, evaluate_commands
from bandkin.cli.filters import Active, Among, Country, Genre, MaxListeners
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
    among: Among = "collection",
    genre: Genre = None,
    country: Country = None,
    active: Active = None,
    max_listeners: MaxListeners = None,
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
        artist,
        among=among,
        genre=genre,
        country=country,
        active=active,
        max_listeners=max_listeners,
        evidence=evidence,
        measure=measure,
        top=top,
        songs=songs,
        config=config_of(context),
    )
    if songs and output is None:
        found = found.select("artist", "song", "neighbour", "neighbour_song", "score", "rank")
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
            help=f"{_MEASURES}; or a file of your own neighbours. May be repeated.",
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
