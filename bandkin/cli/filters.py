"""The options that choose among artists."""

from typing import Annotated

import typer


def _filter(help: str, metavar: str) -> object:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Filters")


Among = Annotated[str, _filter("all that the evidence knows, collection, or outsiders.", "WHOM")]
Genre = Annotated[list[str] | None, _filter("Only this genre or style; may be repeated.", "NAME")]
Country = Annotated[list[str] | None, _filter("Only from here, as in GB; may be repeated.", "CC")]
Active = Annotated[str | None, _filter("Only those active then, as in 1990-1999.", "YEARS")]
MaxListeners = Annotated[int | None, _filter("Only those with at most N listeners.", "N")]
