"""The `bandkin` command: its global options, and how errors become exit statuses."""

import io
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from bandkin.cli import (
    audio,
    clusters,
    counts,
    documents,
    export,
    files,
    genres,
    harvest,
    identity,
    recommend,
    retag,
    run,
    similar,
)
from bandkin.cli.common import evaluate_commands, import_commands
from bandkin.cli.display import displayed, printable_lines
from bandkin.cli.guard import guard_inputs
from crawler import VERSION
from crawler.errors import BandkinError, UsageError

INTERRUPTED = 130

app = typer.Typer(
    help="Harvest what the world says about artists; find who is like whom, and their genres.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
TOPICS = (
    run,
    files,
    documents,
    identity,
    harvest,
    counts,
    similar,
    recommend,
    genres,
    clusters,
    audio,
    retag,
    export,
)
for topic in TOPICS:
    app.add_typer(topic.commands)
app.add_typer(import_commands, name="import")
app.add_typer(evaluate_commands, name="evaluate")
guard_inputs(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"bandkin {VERSION}")
        raise typer.Exit


@app.callback()
def _global_options(
    context: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(help="The configuration file.", show_default="./config.toml", metavar="FILE"),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log every request.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    context.obj = config
    context.with_resource(displayed(verbose=verbose))


def main() -> None:
    # Analysis uses one BLAS thread, so that results repeat; starting more would only cost time.
    os.environ.update(OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # it ends a job as Ctrl-C does
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows could not take "Dvořák"
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="bandkin")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            print("Interrupted. What was stored is safe; run it again to go on.", file=sys.stderr)
        raise
    except BandkinError as error:
        print(printable_lines(f"Error: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        print(f"Error: {place}{error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
