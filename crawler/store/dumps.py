"""What the store knows of the dumps that it has rows from."""

import sqlite3
from typing import NamedTuple

import orjson

from crawler.store.database import transaction
from crawler.store.packing import CreditIds, Row, pack_json, packs, packs_plainly

Db = sqlite3.Connection

LIVE = "origin IN (SELECT id FROM origins WHERE live)"
# The names of the dumps. The last two are also those of their imports.
CATALOGUE, STATISTICS, MASTERS = "musicbrainz-artists", "listenbrainz-statistics", "discogs-masters"


@packs_plainly("dumps")
class Dump(NamedTuple):
    name: str
    title: str
    made_at: float | None
    licence: str
    downloaded: bool


@packs_plainly("catalogued")
class Catalogued(NamedTuple):
    mbid: str
    in_wikidata: bool


class DiscogsArtist(NamedTuple):
    discogs_id: int
    name: str
    styles: dict[str, int]  # genre or style → the number of masters
    first_year: int | None
    last_year: int | None


@packs(DiscogsArtist, "discogs_artists", ", ".join(DiscogsArtist._fields))
def _discogs_artist(record: DiscogsArtist, _: CreditIds) -> Row:
    return *record[:2], pack_json(record.styles), *record[3:]


def read_dumps(db: Db) -> list[Dump]:
    query = f"SELECT {', '.join(Dump._fields)} FROM dumps WHERE {LIVE} ORDER BY name"
    return [Dump(*row) for row in db.execute(query)]


def find_dump(db: Db, name: str) -> Dump | None:
    return next((dump for dump in read_dumps(db) if dump.name == name), None)


def catalogued(db: Db) -> dict[str, bool]:
    """For each id that the catalogue answered for, whether it has a link to Wikidata."""
    return dict(db.execute("SELECT mbid, max(in_wikidata) FROM catalogued GROUP BY mbid"))


def discogs_artists(db: Db) -> list[DiscogsArtist]:
    query = f"SELECT {', '.join(DiscogsArtist._fields)} FROM discogs_artists WHERE {LIVE}"
    return [
        DiscogsArtist(id_, name, orjson.loads(styles), *years)
        for id_, name, styles, *years in db.execute(query)
    ]


def ids_without_facts(db: Db) -> list[str]:
    """The MusicBrainz ids that the evidence names and MusicBrainz has said nothing of."""
    rows = db.execute(
        f"SELECT mbid FROM credits WHERE mbid != '' AND {LIVE} EXCEPT SELECT key FROM artist_facts"
        " WHERE origin = (SELECT id FROM origins WHERE live AND (name, kind) = (?, 'source'))",
        ("musicbrainz",),
    )
    return [mbid for (mbid,) in rows]


def replace_dump(db: Db, origin: int, dump: Dump) -> None:
    """Note a source's new dump, and delete what was copied from the last one without a query."""
    with transaction(db):
        for table in ("dumps", "artist_facts", "tags"):
            db.execute(f"DELETE FROM {table} WHERE origin = ? AND query IS NULL", (origin,))
        db.execute("INSERT INTO dumps VALUES (?, NULL, ?, ?, ?, ?, ?)", (origin, *dump))
