"""The labelled sets for genres and styles, and which of their artists the weights may see."""

import csv
import gzip
import re
import zlib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import DATA
from crawler.files.labels import Label, read_labels
from crawler.names import loose_key, name_key


class VotedGenre(NamedTuple):
    name: str
    is_primary: bool
    share: float  # of the artist's albums, or of its top tag's weight


def is_fitted_to(artist: str) -> bool:
    """About half of all artists, the same in every set."""
    return zlib.crc32(artist.encode()) % 2 == 0


@cache
def labelled(name: str) -> list[Label]:
    """An artist of "gtzan" has the genre of most of its clips."""
    if name != "gtzan":
        return read_labels(DATA / name / "genres.tsv")
    clips = defaultdict(Counter)
    with (DATA / "gtzan/index.tsv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            clips[row["artist"]][row["genre"]] += 1
    return [Label(artist, found.most_common(1)[0][0]) for artist, found in clips.items() if artist]


@cache
def rym_genres() -> dict[str, list[VotedGenre]]:
    genres = defaultdict(list)
    with (DATA / "rym/genres.tsv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            share = int(row["count"]) / int(row["albums"])
            genres[row["artist"]].append(VotedGenre(row["genre"], row["level"] == "primary", share))
    return dict(genres)


@cache
def lastfm_genres() -> dict[str, list[VotedGenre]]:
    """Last.fm's tags, which a harvest without a key does not have."""
    genres = defaultdict(list)
    for row in tag_rows(DATA / "harvest/lastfm_tags/artist_tags.tsv.gz"):
        genres[row["artist"]].append(VotedGenre(row["tag"], True, int(row["count"]) / 100))
    return dict(genres)


def tag_rows(file: Path) -> list[dict[str, str]]:
    with gzip.open(file, "rt", encoding="utf-8", newline="\n") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def style_key(name: str) -> str:
    """Styles match without regard to case and punctuation. The vocabulary plays no part."""
    return re.sub(r"[\W_]+", "", loose_key(name_key(name)))


def first_of_each_genre(rows: list[Label], count: int) -> list[Label]:
    by_genre = defaultdict(list)
    for row in sorted(rows, key=lambda row: zlib.crc32(row.artist.encode())):
        by_genre[row.label].append(row)
    return [row for same in by_genre.values() for row in same[:count]]
