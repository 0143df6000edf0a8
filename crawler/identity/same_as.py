"""The user's word that two spellings are one artist."""

import sqlite3

from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.identity.artists import Artists, load_artists
from crawler.names import name_key
from crawler.progress import log
from crawler.store.same_as import join_names, part_names, same_as


def join(db: sqlite3.Connection, name: str, artist: str) -> None:
    """Make `name` a spelling of `artist`. Either may be outside the collection."""
    artists = load_artists(db)
    name, artist = " ".join(name.split()), " ".join(artist.split())
    if name_key(name) == name_key(artist):
        raise UsageError("Give two different spellings. Case and quotes never tell artists apart.")
    found = {each: _find(artists, each) for each in (name, artist)}
    if found[artist] is None and found[name] is None:
        hint = did_you_mean(artist, artists.names)
        raise BandkinError(f"Neither the collection nor the evidence names {artist!r}.{hint}")
    for each, row in found.items():
        if row is None:
            hint = did_you_mean(each, artists.names)
            log.warning("Nothing is stored under %r yet.%s", each, hint)
    name, artist = (_spelling(artists, each, found[each]) for each in (name, artist))
    join_names(db, name, artist)
    log.info("%s and %s are one artist.", name, artist)


def part(db: sqlite3.Connection, names: list[str]) -> list[str]:
    """Undo `join` for those of `names` that were joined to another, and return them."""
    keys = set(map(name_key, same_as(db)))
    parted = [name for name in names if name_key(name) in keys]
    if parted:
        part_names(db, parted)
        log.info("No longer joined to another artist: %s.", ", ".join(parted))
    return parted


def _find(artists: Artists, name: str) -> int | None:
    found = artists.matches(name, everyone=True)
    if len(found) > 1 and found[-1] < artists.size:
        raise BandkinError(
            f"{name!r} can mean {len(found)} artists, so it cannot be joined by name."
            " Give the other spelling that artist's MusicBrainz id: bandkin resolve NAME ID."
        )
    return found[0] if found else None


def _spelling(artists: Artists, given: str, row: int | None) -> str:
    """For an id, or the same name in another case, the spelling that is stored."""
    if row is None:
        return given
    own = (artists.ids[row], artists.mbids[row], name_key(artists.names[row]))
    return artists.names[row] if name_key(given) in own else given
