"""From a user's files and names to the distinct, real artists to put into the collection."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from crawler.errors import BandkinError, UsageError
from crawler.files.artists import SUFFIXES, listed_artist, read_artists
from crawler.files.credits import discogs_number
from crawler.files.finding import STANDARD_INPUT, find_inputs, size_on_disk
from crawler.files.inputs import ARCHIVE_SUFFIXES, Input, Options, PathLike, shown
from crawler.files.lists import UNREAD_SUFFIXES, is_enumeration
from crawler.files.music import AUDIO_SUFFIXES
from crawler.files.tally import Tally
from crawler.names import VARIOUS_ARTISTS_MBID, is_placeholder, name_key, split_guests
from crawler.progress import progress
from crawler.records import Artist

MAX_NAME = 1_000
_FILE_SUFFIXES = SUFFIXES | ARCHIVE_SUFFIXES | UNREAD_SUFFIXES | {".lst", ".md"}
_PATH_SHAPE = re.compile(r"(\.{1,2}|~|[A-Za-z]:)[/\\].*|/\w.*|.*\w/")


def is_file_name(argument: str) -> bool:
    """Whether an argument means a file, be it there or not. "AC/DC" and "will.i.am" do not."""
    path = Path(argument)
    if argument == STANDARD_INPUT or path.suffix.lower() in _FILE_SUFFIXES:
        return True
    # Unlike Path's methods, these are simply false for a name that is too long to be a path.
    if _PATH_SHAPE.fullmatch(argument) or os.path.lexists(argument):
        return True
    if path.parent != Path():
        return bool(path.name) and os.path.isdir(path.parent)  # noqa: PTH112
    # With a wrong or missing extension, the name of a file that is here.
    return any(os.path.isfile(path.stem + suffix) for suffix in (".txt", ".csv", ".tsv"))  # noqa: PTH113


def lists_in_folders(arguments: Iterable[object]) -> list[Path]:
    """The files, other than music, that are read for those arguments that name a folder."""
    lists = []
    for given in arguments:
        if isinstance(given, list | tuple):  # whose strings are names
            lists += lists_in_folders(item for item in given if isinstance(item, os.PathLike))
        elif isinstance(given, str | os.PathLike) and os.path.isdir(os.path.expanduser(given)):  # noqa: PTH111, PTH112
            sources = find_inputs(given, SUFFIXES)
            if not any(source.suffix in AUDIO_SUFFIXES for source in sources):
                lists += [source.path for source in sources]
    return lists


class ArtistCollector:
    """Collects artists: placeholders are skipped, and guests become artists of their own.

    The names in `keep` are real acts, which are taken as they are.
    """

    def __init__(self, keep: Iterable[str] = ()) -> None:
        self.tally = Tally()
        self._keep = {name_key(name) for name in keep}
        self._artists: dict[tuple[str, str, str], Artist] = {}  # by name key, id and hint
        self._named: dict[str, tuple[str, str, str]] = {}  # the first artist of each id

    def add_name(self, name: str, *, typed: bool = False) -> None:
        """`typed` says that it is an argument of its own, and not an item of a list."""
        if typed and not self._is_kept(name):
            if is_enumeration(name):
                raise UsageError(
                    f"{name!r} looks like several names. Give each by itself; if it is one"
                    " artist, use --keep."
                )
            name = name.removesuffix(",")
        self.add(listed_artist(shown(name)))

    def add_path(self, path: PathLike | Input, field: str, options: Options) -> None:
        sources = find_inputs(path, SUFFIXES, options)
        named, label = False, shown(str(path))
        with progress(f"Reading {label}", size_on_disk(sources)) as task:
            sources = [replace(source, tally=self.tally, task=task) for source in sources]
            for artist in read_artists(sources, field):
                named = self.add(artist) or named
        if not named:
            raise BandkinError(" ".join([f"{label}: found no artists.", *self.tally.lines()]))

    def add(self, artist: Artist) -> bool:
        """Returns whether it named anyone."""
        name = unicodedata.normalize("NFC", " ".join(artist.name.split()))
        if len(name) > MAX_NAME:
            self.tally.skip(f"names of more than {MAX_NAME:,} characters", repr(name[:30]))
            return False
        main, *guests = [name] if self._is_kept(name) else split_guests(name)
        if guests:
            self.tally.note("Credits with feat. were split; --keep NAME leaves one whole.")
        found = [self._put(artist._replace(name=main)), *(self._put(Artist(g)) for g in guests)]
        return any(found)

    def _is_kept(self, name: str) -> bool:
        return bool(self._keep) and name_key(name) in self._keep

    def _put(self, artist: Artist) -> bool:
        name = artist.name
        if not self._is_kept(name):
            name = discogs_number(name)[0]
        key, artist = name_key(name), artist._replace(name=name)
        if not key:
            return False
        # An id of its own shows that "Unknown" or "VA" is a real act.
        nobody = artist.mbid == VARIOUS_ARTISTS_MBID or (
            is_placeholder(key) and (not artist.mbid or key.startswith("["))
        )
        if nobody and key not in self._keep:
            self.tally.skip("placeholders (--keep NAME adds a real act)", repr(artist.name))
            return False
        identity = (key, artist.mbid, "" if artist.mbid else artist.hint)
        first = self._named.setdefault(artist.mbid, identity) if artist.mbid else identity
        if first != identity:
            # Last.fm gives "A & B" the id of A. Any other name of an id is an alias.
            joint = re.search(rf"(^|[,&] | and | x ){re.escape(first[0])}($|,| & | and | x )", key)
            identity, artist = (
                first,
                artist._replace(aliases=[] if joint else [name, *artist.aliases]),
            )
        self._artists[identity] = _merged(self._artists.get(identity), artist)
        return True

    def __iter__(self) -> Iterator[Artist]:
        """In order of appearance. A bare name that also came with one id or hint is that artist."""
        identified = defaultdict(list)
        for identity in self._artists:
            if any(identity[1:]):
                identified[identity[0]].append(identity)
        artists = dict(self._artists)
        for key, (identity, *namesakes) in identified.items():
            if not namesakes and (key, "", "") in artists:
                artists[identity] = _merged(artists[identity], artists.pop((key, "", "")))
        return iter(artists.values())


def _merged(known: Artist | None, again: Artist) -> Artist:
    if known is None or not again.aliases:
        return known or again
    return known._replace(aliases=list(dict.fromkeys([*known.aliases, *again.aliases])))
