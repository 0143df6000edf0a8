"""The look-ups into a world that several services share."""

from collections.abc import Mapping
from functools import cached_property

from bandkin.sandbox.fulltext import Library
from bandkin.sandbox.world import Artist, World


def ranked(weights: Mapping[str, float]) -> list[str]:
    """The keys, heaviest first; ties keep their order."""
    return sorted(weights, key=weights.__getitem__, reverse=True)


class Catalog:
    def __init__(self, world: World) -> None:
        self.world = world
        self.by_popularity = sorted(world.artists, key=lambda artist: -artist.popularity)
        self.by_mbid = {artist.mbid: artist for artist in world.artists}
        self._by_name = {artist.name: artist for artist in reversed(self.by_popularity)}

    def artist(self, reference: str) -> Artist:
        """By id or name. One that the world only mentions has a name, an id and nothing else."""
        return self.by_mbid.get(reference) or self._by_name.get(reference) or Artist(reference)

    def known_to(self, service: str, mbid: str) -> Artist | None:
        artist = self.by_mbid.get(mbid.lower())
        return None if artist is None or service in artist.absent_from else artist

    def neighbours(self, artist: Artist) -> list[tuple[Artist, float]]:
        return [(self.artist(other), artist.similar[other]) for other in ranked(artist.similar)]

    @cached_property
    def genres(self) -> frozenset[str]:
        return frozenset(self.world.genres).union(*(a.genres for a in self.world.artists))

    @cached_property
    def library(self) -> Library:
        return Library(self.world.documents)
