"""MusicBrainz's artist dump as a local catalogue, which gives what a search would.

It is a SQLite file of its own that never changes once built, so projects can share it.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
import orjson

from crawler.atomic import clear_partials, partial_beside
from crawler.dumps.archives import Content
from crawler.errors import BandkinError
from crawler.names import VARIOUS_ARTISTS_MBID, name_key
from crawler.sources.name_matching import Hit, search_key, search_keys
from crawler.store.dumps import CATALOGUE, Dump

FILE_NAME = "musicbrainz-catalogue.db"
VERSION = 1  # raise it when the layout or `search_key` changes
TITLE = "MusicBrainz's artist dump"
LICENCE = "CC0; tags CC BY-NC-SA 3.0"

_DISCOGS_LINK = re.compile(r"discogs\.com/artist/(\d{1,15})")
_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -200000;
CREATE TABLE about (digest TEXT, made_at REAL, downloaded INTEGER, artists INTEGER);
CREATE TABLE artists (id INTEGER PRIMARY KEY, mbid TEXT, record BLOB);
CREATE TABLE names (key TEXT, artist INTEGER);
CREATE TABLE tags (tag TEXT, votes INTEGER, artist INTEGER);
CREATE TABLE discogs (id INTEGER, artist INTEGER);
"""
_INDEXES = f"""
CREATE INDEX artists_by_mbid ON artists (mbid);
CREATE INDEX names_by_key ON names (key, artist);
CREATE INDEX tags_by_votes ON tags (tag, votes DESC, artist);
CREATE INDEX discogs_by_id ON discogs (id, artist);
PRAGMA user_version = {VERSION};
"""


class _Part(msgspec.Struct, omit_defaults=True, gc=False, rename="kebab"):
    """The decoder skips every field that is not declared, which is most of the dump."""


class _Named(_Part):
    name: str


class _Tag(_Part):
    name: str
    count: int


class _Life(_Part):
    begin: str | None = None
    end: str | None = None


class _Url(_Part):
    resource: str


class _Relation(_Part):
    url: _Url | None = None


class _Artist(_Part):
    id: Annotated[str, msgspec.Meta(min_length=36, max_length=36)]
    name: str
    disambiguation: str | None = None
    type: str | None = None
    country: str | None = None
    area: _Named | None = None
    life_span: _Life | None = None
    aliases: list[_Named] | None = None
    tags: list[_Tag] | None = None
    relations: list[_Relation] | None = None
    in_wikidata: bool = False
    in_discogs: bool = False


def build_catalogue(folder: Path, content: Content, dump: Dump) -> int:
    """Replace the folder's catalogue, once the new one is whole. Returns its number of artists."""
    clear_partials(folder)
    with partial_beside(folder / FILE_NAME) as partial:
        try:
            with closing(sqlite3.connect(partial)) as db:
                db.executescript(_TABLES)
                digest, size = _fill(db, content)
                content.read_to_the_end()
                about = f"{digest} {dump.made_at:.0f}", dump.made_at, dump.downloaded, size
                db.execute("INSERT INTO about VALUES (?, ?, ?, ?)", about)
                db.executescript(_INDEXES)
        except sqlite3.OperationalError as error:
            raise BandkinError(
                f"{folder}: {error}. Free some disk space there, or set `dumps` to another folder."
            ) from None
        partial.replace(folder / FILE_NAME)
    return size


def _fill(db: sqlite3.Connection, content: Content) -> tuple[str, int]:
    decode, encode = msgspec.json.Decoder(_Artist).decode_lines, msgspec.json.Encoder().encode
    digest, number = hashlib.sha256(), 0
    for block in content.blocks():
        artists, names, tags, links = [], [], [], []
        for artist in decode(block):
            if artist.id == VARIOUS_ARTISTS_MBID:
                continue
            number += 1
            for relation in artist.relations or ():
                if relation.url:
                    address = relation.url.resource
                    if "wikidata.org/" in address or "wikipedia.org/" in address:
                        artist.in_wikidata = True
                    elif "discogs" in address and (link := _DISCOGS_LINK.search(address)):
                        artist.in_discogs = True
                        links.append((int(link[1]), number))
            artist.relations = None
            names.append((search_key(name_key(artist.name)), number))
            if artist.aliases:
                names += [(search_key(name_key(alias.name)), number) for alias in artist.aliases]
            if artist.tags:
                tags += [(name_key(t.name), t.count, number) for t in artist.tags if t.count > 0]
            artists.append((number, artist.id, encode(artist)))
        digest.update(b"".join([row[2] for row in artists]))
        db.executemany("INSERT INTO artists VALUES (?, ?, ?)", artists)
        db.executemany("INSERT INTO names VALUES (?, ?)", names)
        db.executemany("INSERT INTO tags VALUES (?, ?, ?)", tags)
        db.executemany("INSERT INTO discogs VALUES (?, ?)", links)
    if not number:
        raise ValueError("it holds no artist")
    return digest.hexdigest()[:16], number


class Catalogue:
    """Its artists are in the shape of a search's hits, with `in-wikidata` and `in-discogs`."""

    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path
        if self._rows("PRAGMA user_version") != [(VERSION,)]:
            raise self._unusable("it was built by another version of bandkin")
        ((self.digest, self.made_at, downloaded, self.size),) = self._rows("SELECT * FROM about")
        self.dump = Dump(CATALOGUE, TITLE, self.made_at, LICENCE, bool(downloaded))

    def by_name(self, name: str) -> list[Hit]:
        """Every artist that the name may mean, and some that it does not."""
        among = "SELECT artist FROM names WHERE key IN (?, ?)"
        return self._hits(f"WHERE id IN ({among}) ORDER BY id", search_keys(name))

    def by_id(self, mbid: str) -> list[Hit]:
        return self._hits("WHERE mbid = ? LIMIT 1", [mbid])

    def by_discogs_id(self, discogs_id: int) -> list[Hit]:
        return self._hits("WHERE id IN (SELECT artist FROM discogs WHERE id = ?)", [discogs_id])

    def by_tag(self, tag: str, ids: Sequence[str], offset: int, limit: int) -> list[Hit] | None:
        """Those with an id in a range, the most voted first. None if no artist has the tag."""
        if not self._rows("SELECT 1 FROM tags WHERE tag = ? LIMIT 1", [name_key(tag)]):
            return None
        return self._hits(
            "JOIN tags ON artist = id WHERE tag = ? AND +mbid BETWEEN ? AND ?"
            " ORDER BY votes DESC, artist LIMIT ?, ?",
            [name_key(tag), *ids, offset, limit],
        )

    def _hits(self, clauses: str, values: Sequence[Any]) -> list[Hit]:
        rows = self._rows(f"SELECT record FROM artists {clauses}", values)
        try:
            return [orjson.loads(record) for (record,) in rows]
        except orjson.JSONDecodeError:
            raise self._unusable("it is damaged") from None

    def _rows(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._unusable(str(error)) from None

    def _unusable(self, reason: str) -> BandkinError:
        return BandkinError(
            f"{self._path}: {reason}. Delete it; `bandkin harvest --dumps` or `bandkin import dump`"
            " builds it again."
        )


@contextmanager
def open_catalogue(folder: Path) -> Iterator[Catalogue | None]:
    """None if the folder has none."""
    path = (folder / FILE_NAME).absolute()
    if not path.exists():
        yield None
        return
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        yield Catalogue(db, path)
