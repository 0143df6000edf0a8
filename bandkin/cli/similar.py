"""`similar`, `recommend` and `evaluate similar`."""

from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import EvidenceKinds, Output, config_of
from bandkin.cli.output import show

commands = typer.Typer()


@commands.command()
def similar(
    context: typer.Context,
    artist: Annotated[str | None, typer.Argument(help="A name or id.")] = None,
    evidence: EvidenceKinds = None,
    measure: str = "fused",
    top: int = 10,
    output: Output = None,
) -> None:
    """Find the artists most like one artist, or like each of the collection."""
    found = bandkin.similar(
        artist, evidence=evidence, measure=measure, top=top, config=config_of(context)
    )
    show(found, output)
