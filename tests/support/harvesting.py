"""A sandbox with a configuration that points at it, and ways to see what a harvest stored."""

import sqlite3
import time
from bisect import bisect_left
from contextlib import closing
from pathlib import Path

import orjson

import bandkin
from bandkin.sandbox import Artist, World
from bandkin.sandbox.__main__ import as_toml
from crawler.store.database import snapshot

QUICK = {"backoff": 0.002}


def numbered_world(size):
    names = [f"Artist {number:04}" for number in range(size)]
    return World(
        [
            Artist(
                name,
                tags={"rock": 10, f"tag {number % 7}": 1 + number % 9},
                similar={names[(number + 1) % size]: 1.0} if size > 1 else {},
            )
            for number, name in enumerate(names)
        ]
    )


def configure(sandbox, *sources, add=True, file="config.toml", state=None, **settings):
    """Write a configuration with these sources and settings, and add the world's artists.

    A setting named after a source is a table for that source alone.
    """
    config = sandbox.config(*sources)
    own = {name: settings.pop(name, {}) for name in dict.fromkeys(sources)}
    for name in own:
        config["sources"][name] |= QUICK | settings | own[name]
    folder = f'state = "{state}"\n' if state else ""
    Path(file).write_text(folder + as_toml(config), "utf-8")
    if add:
        names = [artist.name for artist in sandbox.world.artists] if add is True else add
        bandkin.add(names, config=file)
    return file


def counts(source="lastfm", config=None):
    return bandkin.status(config=config).sources[source].queries


def asked_artists(sandbox, since=0):
    return [request.params.get("artist") for request in sandbox.requests_to("lastfm")[since:]]


def busiest_window(requests, seconds):
    """The most requests that arrived within any `seconds`."""
    times = sorted(request.time for request in requests)
    return max(bisect_left(times, start + seconds) - n for n, start in enumerate(times))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


def rows(sql, state="state"):
    with snapshot(Path(state)) as db:
        return db.execute(sql).fetchall()


def stored_tags(state="state"):
    found = rows("SELECT name, tags FROM tags JOIN credits c ON c.id = credit", state)
    assert len(dict(found)) == len(found), "an artist's tags are stored twice"
    return {name: orjson.loads(tags) for name, tags in found}


def everything(state="state"):
    """All that is stored, free of row ids, times and the salt, to compare two harvests."""
    with closing(sqlite3.connect(Path(state) / "bandkin.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        credit = {row[0]: row[1:] for row in db.execute("SELECT id, name, mbid FROM credits")}

        def named(packed):
            return [credit[id_] for id_ in memoryview(packed).cast("i")]

        def table(sql, convert=tuple):
            return sorted(map(convert, db.execute(sql)))

        return {
            "members": table("SELECT name, mbid, status FROM members"),
            "queries": table("SELECT source, kind, state, count(*) FROM queries GROUP BY 1, 2, 3"),
            "tags": table(
                "SELECT credit, tags, weights FROM tags", lambda r: (credit[r[0]], *r[1:])
            ),
            "similar": table(
                "SELECT credit, neighbours, scores FROM similar",
                lambda r: (credit[r[0]], named(r[1]), r[2]),
            ),
            "playlists": table(
                "SELECT credits, positions, titles FROM playlists", lambda r: (named(r[0]), *r[1:])
            ),
            "listens": table("SELECT credits, plays FROM listens", lambda r: (named(r[0]), r[1])),
            "articles": table("SELECT mbid, title FROM articles"),
        }


def state_bytes(state="state"):
    return b"".join(file.read_bytes() for file in Path(state).rglob("*") if file.is_file())
