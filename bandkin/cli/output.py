"""Results on standard output or in a file."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from crawler.progress import log

if TYPE_CHECKING:
    from analysis.table import Table


def show(table: "Table", output: Path | None = None) -> None:
    """Save the table to `output`, or print it readably."""
    if output is not None:
        table.save(output)
        log.info("Wrote %s (%s rows).", output, f"{len(table):,}")
        return
    print(*table.columns, sep="\t")
    for row in table:
        print(*row, sep="\t")


def show_json(value: object) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    sys.stdout.write(orjson.dumps(value, option=options).decode())
