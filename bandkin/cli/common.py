"""What the commands share: groups, options and exit statuses."""

from pathlib import Path
from typing import Annotated

import typer

from bandkin.cli.output import checked_output

WORK_REMAINS = 75

import_commands = typer.Typer(help="Import evidence from your own files.", no_args_is_help=True)
evaluate_commands = typer.Typer(help="Score the answers against a truth.", no_args_is_help=True)

Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="Write a file; its extension picks the format.",
        callback=checked_output,
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
NoWait = Annotated[
    bool, typer.Option("--no-wait", help="Exit with 75 instead of sleeping on a quota or a block.")
]
ImportName = Annotated[
    str | None, typer.Option("--as", help="The name of the imported set.", metavar="NAME")
]
SourceNames = Annotated[
    list[str] | None,
    typer.Option("--source", help="Only this source; may be repeated.", metavar="NAME"),
]
EvidenceKinds = Annotated[
    list[str] | None,
    typer.Option(
        "--evidence",
        help="tags, playlists, listens, text, hits, similar or audio; may be repeated."
        " The default is all that is stored.",
        metavar="KIND",
    ),
]


def config_of(context: typer.Context) -> Path | None:
    """The file given with `--config`, to pass on to the API."""
    config: Path | None = context.obj
    return config
