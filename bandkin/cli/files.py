"""`add`, `import tags|playlists|listens|similar` and `imports`."""

import re
from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import ImportName, Output, config_of, import_commands
from bandkin.cli.filters import Active, Country, Genre, MaxListeners
from bandkin.cli.output import show
from crawler.errors import UsageError

commands = typer.Typer()

_OPTION_SHAPE = re.compile(r"--\w.*|-\w+")  # the singer -M- has neither

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        help="Choose a column by heading or number, as in artist=Act or artist=2; may be repeated.",
        metavar="ROLE=HEADING",
    ),
]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.", metavar="NAME")]
Encoding = Annotated[
    str | None, typer.Option(help="The text's encoding, if it is misread.", metavar="NAME")
]
Licence = Annotated[str, typer.Option(help="The data's licence, to keep with it.", metavar="TEXT")]
CreditLine = Annotated[
    str, typer.Option(help="Whom to credit where the data is published.", metavar="TEXT")
]
Private = Annotated[
    bool | None,
    typer.Option(
        "--private/--public",
        help="Keep the set out of all that is written for publishing, or undo that.",
        show_default=False,
    ),
]


@commands.command(context_settings={"ignore_unknown_options": True})
def add(
    context: typer.Context,
    files_or_names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Names; or lists, tables, playlists, libraries and music folders. - is stdin.",
            metavar="FILE|NAME...",
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(help="Add the N most listened artists of the stored evidence.", metavar="N"),
    ] = None,
    genre: Genre = None,
    country: Country = None,
    active: Active = None,
    max_listeners: MaxListeners = None,
    field: Annotated[
        str,
        typer.Option(help="artist, album-artist, composer, album, genre or title.", metavar="NAME"),
    ] = "artist",
    keep: Annotated[
        list[str] | None,
        typer.Option(
            help="Add a real act whose name looks like a placeholder, a guest credit or a file.",
            metavar="NAME",
        ),
    ] = None,
    column: Columns = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Put artists into the collection.

    Example: bandkin add artists.txt "AC/DC" ~/Music
    """
    for option in filter(_OPTION_SHAPE.fullmatch, files_or_names or ()):
        raise UsageError(f"No such option: {option}. If it is an artist, use --keep={option}.")
    bandkin.add(
        *files_or_names or (),
        top=top,
        genre=genre,
        country=country,
        active=active,
        max_listeners=max_listeners,
        field=field,
        keep=keep or (),
        columns=_columns(column),
        sheet=sheet,
        encoding=encoding,
        config=config_of(context),
    )


def _import_command(kind: str, summary: str, example: str) -> None:
    @import_commands.command(kind, help=f"{summary}\n\nExample: bandkin import {kind} {example}")
    def run(
        context: typer.Context,
        paths: Annotated[
            list[Path],
            typer.Argument(
                help="Files, folders or zip archives; each is a set, unless --as joins them.",
                metavar="PATH...",
            ),
        ],
        name: ImportName = None,
        licence: Licence = "",
        credit: CreditLine = "",
        private: Private = None,
        column: Columns = None,
        sheet: Sheet = None,
        encoding: Encoding = None,
    ) -> None:
        getattr(bandkin, f"import_{kind}")(
            *paths,
            name=name,
            licence=licence,
            credit=credit,
            private=private,
            columns=_columns(column),
            sheet=sheet,
            encoding=encoding,
            config=config_of(context),
        )


_import_command("tags", "Import tables of artist and tag, with weights or ranks.", "tags.csv")
_import_command(
    "playlists",
    "Import playlist files, tables, the libraries of players and DJ programs, and music folders.",
    "mixes/*.m3u --as mixes",
)
_import_command(
    "listens",
    "Import listening histories, libraries, or tables of user, artist and plays.",
    "plays.tsv.gz",
)
_import_command(
    "similar", "Import tables of artist and similar artist, with scores or ranks.", "related.csv"
)


@commands.command()
def imports(context: typer.Context, output: Output = None) -> None:
    """List the imported sets; `bandkin purge NAME` deletes one.

    Example: bandkin imports
    """
    show(bandkin.imports(config=config_of(context)), output)


def _columns(choices: list[str] | None) -> dict[str, str]:
    """A choice without a role is the artist's column."""
    pairs = (
        choice.split("=", 1) if "=" in choice else ("artist", choice) for choice in choices or ()
    )
    return {role.strip().lower().replace("-", "_"): heading.strip() for role, heading in pairs}
