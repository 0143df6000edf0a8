"""`classify`, `explain` and `evaluate genres`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import AsJson, EvidenceKinds, Output, config_of, evaluate_commands
from bandkin.cli.output import show, show_json, show_sections
from crawler.progress import log

commands = typer.Typer()

_METHODS = "fused, trained, top-tag, top-tag-tracks, tag-rank, jwebminer, pcm, pm or dm"

GenresFile = Annotated[
    Path | None,
    typer.Option("--genres", help="Your own genres, one a line.", metavar="FILE"),
]
TrainingFile = Annotated[
    Path | None,
    typer.Option("--train", help="A table of artist and genre to learn from.", metavar="LABELS"),
]
Voters = Annotated[
    int, typer.Option("--vote", help="Let the K nearest artists join a majority vote.", metavar="K")
]
VoterKind = Annotated[
    str | None,
    typer.Option("--neighbours", help="The evidence that picks those artists.", metavar="KIND"),
]
Profile = Annotated[
    str | None, typer.Option("--profile", help="Use this profile's hit counts.", metavar="NAME")
]
_THRESHOLD = "Give no genre below this confidence (0 to 1)."
Closed = Annotated[
    bool, typer.Option("--closed", help="Every artist is of one of the genres: force a choice.")
]


@commands.command()
def classify(
    context: typer.Context,
    genres: GenresFile = None,
    train: TrainingFile = None,
    method: Annotated[
        str | None, typer.Option(help=f"{_METHODS}.", show_default="fused", metavar="NAME")
    ] = None,
    evidence: EvidenceKinds = None,
    vote: Voters = 0,
    neighbours: VoterKind = None,
    profile: Profile = None,
    top: Annotated[int, typer.Option(help="Genres for each artist, best first.", metavar="K")] = 1,
    threshold: Annotated[
        float | None, typer.Option(help=_THRESHOLD, show_default="0.35; 0 with --closed")
    ] = None,
    closed: Closed = False,
    output: Output = None,
) -> None:
    """Give each artist a genre, with a confidence.

    Example: bandkin classify --genres my-genres.txt -o genres.tsv
    """
    table = bandkin.classify(
        genres=genres,
        train=train,
        method=method,
        evidence=evidence,
        vote=vote,
        neighbours=neighbours,
        profile=profile,
        top=top,
        threshold=threshold,
        closed=closed,
        config=config_of(context),
    )
    show(table, output)


@commands.command()
def styles(
    context: typer.Context,
    artist: Annotated[str | None, typer.Argument(help="A name or id; else everyone.")] = None,
    top: Annotated[int | None, typer.Option(help="At most so many each.", metavar="K")] = None,
    evidence: EvidenceKinds = None,
    output: Output = None,
) -> None:
    """Give each artist its fine genres, each with a confidence.

    Example: bandkin styles "Miles Davis"
    """
    table = bandkin.styles(artist, top=top, evidence=evidence, config=config_of(context))
    if not len(table):
        log.info("The evidence supports no style. `bandkin harvest` may find more.")
    show(table, output)


@commands.command()
def explain(
    context: typer.Context,
    artist: Annotated[str, typer.Argument(help="A name or id.")],
    genres: GenresFile = None,
    train: TrainingFile = None,
    evidence: EvidenceKinds = None,
    profile: Profile = None,
    closed: Closed = False,
    as_json: AsJson = False,
) -> None:
    """Show why an artist has its genre and styles: the votes, tags, sentences and neighbours.

    Example: bandkin explain "Miles Davis"
    """
    why = bandkin.explain(
        artist,
        genres=genres,
        train=train,
        evidence=evidence,
        profile=profile,
        closed=closed,
        config=config_of(context),
    )
    if as_json:
        show_json(why.to_dict())
    else:
        show_sections(why.headline(), why.sections())


@commands.command()
def correct(
    context: typer.Context,
    artist: Annotated[str | None, typer.Argument(help="A name or id.")] = None,
    genre: Annotated[
        list[str] | None,
        typer.Option(help="The artist's genre; repeat it, the main one first.", metavar="G"),
    ] = None,
    style: Annotated[
        list[str] | None, typer.Option(help="One of its styles; may be repeated.", metavar="S")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Drop its corrections.")] = False,
    from_file: Annotated[
        Path | None,
        typer.Option("--from", help="Take them from a table, or an edited result.", metavar="FILE"),
    ] = None,
    output: Output = None,
) -> None:
    """Store your own genres and styles, which every command honours. Alone, list them.

    Example: bandkin correct "Nina Simone" --genre Jazz --style "vocal jazz" --style soul
    """
    table = bandkin.correct(
        artist,
        genre=genre,
        style=style,
        forget=forget,
        from_file=from_file,
        config=config_of(context),
    )
    if artist is not None:
        log.info("%s %s.", "Corrected" if genre or style else "Forgot the corrections of", artist)
    if output is not None or (artist is None and from_file is None):
        show(table, output)


@evaluate_commands.command("genres")
def evaluate_genres(
    context: typer.Context,
    truth: Annotated[Path, typer.Option(help="A table of artist and true genre.", metavar="FILE")],
    method: Annotated[
        list[str] | None,
        typer.Option(
            help=f"{_METHODS}; or a file of your own answers. May be repeated.", metavar="NAME"
        ),
    ] = None,
    genres: GenresFile = None,
    train: TrainingFile = None,
    evidence: EvidenceKinds = None,
    vote: Voters = 0,
    neighbours: VoterKind = None,
    profile: Annotated[
        list[str] | None,
        typer.Option(help="Use this profile's hit counts; may be repeated.", metavar="NAME"),
    ] = None,
    threshold: Annotated[float, typer.Option(help=_THRESHOLD)] = 0.0,
    folds: Annotated[int, typer.Option(help="For cross-validating the trained method.")] = 5,
    costs: Annotated[
        tuple[float, float],
        typer.Option(
            help="Of an error inside and outside the right broad genre.", metavar="IN OUT"
        ),
    ] = (0.5, 1.5),
    as_json: AsJson = False,
) -> None:
    """Score genre methods side by side against known labels.

    Example: bandkin evaluate genres --truth labels.tsv --method fused --method top-tag
    """
    result = bandkin.evaluate_genres(
        truth,
        method=method,
        genres=genres,
        train=train,
        evidence=evidence,
        vote=vote,
        neighbours=neighbours,
        profile=profile,
        threshold=threshold,
        folds=folds,
        costs=costs,
        config=config_of(context),
    )
    if as_json:
        show_json(result.to_dict())
    else:
        show_sections(result.headline(), result.sections())
