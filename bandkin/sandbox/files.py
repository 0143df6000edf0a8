"""Builds a world from files of tags, listens, playlists and documents."""

import csv
import gzip
import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import orjson

from bandkin.sandbox.catalog import ranked
from bandkin.sandbox.services.listenbrainz import MOST_SIMILAR, TOP_LISTENERS
from bandkin.sandbox.world import Artist, Document, Fan, Paths, Playlist, Track, World

T = TypeVar("T")
Row = Mapping[str, Any]


class UnreadableFile(ValueError):
    """A file is missing, or not in the form that the sandbox reads."""


def load_world(*, tags: Paths, listens: Paths, playlists: Paths, documents: Paths) -> World:
    spellings: dict[str, str] = {}

    def named(artist: str) -> str:
        return spellings.setdefault(artist.casefold(), artist)

    def playlist(row: Row) -> Playlist:
        titles = row.get("titles") or ["Untitled"] * len(row["artists"])
        entries = zip(row["artists"], titles, strict=True)
        tracks = [Track(named(artist) if artist else None, title) for artist, title in entries]
        return Playlist(tracks, f"Playlist {row.get('id', '')}".strip())

    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for artist, tag, count in _read(tags, _table, lambda r: _counted(r, "artist", "tag", "count")):
        votes[named(artist)][tag] += count
    plays: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for user, artist, count in _read(
        listens, _table, lambda r: _counted(r, "user", "artist", "plays")
    ):
        plays[user][named(artist)] += count
    lists = list(_read(playlists, _json_lines, playlist))
    pages = list(_read(documents, _json_lines, _document))

    baskets = Baskets([*plays.values(), *map(_artists_of, lists)] or _by_tag(votes))
    titles = {page.title.casefold(): page.title for page in pages}
    artists = [
        Artist(
            name,
            tags=votes[name],
            similar=Neighbours(name, baskets),
            popularity=max(len(baskets.holding[name]), *votes[name].values(), 1),
            article=titles.get(key),
        )
        for key, name in spellings.items()
    ]
    fans = [Fan(f"fan-{user}", top_artists=counts) for user, counts in plays.items()]
    return World(artists, fans=fans + _curators(lists, fans), documents=pages)


def _read(
    paths: Paths, parse: Callable[[Iterable[str]], Iterable[Row]], build: Callable[[Row], T]
) -> Iterator[T]:
    for given in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        for path in sorted(given.iterdir()) if given.is_dir() else [given]:
            opener = gzip.open if path.suffix == ".gz" else open
            try:
                with opener(path, "rt", encoding="utf-8-sig", newline="\n") as lines:
                    yield from map(build, parse(lines))
            except KeyError as missing:
                raise UnreadableFile(f"{path}: a row has no field {missing}.") from None
            except (OSError, EOFError, ValueError, TypeError, AttributeError, csv.Error) as problem:
                raise UnreadableFile(f"{path}: cannot be read: {problem}.") from None


def _table(lines: Iterable[str]) -> Iterable[Row]:
    return csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def _json_lines(lines: Iterable[str]) -> Iterable[Row]:
    return (orjson.loads(line) for line in lines if line.strip())


def _counted(row: Row, owner: str, item: str, count: str) -> tuple[str, str, int]:
    return row[owner], row[item], int(row[count])


def _document(row: Row) -> Document:
    return Document(row["title"], row["text"], id=int(row.get("id", 0)), url=row.get("url", ""))


def _artists_of(playlist: Playlist) -> list[str]:
    tracks = (track for track in playlist.tracks if isinstance(track, Track))
    return list(dict.fromkeys(track.artist for track in tracks if track.artist))


def _by_tag(votes: Mapping[str, Iterable[str]]) -> list[Collection[str]]:
    tagged = defaultdict(list)
    for artist, tags in votes.items():
        for tag in tags:
            tagged[tag].append(artist)
    return list(tagged.values())


def _curators(playlists: list[Playlist], fans: list[Fan]) -> list[Fan]:
    """Deal the playlists to as many fans as an artist's list of top listeners holds.

    Each plays its playlists' artists more than anybody else does, so any artist in a playlist
    leads to the playlist's owner.
    """
    record: Counter[str] = Counter()
    for fan in fans:
        for artist, count in fan.top_artists.items():
            record[artist] = max(record[artist], count)
    curators = []
    for number in range(min(TOP_LISTENERS, len(playlists))):
        own = playlists[number::TOP_LISTENERS]
        counts = Counter(chain.from_iterable(map(_artists_of, own)))
        top = {artist: count + record[artist] for artist, count in counts.items()}
        curators.append(Fan(f"curator-{number + 1}", top_artists=top, playlists=own))
    return curators


class Baskets:
    """Groups of artists: a listener's, a playlist's or a tag's."""

    def __init__(self, baskets: Iterable[Collection[str]]) -> None:
        self.holding: defaultdict[str, list[Collection[str]]] = defaultdict(list)
        for basket in baskets:
            for artist in basket:
                self.holding[artist].append(basket)

    def nearest(self, artist: str) -> dict[str, float]:
        """By the cosine of the baskets shared, scaled so that the nearest has 1."""
        shared = Counter(chain.from_iterable(self.holding[artist]))
        del shared[artist]
        scores = {other: n / math.sqrt(len(self.holding[other])) for other, n in shared.items()}
        nearest = ranked(scores)[:MOST_SIMILAR]
        return {other: scores[other] / scores[nearest[0]] for other in nearest}


class Neighbours(Mapping[str, float]):
    """An artist's similar list, worked out when first asked for: most never are."""

    def __init__(self, artist: str, baskets: Baskets) -> None:
        self._artist = artist
        self._baskets = baskets

    @cached_property
    def _scores(self) -> dict[str, float]:
        return self._baskets.nearest(self._artist)

    def __getitem__(self, artist: str) -> float:
        return self._scores[artist]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scores)

    def __len__(self) -> int:
        return len(self._scores)
