"""The commands that plan, run and watch a harvest."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli import summaries
from bandkin.cli.common import WORK_REMAINS, AsJson, NoWait, SourceNames, config_of, import_commands
from bandkin.cli.output import show_json
from crawler.progress import log
from crawler.wording import printable

commands = typer.Typer()


@commands.command()
def plan(context: typer.Context, source: SourceNames = None, as_json: AsJson = False) -> None:
    """Say how many requests, hours and days a harvest needs, with and without dumps.

    Example: bandkin plan --source lastfm
    """
    plans, with_dumps = (
        bandkin.plan(sources=source, dumps=dumps, config=config_of(context))
        for dumps in (False, True)
    )
    if as_json:
        show_json({"sources": plans, "with_dumps": with_dumps})
        return
    print(*summaries.plan_lines(plans), sep="\n")
    if len(with_dumps) > len(plans):
        print(*summaries.dump_plan_lines(with_dumps), sep="\n")


@commands.command()
def harvest(
    context: typer.Context,
    source: SourceNames = None,
    dumps: Annotated[
        bool,
        typer.Option(
            "--dumps", help="Download the dumps (about 2.7 GB), and ask only for the rest."
        ),
    ] = False,
    no_wait: NoWait = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Also retry the permanent failures.")
    ] = False,
    older_than: Annotated[
        str | None, typer.Option(metavar="AGE", help="Refresh answers of this age, such as 90d.")
    ] = None,
) -> None:
    """Fetch what is pending. Stop it at any time; the same command goes on.

    Example: bandkin harvest --no-wait
    """
    harvested = bandkin.harvest(
        sources=source,
        dumps=dumps,
        wait=not no_wait,
        retry_failed=retry_failed,
        older_than=older_than,
        config=config_of(context),
    )
    summaries.log_harvest(harvested)
    if not harvested.complete:
        raise typer.Exit(WORK_REMAINS)


@import_commands.command("dump")
def import_dump(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="As they were published.")],
) -> None:
    """Import MusicBrainz's artist dump, ListenBrainz's statistics or Discogs' masters.

    Example: bandkin import dump artist.tar.xz
    """
    bandkin.import_dump(*paths, config=config_of(context))


@commands.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show how far each source is, also during a harvest.

    Example: bandkin status --json
    """
    state = bandkin.status(config=config_of(context))
    if as_json:
        show_json(state)
    else:
        print(*map(printable, summaries.status_lines(state)), sep="\n")


@commands.command()
def check(context: typer.Context, source: SourceNames = None) -> None:
    """Send each enabled source one known query, to test its key, address and replies.

    Example: bandkin check --source lastfm
    """
    checks = bandkin.check(sources=source, config=config_of(context))
    for name, ok, verdict in checks:
        print(printable(f"{name:13} {'ok' if ok else 'FAILED':7} {verdict}"))
    if not all(result.ok for result in checks):
        raise typer.Exit(1)


@commands.command()
def purge(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A source, or an import as `imports` lists it.")],
) -> None:
    """Delete one source's or one import's data, and all that was derived from it.

    Example: bandkin purge lastfm
    """
    kinds = bandkin.purge(name, config=config_of(context))
    log.info("Deleted the data of %s." if kinds else "Nothing from %s is stored.", name)
