"""Results on standard output or in a file."""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import orjson
import typer

from analysis.formats import format_of
from crawler.progress import log
from crawler.wording import counted, printable

if TYPE_CHECKING:
    from analysis.table import Table

ROWS_ON_A_TERMINAL = 500


def checked_output(output: Path | None) -> Path | None:
    """The callback of `-o`: an unknown format is refused before any work is done."""
    if output is not None:
        format_of(output)
    return output


def show(table: "Table", output: Path | None = None) -> None:
    """Save the table to `output`, or print it: fitted to a terminal, and whole into a pipe."""
    if output is not None:
        table.save(output)
        log_written(table, output)
        return
    from analysis.formats.readable import aligned_lines

    terminal = sys.stdout.isatty()
    shown = table.head(ROWS_ON_A_TERMINAL) if terminal else table
    lines = aligned_lines(shown, shutil.get_terminal_size().columns if terminal else None)
    typer.secho(next(lines), bold=True)
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
    if len(shown) < len(table):
        log.info(
            "… and %s more rows. `-o FILE.tsv` writes them all.", f"{len(table) - len(shown):,}"
        )


def show_sections(headline: str, sections: Mapping[str, "Table"]) -> None:
    """A sentence, then each table under its title."""
    typer.echo(printable(headline))
    for title, table in sections.items():
        typer.secho(f"\n{printable(title)}", underline=True)
        show(table)


def log_written(table: "Table", output: Path) -> None:
    log.info("Wrote %s (%s).", output, counted(len(table), "row"))


def show_json(value: object) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    sys.stdout.write(orjson.dumps(value, option=options).decode())
