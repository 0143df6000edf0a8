"""The commands that a newcomer meets first: `demo`, `run` and `init`."""

import shlex
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import bandkin
from bandkin.cli.common import WORK_REMAINS, config_of
from bandkin.cli.summaries import log_harvest
from crawler.errors import BandkinError, MissingContact, UsageError
from crawler.progress import log
from crawler.wording import printable

if TYPE_CHECKING:
    from analysis.publish.dataset import Dataset

commands = typer.Typer()

SHOWN_ARTISTS, SHOWN_NEIGHBOURS, SHOWN_CLUSTERS = 6, 3, 8

Folder = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for the results.")]
Contact = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Your e-mail address or URL; the services ask for one."),
]


@commands.command()
def demo(out: Folder = Path("bandkin-demo")) -> None:
    """Do the whole job on a bundled sample, with no network and no key.

    Example: bandkin demo
    """
    finished = bandkin.demo(out)
    sent = finished.harvest.requests
    log.info(
        "Only the %s pending requests were sent, and the harvest is complete.", sum(sent.values())
    )
    _show_answers(finished.dataset)
    name = shlex.quote(finished.dataset.tables["artists"]["artist"][-1])
    print(f"Ask more: bandkin --config {shlex.quote(str(out / 'demo.toml'))} explain {name}")


@commands.command()
def run(
    context: typer.Context,
    artists: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ARTISTS]...",
            help="Files or names, as for `add`. The default is the whole collection.",
        ),
    ] = None,
    out: Folder = Path("results"),
    contact: Contact = None,
    genres: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own genres, one a line.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The title of the report.")] = None,
    author: Annotated[
        list[str] | None,
        typer.Option(help='For the citation file, as "Family, Given"; may be repeated.'),
    ] = None,
    dumps: Annotated[
        bool | None,
        typer.Option(
            "--dumps/--no-dumps",
            help="Download the dumps (about 2.7 GB) and ask the services only for the rest.",
            show_default="offered when they would help",
        ),
    ] = None,
    wait: Annotated[
        bool | None,
        typer.Option(
            "--wait/--no-wait",
            help="Sleep through every quota and outage, or through none.",
            show_default="only brief ones",
        ),
    ] = None,
) -> None:
    """Add, harvest, analyse, export and report in one. Run it again to go on.

    Example: bandkin run artists.txt --out results
    """
    config = config_of(context)
    job = partial(
        bandkin.run,
        *artists or (),
        out=out,
        genres=genres,
        title=title,
        author=author,
        dumps=_offer_dumps if dumps is None else dumps,
        wait=wait,
        config=config,
    )
    try:
        finished = job(contact=contact)
    except MissingContact:
        if contact is not None or not sys.stdin.isatty():
            raise
        finished = job(contact=_ask_for_contact(config))
    log_harvest(finished.harvest)
    _show_answers(finished.dataset)
    if not finished.complete:
        raise typer.Exit(WORK_REMAINS)


@commands.command()
def restore(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A data set, as `run` writes it.")],
) -> None:
    """Rebuild an empty state from a published data set, to get its results again.

    Example: bandkin restore dataset
    """
    restored = bandkin.restore(folder, config=config_of(context))
    genres = f" --genres {shlex.quote(str(folder / 'genre-list.txt'))}" if restored.genres else ""
    log.info("`bandkin run --out rerun%s` works out its results.", genres)


@commands.command()
def init(context: typer.Context, contact: Contact = None) -> None:
    """Write a commented config.toml.

    Example: bandkin init
    """
    path = bandkin.init(config_of(context), contact=contact or "")
    log.info("Wrote %s.%s", path, "" if contact else " Fill in `contact` before you harvest.")


def _offer_dumps(reason: str) -> bool:
    if sys.stdin.isatty():
        return typer.confirm(f"{reason} Download them?", err=True)
    log.info("%s `--dumps` downloads them.", reason)
    return False


def _ask_for_contact(config: Path | None) -> str:
    while True:
        contact: str = typer.prompt("The services ask for your e-mail address or URL", err=True)
        try:
            log.info("Saved it in %s.", bandkin.init(config, contact=contact))
        except UsageError as placeholder:
            log.warning("%s", placeholder)
            continue
        except BandkinError:
            log.info("Put it under `contact` in your configuration to be asked no more.")
        return contact


def _show_answers(dataset: "Dataset") -> None:
    for note in dataset.notes:
        log.info("%s", note)
    tables = dataset.tables
    genre_of = {row.artist_id: row.genre for row in tables.get("genres", ())}
    if "similar" in tables:
        similar = tables["similar"]
        print()
        # A few artists from across the alphabet; only their rows are read.
        starts = [row for row, rank in enumerate(similar["rank"]) if rank == 1]
        for start in starts[:: max(len(starts) // SHOWN_ARTISTS, 1)][:SHOWN_ARTISTS]:
            first, *more = similar.take(slice(start, start + SHOWN_NEIGHBOURS))
            alike = [row.neighbour for row in (first, *more) if row.artist_id == first.artist_id]
            genre = f" ({genre_of[first.artist_id]})" if genre_of.get(first.artist_id) else ""
            print(printable(f"{first.artist}{genre} is like {', '.join(alike)}"))
    if "clusters" in tables:
        sizes = Counter(filter(None, tables["clusters"]["broad_label"])).most_common(SHOWN_CLUSTERS)
        print()
        print(printable("Largest clusters: " + "; ".join(f"{name} ({n:,})" for name, n in sizes)))
    print(f"\nOpen {dataset.report} in a browser.")
    print(f"{dataset.folder} also holds {', '.join(tables)} as .json and .tsv, and a manifest.")
