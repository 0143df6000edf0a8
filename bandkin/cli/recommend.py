"""`recommend`, `path` and `evaluate recommend`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from analysis.formats import PLAYLISTS, format_of
from bandkin.cli.common import AsJson, EvidenceKinds, Output, config_of, evaluate_commands
from bandkin.cli.filters import Active, Among, Country, Genre, MaxListeners
from bandkin.cli.output import show, show_json
from bandkin.cli.similar import Measure, Top

commands = typer.Typer()

Novelty = Annotated[float, typer.Option(help="From 0 to 1: how far popular artists are held back.")]
Tracks = Annotated[
    bool, typer.Option("--tracks", help="Name a track of each artist, as -o FILE.m3u does.")
]
Music = Annotated[
    list[Path] | None, typer.Option(help="Take the tracks from these files.", metavar="FOLDER")
]


@commands.command()
def recommend(
    context: typer.Context,
    liked: Annotated[
        list[str] | None,
        typer.Argument(
            help="Names, lists, playlists or music folders.",
            metavar="[ARTIST|FILE|FOLDER]...",
            show_default="the collection",
        ),
    ] = None,
    among: Among = "all",
    listener: Annotated[
        list[str] | None,
        typer.Option(help="Start from what this listener played; may be repeated.", metavar="NAME"),
    ] = None,
    all_listeners: Annotated[
        bool, typer.Option("--all-listeners", help="Recommend to every stored listener.")
    ] = False,
    novelty: Novelty = 0.1,
    genre: Genre = None,
    country: Country = None,
    active: Active = None,
    max_listeners: MaxListeners = None,
    evidence: EvidenceKinds = None,
    measure: Measure = "fused",
    top: Top = 10,
    tracks: Tracks = False,
    music: Music = None,
    output: Output = None,
) -> None:
    """Find artists to try, for someone who likes these.

    Example: bandkin recommend Portishead "Massive Attack" --novelty 0.5
    """
    found = bandkin.recommend(
        *liked or (),
        among=among,
        listener=listener,
        all_listeners=all_listeners,
        novelty=novelty,
        genre=genre,
        country=country,
        active=active,
        max_listeners=max_listeners,
        evidence=evidence,
        measure=measure,
        top=top,
        tracks=tracks or _is_playlist(output),
        music=music,
        config=config_of(context),
    )
    show(found, output)


@commands.command()
def path(
    context: typer.Context,
    start: Annotated[str, typer.Argument(help="A name or an id.")],
    end: Annotated[str, typer.Argument(help="A name or an id.")],
    among: Among = "all",
    genre: Genre = None,
    country: Country = None,
    active: Active = None,
    max_listeners: MaxListeners = None,
    evidence: EvidenceKinds = None,
    measure: Measure = "fused",
    tracks: Tracks = False,
    music: Music = None,
    output: Output = None,
) -> None:
    """Find the smoothest chain of artists from one to another.

    Example: bandkin path "Nina Simone" Slayer -o journey.m3u
    """
    found = bandkin.path(
        start,
        end,
        among=among,
        genre=genre,
        country=country,
        active=active,
        max_listeners=max_listeners,
        evidence=evidence,
        measure=measure,
        tracks=tracks or _is_playlist(output),
        music=music,
        config=config_of(context),
    )
    show(found, output)


@evaluate_commands.command("recommend")
def evaluate_recommend(
    context: typer.Context,
    evidence: EvidenceKinds = None,
    novelty: Novelty = 0.1,
    top: Top = 10,
    seed: Annotated[int, typer.Option(help="Picks the listens that are hidden.", metavar="N")] = 0,
    as_json: AsJson = False,
    output: Output = None,
) -> None:
    """Score the recommendations on the stored listens, beside ALS and popularity.

    Example: bandkin evaluate recommend --top 20
    """
    figures = bandkin.evaluate_recommend(
        evidence=evidence, novelty=novelty, top=top, seed=seed, config=config_of(context)
    )
    if output is not None or not as_json:
        show(figures, output)
    if as_json:
        show_json({"top": top, "methods": [row._asdict() for row in figures]})


def _is_playlist(output: Path | None) -> bool:
    return output is not None and format_of(output) in PLAYLISTS
