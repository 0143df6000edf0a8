"""The commands that say who is in the collection: `grow`, `remove` and `resolve`."""

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import bandkin
from bandkin.cli.common import WORK_REMAINS, NoWait, Output, SourceNames, config_of
from bandkin.cli.output import log_written, show
from crawler.errors import UsageError
from crawler.names import find_mbid
from crawler.progress import log
from crawler.wording import printable

if TYPE_CHECKING:
    from analysis.table import Table

commands = typer.Typer()


@commands.command()
def grow(
    context: typer.Context,
    to: Annotated[int, typer.Option(min=1, metavar="N", help="The size to reach.")],
    tag: Annotated[
        list[str] | None, typer.Option(help="Take this tag's top artists instead; may be repeated.")
    ] = None,
    source: SourceNames = None,
    no_wait: NoWait = False,
) -> None:
    """Widen the collection with the artists most like those in it.

    Example: bandkin grow --to 2000
    """
    growth = bandkin.grow(
        to, tags=tag or (), sources=source, wait=not no_wait, config=config_of(context)
    )
    if not growth.complete:
        log.info("The collection has %s so far. Run the same command to go on.", f"{growth.size:,}")
        raise typer.Exit(WORK_REMAINS)
    if growth.size < to:
        log.info(
            "The sources name no more artists: the collection stops at %s.", f"{growth.size:,}"
        )
    elif not growth.added:
        log.info("The collection already has %s artists.", f"{growth.size:,}")
    if growth.added:
        log.info("`bandkin harvest` fetches the rest about the newcomers.")


@commands.command()
def remove(
    context: typer.Context,
    artists: Annotated[list[str], typer.Argument(metavar="NAME...", help="Names or ids.")],
) -> None:
    """Take artists out of the collection. What was fetched about them is kept.

    Example: bandkin remove "Radiohed"
    """
    log.info("Removed %s.", ", ".join(bandkin.remove(*artists, config=config_of(context))))


@commands.command()
def resolve(
    context: typer.Context,
    artist: Annotated[str | None, typer.Argument(help="Settle just this name…")] = None,
    mbid: Annotated[
        str | None, typer.Argument(help="…as this MusicBrainz id, none or auto.")
    ] = None,
    same_as: Annotated[
        str | None, typer.Option(metavar="NAME", help="…or as another spelling of this artist.")
    ] = None,
    edited: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Take the marks in an edited table."),
    ] = None,
    output: Output = None,
) -> None:
    """Review and settle ambiguous names, at a prompt or through a table.

    Example: bandkin resolve -o review.csv, mark your choices, bandkin resolve --from review.csv
    """
    config = config_of(context)
    if (artist is not None) != (mbid is not None) + (same_as is not None) or (artist and edited):
        raise UsageError(
            "Give a name and either its MusicBrainz id or --same-as NAME, or an edited table with"
            " --from FILE."
        )
    choices = {artist: mbid} if artist and mbid else artist or edited
    review = bandkin.resolve(choices, same_as=same_as, output=output, config=config)
    if output:
        log_written(review, output)
        log.info("Put an x under `choose`, then run: bandkin resolve --from %s", output)
    elif choices is None:
        if not len(review):
            log.info("No name needs a review.")
        elif sys.stdin.isatty() and {"ambiguous", "corrected"} & set(review["status"]):
            _prompt(review, config)
        else:
            show(review)


def _prompt(review: "Table", config: Path | None) -> None:
    for artist_id, group in groupby(review, key=lambda row: row.artist_id):
        rows = list(group)
        if not {"ambiguous", "corrected"} & {row.status for row in rows}:
            continue
        options = {str(n): row for n, row in enumerate(rows, 1) if row.candidate}
        typer.secho(f"\n{printable(rows[0].artist)}", bold=True)
        for number, row in options.items():
            audience = "" if row.listeners is None else f"{row.listeners:,} listeners"
            about = "; ".join(filter(None, (row.description, audience, row.mbid)))
            print(printable(f"  {number}  {row.candidate} ({about})"))
        while True:
            question = "A number, a MusicBrainz id, n for none, Enter to skip, q to quit"
            reply = typer.prompt(question, default="", show_default=False).strip().lower()
            if reply in (*options, "", "n", "q") or find_mbid(reply):
                break
        if reply == "q":
            return
        if reply in options:
            reply = options[reply].mbid or options[reply].candidate
        if reply:
            bandkin.resolve({artist_id: "none" if reply == "n" else reply}, config=config)
