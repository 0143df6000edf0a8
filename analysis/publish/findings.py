"""The default answers to every question, as far as the evidence goes."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from analysis.clusters import Taxonomy, cluster
from analysis.clusters.taxonomy import Level
from analysis.counts import stored_tables
from analysis.evidence import Evidence
from analysis.features import popularity, stored_kinds
from analysis.formats.shapes import distinct
from analysis.genres import Classification, classify
from analysis.genres.given import Genres
from analysis.publish.provenance import is_nameable, private_words, shareable
from analysis.publish.stored import roster
from analysis.similarity import Discoveries, discoveries, neighbours
from analysis.similarity.reasons import reasons
from analysis.similarity.tables import similar_table
from analysis.table import Table
from crawler.errors import BandkinError, UsageError

T = TypeVar("T")

DISCOVERIES = 100

_LABEL_WORD = re.compile(r"(?:^|(?<= / )).+?(?= / |, around |$)")


class Findings:
    """Each result is worked out on first use, and raises if its evidence is missing."""

    def __init__(self, evidence: Evidence, genres: Genres | None = None) -> None:
        self.evidence = evidence
        self.genre_names = genres
        self.missing: list[str] = []  # why `if_possible` gave None, each reason once

    def if_possible(self, result: Callable[[], T]) -> T | None:
        try:
            return result()
        except UsageError:
            raise
        except BandkinError as error:
            if str(error) not in self.missing:
                self.missing.append(str(error))
            return None

    @cached_property
    def items_per_artist(self) -> dict[str, NDArray[Any]]:
        """For each stored kind of evidence: how many tags, playlists… each artist has."""
        kinds = self.if_possible(lambda: stored_kinds(self.evidence)) or []
        return {k: popularity(self.evidence, [k]) for k in kinds}

    @cached_property
    def similar(self) -> Table:
        table = similar_table(self.evidence.artists, neighbours(self.evidence))
        return replace(table, artists=roster(self.evidence))

    @cached_property
    def discovered(self) -> Discoveries:
        """For publishing, no private artist is offered, and reasons quote only shareable rows."""
        found, quotable = discoveries(self.evidence, DISCOVERIES), shareable(self.evidence)
        if not self.evidence.renamed or quotable is self.evidence:
            return found
        kept = np.flatnonzero(is_nameable(self.evidence, found.artists))
        artists, because = found.artists[kept], [found.because[n] for n in kept.tolist()]
        why = reasons(self.evidence, [liked[0] for liked in because], artists, quotable=quotable)
        return Discoveries(self.evidence, artists, found.scores[kept], because, list(map(str, why)))

    @property
    def discoveries(self) -> Table:
        return self.discovered.table()

    @cached_property
    def classification(self) -> Classification:
        return classify(self.evidence, self.genre_names)

    @cached_property
    def genres(self) -> Table:
        """A row for each artist of the collection, in order."""
        return self.classification.table()

    @cached_property
    def styles(self) -> Table:
        return self.classification.styles.table()

    @cached_property
    def taxonomy(self) -> Taxonomy:
        found = cluster(self.evidence)
        if not self.evidence.renamed or not (words := private_words(self.evidence)):
            return found

        def masked(level: Level) -> Level:
            names = [
                _LABEL_WORD.sub(lambda m: "…" if m[0] in words else m[0], n) for n in level.labels
            ]
            return level._replace(labels=distinct(names))

        return replace(found, fine=masked(found.fine), broad=masked(found.broad))

    @property
    def clusters(self) -> Table:
        return self.taxonomy.table()

    @property
    def counts(self) -> Table:
        """The scores of the latest count."""
        for tables in stored_tables(self.evidence):
            return tables.scores
        raise BandkinError("No hit counts are stored. Get some with `bandkin counts`.")

    def described_artists(self) -> Table:
        """Each artist with its genre, cluster and position, for the nodes of a graph."""
        columns = dict(roster(self.evidence).columns)
        if (genres := self.if_possible(lambda: self.genres)) is not None:
            columns |= genres.select("genre", "confidence").columns
        if (clusters := self.if_possible(lambda: self.clusters)) is not None:
            row_of = {id_: row for row, id_ in enumerate(clusters["artist_id"])}
            columns |= clusters.take(
                np.array([row_of[id_] for id_ in roster(self.evidence)["artist_id"]])
            ).columns
        return Table("artists", columns)
