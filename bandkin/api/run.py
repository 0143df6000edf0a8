"""The whole job in one call."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from analysis.evidence import open_evidence
from analysis.publish.dataset import FILES, Dataset, write_dataset
from analysis.publish.folder import DATA_SET, refuse_overwriting
from analysis.publish.report import Options
from bandkin.api.files import add
from bandkin.api.labels import GenresLike, genres_from
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike, load_config
from crawler.engine.blocking import run_blocking
from crawler.engine.harvest import Harvest
from crawler.engine.runner import BRIEF, ENDLESS, NONE
from crawler.engine.terms import check_terms
from crawler.files.collector import lists_in_folders
from crawler.files.inputs import PathLike
from crawler.identity.lists import listed_members
from crawler.jobs.harvesting import harvest, harvest_or_offer_dumps
from crawler.sources.configured import active_sources
from crawler.store.database import snapshot


@dataclass(frozen=True)
class Run:
    """If it is not `complete`, the results rest on part of the evidence; run it again for more."""

    harvest: Harvest
    dataset: Dataset

    @property
    def complete(self) -> bool:
        return self.harvest.complete


def run(
    *artists: PathLike | Iterable[PathLike],
    out: str | os.PathLike[str] = "results",
    contact: str | None = None,
    genres: GenresLike | None = None,
    title: str | None = None,
    author: Names = None,
    dumps: bool | Callable[[str], bool] = False,
    wait: bool | None = None,
    config: ConfigLike = None,
) -> Run:
    """Add `artists` as `add` does, harvest, analyse, and write the results and a report to `out`.

    The results are about those artists, or with none given about the whole collection.
    `author` goes into the citation file.
    By default it waits out only brief pauses, and then analyses what it has. `wait=True` sleeps
    through quotas and outages, and `wait=False` through none. `dumps` is as in `harvest`; a
    function in its place is told why they would help, if they would, and decides.

        bandkin.run("artists.txt", contact="…").dataset.tables["similar"]
    """
    settings, folder = load_config(config), Path(out)
    if contact is not None:
        settings = settings.model_copy(update={"contact": contact})
    # Whatever can be refused is refused before the hours of harvesting.
    sources = active_sources(settings)
    for source in sources:
        check_terms(settings, source)
    labels = genres_from(genres)
    refuse_overwriting(folder, DATA_SET, FILES, (*artists, *lists_in_folders(artists), genres))
    listed = add(*artists, config=settings).artists if artists else None
    folder.mkdir(parents=True, exist_ok=True)

    patience = {None: BRIEF, True: ENDLESS, False: NONE}[wait]
    if callable(dumps):
        harvested = harvest_or_offer_dumps(settings, sources, patience, dumps)
    else:
        harvested = run_blocking(harvest(settings, sources, dumps=dumps, patience=patience))
    with snapshot(settings.state) as db:
        members = None if listed is None else listed_members(db, listed)
    with open_evidence(settings, members=members) as evidence:
        options = Options(title=title or Options.title)
        return Run(
            harvested,
            write_dataset(
                evidence, folder, genres=labels, options=options, authors=names_from(author)
            ),
        )
