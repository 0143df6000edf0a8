"""`export` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import Output, config_of
from bandkin.cli.output import log_written, show
from crawler.progress import log

commands = typer.Typer()


@commands.command()
def export(
    context: typer.Context,
    what: Annotated[
        str,
        typer.Argument(
            help="artists, tags, track-tags, clean-tags, playlists, listens, similar-lists,"
            " similar, genres, styles, clusters, counts or vectors."
        ),
    ],
    output: Output = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="Include artists outside the collection.")
    ] = False,
) -> None:
    """Write stored evidence or the default answers to a file.

    Formats: .tsv, .csv, .json (a Collection), .jsonl, .arff, .xml (ACE), .gexf and .npz.

    Example: bandkin export playlists -o playlists.json
    """
    table = bandkin.export(what, output, everyone=everyone, config=config_of(context))
    if output is None:
        show(table)
    else:
        log_written(table, output)


@commands.command()
def report(
    context: typer.Context,
    output: Annotated[
        str | None,  # a Path would lose the closing slash
        typer.Option(
            "--output",
            "-o",
            help="The page to write, or a folder for a site.",
            metavar="FILE.html|FOLDER/",
            show_default="report.html",
        ),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    description: Annotated[
        str | None, typer.Option(help="A sentence for search engines and shared links.")
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="Where the site will stand, for the picture in shared links.")
    ] = None,
    genres: Annotated[
        Path | None, typer.Option(help="The genres to choose from, one a line.", metavar="FILE")
    ] = None,
    truth: Annotated[
        Path | None,
        typer.Option(help="Artists and their genres: show the accuracy.", metavar="FILE"),
    ] = None,
    audio_truth: Annotated[
        Path | None,
        typer.Option(help="Labelled tracks, as for `audio evaluate`.", metavar="LABELS"),
    ] = None,
    measure: Annotated[
        list[str] | None, typer.Option(help="A measure to show; may be repeated.", metavar="NAME")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            help="Show only this many, the most prominent.", show_default="20000; a site 200000"
        ),
    ] = None,
    private: Annotated[
        bool, typer.Option("--private", help="Include raw rows that may not be passed on.")
    ] = False,
) -> None:
    """Write a web page or site with a map of the artists, their neighbours, genres and sources.

    Example: bandkin report -o report.html --title "My records"
    """
    path = bandkin.report(
        output,
        title=title,
        description=description,
        url=url,
        genres=genres,
        truth=truth,
        audio_truth=audio_truth,
        measures=measure,
        limit=limit,
        private=private,
        config=config_of(context),
    )
    log.info("Wrote %s. Open it in a browser.", path)
