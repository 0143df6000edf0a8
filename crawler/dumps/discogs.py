"""Discogs' masters: genres, styles and years for each artist."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

from crawler.dumps.archives import Content
from crawler.dumps.catalogue import Catalogue
from crawler.names import is_placeholder, name_key
from crawler.records import Credit, Identified, Tags
from crawler.sources.name_matching import spellings
from crawler.store.database import snapshot
from crawler.store.dumps import MASTERS, DiscogsArtist, Dump, discogs_artists, find_dump
from crawler.store.facts import ArtistFacts
from crawler.store.imports import store_import
from crawler.store.origins import live_origins

TITLE = "Discogs' masters dump"
LICENCE = "CC0"

_NAMESAKE_NUMBER = re.compile(r" \(\d+\)$")
_OUTSIDE_THE_RECORDS = re.compile(rb"\A(?:<\?xml[^<>]*>)?\s*(?:<masters>)?")
_NOBODY = {"no artist"}


def read_masters(content: Content) -> list[DiscogsArtist]:
    names: dict[int, str] = {}
    styles: defaultdict[int, list[str]] = defaultdict(list)
    years: defaultdict[int, list[int]] = defaultdict(list)
    for master in _masters(content):
        named = chain(master.iter("genre"), master.iter("style"))
        own = {sys.intern(element.text.strip()) for element in named if element.text}
        year = master.findtext("year", "")
        credited = {
            int(artist.findtext("id", "")): artist.findtext("name", "").strip()
            for artist in master.iterfind("artists/artist")
        }
        for artist, name in credited.items():
            names[artist] = name
            styles[artist] += own
            if year.isdecimal() and int(year):
                years[artist].append(int(year))
    if not names:
        raise ValueError("it holds no master")
    return [
        DiscogsArtist(
            artist,
            name,
            dict(Counter(sorted(styles.pop(artist)))),
            min(years[artist], default=None),
            max(years[artist], default=None),
        )
        for artist, name in sorted(names.items())
        if not (is_placeholder(name_key(name)) or name_key(name) in _NOBODY)
    ]


def _masters(content: Content) -> Iterator[ElementTree.Element]:
    # Each block is parsed inside a root of ours, where no entity can be declared.
    block = b""
    for block in content.blocks(b"</master>"):
        if block.endswith(b"</master>"):
            yield from ElementTree.fromstring(b"<m>%b</m>" % _OUTSIDE_THE_RECORDS.sub(b"", block))
    if block.strip() != (b"</masters>" if b"<masters>" in content.stream.start[:100] else b""):
        raise EOFError


def store_masters(
    state: Path, artists: Sequence[DiscogsArtist], dump: Dump, catalogue: Catalogue | None
) -> int:
    """Join them to MusicBrainz's artists and store them; returns how many could be joined."""
    joined: defaultdict[Credit, list[DiscogsArtist]] = defaultdict(list)
    namesakes = Counter(name_key(_NAMESAKE_NUMBER.sub("", artist.name)) for artist in artists)
    for artist in artists:
        if credit := _credit(artist, namesakes, catalogue):
            joined[credit].append(artist)
    tags = (tags for item in joined.items() if (tags := _tags(*item)).tags)
    records = chain([dump], artists, tags, (_years(*item) for item in joined.items()))
    store_import(
        state,
        MASTERS,
        "tags",
        records,
        checksum=_joined_through(catalogue),
        licence=LICENCE,
        credit="Genres, styles and years from Discogs",
        named=True,
    )
    return sum(map(len, joined.values()))


def rejoin_masters(state: Path, catalogue: Catalogue) -> None:
    """So that it does not matter which of the two dumps came first."""
    with snapshot(state) as db:
        dump = find_dump(db, MASTERS)
        checksums = [origin.checksum for origin in live_origins(db) if origin.name == MASTERS]
        if dump is None or _joined_through(catalogue) in checksums:
            return
        artists = discogs_artists(db)
    if artists:  # a restored store has only what was joined
        store_masters(state, artists, dump, catalogue)


def _joined_through(catalogue: Catalogue | None) -> str:
    return f"joined through {catalogue.digest}" if catalogue else "joined by name"


def _credit(
    artist: DiscogsArtist, namesakes: Counter[str], catalogue: Catalogue | None
) -> Credit | None:
    """By MusicBrainz's link, or else by a name that is one artist's on both sides."""
    if linked := catalogue.by_discogs_id(artist.discogs_id) if catalogue else []:
        return Identified(linked[0]["name"], linked[0]["id"]) if len(linked) == 1 else None
    key = name_key(artist.name)
    if namesakes[key] != 1 or _NAMESAKE_NUMBER.search(key):
        return None
    hits = catalogue.by_name(artist.name) if catalogue else []
    same = [hit for hit in hits if key in spellings(hit)] or hits
    return None if len(same) > 1 or any(hit.get("in-discogs") for hit in same) else artist.name


def _tags(credit: Credit, artists: list[DiscogsArtist]) -> Tags:
    masters = sum((Counter(artist.styles) for artist in artists), Counter[str]()).most_common()
    return Tags(credit, [style for style, _ in masters], [count for _, count in masters])


def _years(credit: Credit, artists: list[DiscogsArtist]) -> ArtistFacts:
    years = [year for artist in artists for year in (artist.first_year, artist.last_year) if year]
    key = name_key(credit) if isinstance(credit, str) else credit.mbid
    return ArtistFacts(key, "", "", min(years, default=None), max(years, default=None))
