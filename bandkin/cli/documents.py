"""`import documents`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import ImportName, config_of, import_commands

commands = typer.Typer()


@import_commands.command("documents")
def import_documents(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    name: ImportName = None,
    licence: Annotated[str, typer.Option(help="The licence, to be named in exports.")] = "",
    encoding: Annotated[str | None, typer.Option(help="Such as cp1252; else detected.")] = None,
) -> None:
    """Import text files, JSON Lines or Wikipedia's search dumps, compressed or not.

    Example: bandkin import documents reviews/ --as reviews
    """
    bandkin.import_documents(
        *paths, name=name, licence=licence, encoding=encoding, config=config_of(context)
    )
