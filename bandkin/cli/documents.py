"""`import documents`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import ImportName, config_of, import_commands
from bandkin.cli.files import CreditLine, Encoding, Licence, Private

commands = typer.Typer()


@import_commands.command("documents")
def import_documents(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    name: ImportName = None,
    licence: Licence = "",
    credit: CreditLine = "",
    private: Private = None,
    encoding: Encoding = None,
) -> None:
    """Import text files, JSON Lines or Wikipedia's search dumps, compressed or not.

    Example: bandkin import documents reviews/ --as reviews
    """
    bandkin.import_documents(
        *paths,
        name=name,
        licence=licence,
        credit=credit,
        private=private,
        encoding=encoding,
        config=config_of(context),
    )
