"""Named clusters with a map, and the affinity of artists to genres."""

from analysis import clusters as analysis
from analysis.clusters.affinity import genre_affinity
from analysis.clusters.user_names import rename
from analysis.evidence import open_evidence
from analysis.table import Table
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike
from crawler.errors import UsageError
from crawler.files.inputs import PathLike
from crawler.files.labels import read_labels
from crawler.progress import log


def clusters(
    *,
    evidence: Names = None,
    method: str = "auto",
    count: int | None = None,
    seed: int = 0,
    summary: bool = False,
    config: ConfigLike = None,
) -> Table:
    """Group the collection into named clusters, with no genres given.

    The columns are artist, cluster, label, artist_id, broad_cluster, broad_label, typicality and
    the map position x, y; they are unknown for an artist with too little evidence.
    With `summary` there is a row for each cluster, with its most typical members.

    `method` is "hierarchical", "graph", "pachet", or "auto", which picks one of the first two by
    size. `count` is the most clusters to make; by default the data decide.
    """
    with open_evidence(config) as stored:
        found = analysis.cluster(
            stored, kinds=names_from(evidence), method=method, count=count, seed=seed
        )
    if unplaced := int((found.fine.of_artist < 0).sum()):
        log.info("Artists in no cluster, for lack of evidence: %s.", f"{unplaced:,}")
    return found.summary() if summary else found.table()


def rename_cluster(
    cluster: str | int, name: str | None = None, *, forget: bool = False, config: ConfigLike = None
) -> None:
    """Give your own name to a cluster, by its label or number, or to a region, by its label.

    The name is stored, and passes to whichever cluster holds most of its artists later.
    `forget` brings bandkin's name back.

    >>> bandkin.rename_cluster("trip hop", "Bristol sound")
    """
    if forget == (name is not None):
        raise UsageError("Give either the cluster's new name or --forget.")
    with open_evidence(config) as stored:
        rename(stored, analysis.cluster(stored), str(cluster), name)


def affinity(
    labels: PathLike | None = None, *, summary: bool = False, config: ConfigLike = None
) -> Table:
    """Baccigalupo's affinity of each artist to each genre, from the order of playlists.

    `labels` is a table of artist and genre; without it the broad clusters serve as genres.
    The columns are artist, genre, affinity, centrality, role ("core" or "bridge"), own_genre and
    artist_id. With `summary` there is a row for each genre, with its core and bridge artists.
    """
    given = None if labels is None else read_labels(labels)
    with open_evidence(config) as stored:
        found = genre_affinity(stored, given)
    return found.summary() if summary else found.table()
