"""`clusters`, `rename-cluster` and `affinity`."""

from pathlib import Path
from typing import Annotated

import typer

import bandkin
from bandkin.cli.common import EvidenceKinds, Output, config_of
from bandkin.cli.output import show

commands = typer.Typer()


@commands.command()
def clusters(
    context: typer.Context,
    evidence: EvidenceKinds = None,
    method: Annotated[str, typer.Option(help="auto, hierarchical, graph or pachet.")] = "auto",
    count: Annotated[
        int | None, typer.Option(help="The most clusters to make; by default the data decide.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed draws another map.")] = 0,
    summary: Annotated[
        bool, typer.Option("--summary", help="A row for each cluster, with its typical artists.")
    ] = False,
    output: Output = None,
) -> None:
    """Group the artists into named clusters, with no genres given, and place them on a map.

    Example: bandkin clusters -o clusters.tsv
    """
    table = bandkin.clusters(
        evidence=evidence,
        method=method,
        count=count,
        seed=seed,
        summary=summary,
        config=config_of(context),
    )
    if not summary and output is None:
        table = table.select("artist", "cluster", "label", "artist_id", "broad_label")
    show(table, output)


@commands.command()
def rename_cluster(
    context: typer.Context,
    cluster: Annotated[str, typer.Argument(help="Its label, or a fine cluster's number.")],
    name: Annotated[str | None, typer.Argument(help="Your name for it.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Bring bandkin's name back.")] = False,
) -> None:
    """Give a cluster or a region your own name, which survives new evidence.

    Example: bandkin rename-cluster "trip hop" "Bristol sound"
    """
    bandkin.rename_cluster(cluster, name, forget=forget, config=config_of(context))


@commands.command()
def affinity(
    context: typer.Context,
    labels: Annotated[
        Path | None,
        typer.Argument(help="A table of artist and genre. The default is the broad clusters."),
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="A row for each genre, with its core and bridges.")
    ] = False,
    output: Output = None,
) -> None:
    """Show how strongly playlists tie each artist to each genre, and who bridges genres.

    Example: bandkin affinity labels.tsv --summary
    """
    show(bandkin.affinity(labels, summary=summary, config=config_of(context)), output)
