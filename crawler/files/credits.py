"""Whom a row or a track credits: several artists in one text, and which id is whose."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from crawler.files.headings import plain
from crawler.files.inputs import Input, PathLike
from crawler.files.table import Row, TableReader
from crawler.files.values import split_values, trimmed, written_out
from crawler.names import find_mbid, find_mbids, split_guests
from crawler.records import Credit, credit

_DISCOGS_NUMBER = re.compile(r"(?<=\S) \(([2-9]|[1-9]\d\d?)\)$")
_UNESCAPED_COMMA = re.compile(r"(?<!\\),\s*")
_TIGHT_SEPARATOR = re.compile(r";|(?<![\\\d]),(?=\S)")
_WITH = re.compile(r"[ (]w/")
_EXPORTIFY_HEADING = "artist name(s)"
_NOT_MUSIC = ("spotify:episode:", "spotify:show:")
_SHORTEST_NAME = 3  # chosen: a slash beside fewer letters is part of a name, as in AC/DC
_REMEMBERED_CELLS = 1 << 16


def cell_credit(name: str, mbid: str) -> Credit:
    return credit(name, find_mbid(mbid)) if mbid else name


def discogs_number(name: str) -> tuple[str, str]:
    """ "Daughter (2)" as the name, and the number by which Discogs tells namesakes apart."""
    found = _DISCOGS_NUMBER.search(name) if name.endswith(")") else None
    return (name[: found.start()], found[1]) if found else (name, "")


def paired(
    artists: Sequence[str], listed: Sequence[str] = (), ids: Sequence[str] = ()
) -> list[Credit]:
    """The credits of a track, from its artist field, a list of its single artists, and their ids.

    Names get ids only where there is one for each, so "A & B" never gets that of A.
    """
    artists, listed = split_values(artists), split_values(listed)
    mbids = find_mbids(" ".join(ids))
    if listed == artists and not listed[1:] and not mbids[1:]:
        listed = []
    elif len(listed) == 1 and not any(listed[0] in name for name in artists):
        listed = _slash_parts(listed[0])  # ID3v2.3 joins values so; the credit shows it did
    names = listed or artists
    if not mbids:
        return list(names)
    for choice in (
        names,
        [part for name in names for part in _slash_parts(name)],
        trimmed(part for name in names for part in name.split("/")),
        [part for name in names for part in split_guests(name)],
    ):
        if len(choice) == len(mbids):
            return list(map(credit, choice, mbids))
    if len(names) == 1 and split_guests(names[0])[1:]:
        return [credit(names[0], mbids[0])]  # which goes to the main artist
    return list(names)


def split_slashes(artist: str, *, tight: bool, whole_in: Sequence[str] = ()) -> list[str]:
    """ "A / B" is two artists; with `tight`, as in ID3v2.3, so is "A/B".

    It is one if it is one of `whole_in`, such as the album's artist or the name of a folder.
    """
    if "/" not in artist or plain(artist) in map(plain, whole_in):
        return [artist]
    parts = trimmed(artist.split(" / "))
    return [each for part in parts for each in _slash_parts(part)] if tight else parts


def _slash_parts(name: str) -> list[str]:
    """ "AC/DC/Low" as AC/DC and Low."""
    if _WITH.search(name):
        return [name]
    parts: list[str] = []
    short = False
    for part in name.split("/"):
        was_short, short = short, len(part.strip()) < _SHORTEST_NAME
        parts += [f"{parts.pop()}/{part}"] if short and was_short else [part]
    parts = [part.strip() for part in parts]
    return parts if min(map(len, parts)) >= _SHORTEST_NAME else [name]


class CreditTable(TableReader):
    """A table with an artist column. Every command reads the credits of its rows alike."""

    def __init__(
        self,
        file: PathLike | Input,
        required: Sequence[str] = (),
        optional: Sequence[str] = (),
        *,
        names: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        roles = (*optional, "mbid", "artist_uris", "uri")
        super().__init__(file, ("artist", *required), roles, names=names)
        self._required = ("artist", *required)
        self._credits = lru_cache(_REMEMBERED_CELLS)(self._split)

    def credited(self, *, nameless: bool = False) -> Iterator[tuple[Sequence[Credit], Row]]:
        """For each row its artists, and the values of `required` and then `optional`.

        With `nameless`, also the rows that lack a required value, and podcasts, with no artists.
        """
        for row in self.rows(() if nameless else self._required):
            if not row[-1].startswith(_NOT_MUSIC):
                yield self._credits(row[0], row[-3], row[-2]), row[1:-3]
            elif nameless:
                yield (), row[1:-3]
            else:
                self.skip("podcasts")

    def _split(self, cell: str, ids: str, uris: str) -> Sequence[Credit]:
        names = [discogs_number(name)[0] for name in self.names(cell, uris)]
        mbids = find_mbids(ids) if ids else []
        if ids not in ("", "[]") and not mbids and plain(self.headings["mbid"]) != "artistid":
            self.skip("ids that are not MusicBrainz ids (the names were read)")
        if len(names) == len(mbids):
            return list(map(credit, names, mbids))
        return paired(names, (), mbids) if mbids else names

    def names(self, cell: str, uris: str = "") -> list[str]:
        """The artists in a cell of the artist column."""
        if "artist" in self.nested:  # JSON has parted them already
            return trimmed([cell])
        if listed := written_out(cell):
            return [name for name, _ in listed]
        heading = self.headings["artist"]
        if heading.lower() == _EXPORTIFY_HEADING:
            return _exportify_names(cell, uris)
        plural = plain(heading) in ("artists", "artistnames") or uris
        return [name for name in trimmed(cell.split(";" if plural else "; ")) if name != "[]"]


def _exportify_names(names: str, uris: str) -> list[str]:
    """There is one URI for each artist, which says where to split."""
    splits = [[names], names.split(";"), _UNESCAPED_COMMA.split(names)]
    if uris:
        count = len(re.split("[,;]", uris))
        parts = next((split for split in splits if len(split) == count), [names])
    else:
        parts = names.split(";") if ";" in names else _TIGHT_SEPARATOR.split(names)
    return trimmed(part.replace("\\,", ",") for part in parts)
