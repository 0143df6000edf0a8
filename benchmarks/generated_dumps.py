"""Dumps of the publishers' sizes and layouts, with made-up artists and listeners.

Compressing 17 GB would take an hour, so only the artists that listeners play are all different.
The rest of the artist dump is one compressed block, repeated.
"""

import lzma
import random
import shutil
import tarfile
import tempfile
import uuid
from itertools import chain, islice

import numpy as np
import orjson
import zstandard

from analysis.tags.vocabulary import Vocabulary
from crawler.config.tags import TagSettings

ARTISTS, BYTES_PER_ARTIST, PLAYED_ARTISTS = 3_000_000, 5_600, 700_000
LISTENERS, ENTRIES, ENTRIES_WITHOUT_ID = 100_000, 34_000_000, 9_700_000
REPEATED_BLOCK = 5_000
SCENES, OWN_SCENES_SHARE = 300, 0.7
STAMP = "20261230-001002"
SYLLABLES = [c + v for c in "bdfghklmnprstvz" for v in ("a", "e", "i", "o", "u", "é", "an", "or")]


def name(number):
    digits = np.unravel_index(number * 7_919 % len(SYLLABLES) ** 4, [len(SYLLABLES)] * 4)
    return "{}{} {}{}".format(*(SYLLABLES[digit] for digit in digits)).title()


def mbid(number):
    return str(uuid.UUID(int=(number + 1) * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128))


def genres():
    known = Vocabulary(TagSettings()).tags.values()
    return random.Random(0).sample(sorted(tag.name for tag in known if tag.kind == "genre"), SCENES)


def _artist(number, tags, relations):
    link = {"type": "discogs", "target-type": "url", "direction": "forward"}
    sites = ("www.discogs.com/artist/", "www.wikidata.org/wiki/Q")
    return {
        "id": mbid(number),
        "name": name(number),
        "sort-name": name(number),
        "disambiguation": "",
        "type": ("Group", "Person")[number % 2],
        "gender": None,
        "country": ("US", "GB", "DE", "JP", None)[number % 5],
        "life-span": {"begin": str(1950 + number % 73), "end": None, "ended": False},
        "aliases": [{"name": f"{name(number)} Band", "locale": None}] * (number % 3 == 0),
        "tags": [{"name": tag, "count": 3 - rank} for rank, tag in enumerate(tags)],
        "relations": [link | {"url": {"resource": f"https://{s}{number + 1}"}} for s in sites]
        + relations,
    }


def _credit(chance):
    """One of the relationships to recordings that make up most of the real dump."""
    title = " ".join(name(chance.randrange(10**7)) for _ in range(2))
    recording = {"id": mbid(chance.getrandbits(60)), "title": title, "disambiguation": ""}
    return {
        "type": "instrument",
        "type-id": mbid(chance.randrange(9)),
        "target-type": "recording",
        "direction": "forward",
        **dict.fromkeys(("begin", "end")),
        "ended": False,
        "attributes": ["guitar"],
        "attribute-ids": {"guitar": mbid(chance.randrange(9))},
        "source-credit": "",
        "target-credit": "",
        "recording": recording | {"length": chance.randrange(400_000), "video": False},
    }


def _lines(records):
    return b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)


def _write_archive(path, member, parts, compress):
    """`parts` are pairs of a size and its compressed bytes."""
    header = tarfile.TarInfo(member)
    with tempfile.TemporaryFile(dir=path.parent) as body, path.open("wb") as file:
        for size, packed in parts:
            header.size += size
            body.write(packed)
        file.write(compress(header.tobuf()))
        body.seek(0)
        shutil.copyfileobj(body, file)
        file.write(compress(bytes(-header.size % 512 + 1024)))


def write_artist_dump(path, share):
    played, scene_genres, chance = round(PLAYED_ARTISTS * share), genres(), random.Random(1)
    others = round(ARTISTS * share) - played

    def tags(number):  # the more played, the more often tagged
        tagged = chance.random() < 1.2 - (number / played) ** 0.25
        return list({scene_genres[number % SCENES]: 0, chance.choice(scene_genres): 0}) * tagged

    def parts():
        artists, written = (_artist(n, tags(n), []) for n in range(played)), 0
        while lines := _lines(islice(artists, 20_000)):
            written += len(lines)
            yield len(lines), lzma.compress(lines, preset=0)
        room = (ARTISTS * share * BYTES_PER_ARTIST - written) / others - written / played
        credits = room / len(orjson.dumps(_credit(chance)))
        block = _lines(
            _artist(
                played + n, [], [_credit(chance) for _ in range(int(credits + chance.random()))]
            )
            for n in range(REPEATED_BLOCK)
        )
        yield from [(len(block), lzma.compress(block, preset=3))] * round(others / REPEATED_BLOCK)

    _write_archive(path, "mbdump/artist", parts(), lzma.compress)


def write_statistics_dump(path, share):
    """Artist n is the nth most played, and of scene n mod SCENES. A listener has two scenes."""
    played, listeners = round(PLAYED_ARTISTS * share), round(LISTENERS * share)
    chance = np.random.default_rng(2)
    starts = [
        b'{"artist_name":"%b","artist_mbid":"%b","listen_count":'
        % (name(n).encode(), mbid(n).encode())
        for n in range(played)
    ]
    counts = [b"%d}," % (1 + 3_000 // rank) for rank in range(1, 2_001)]
    nameless = [b'{"artist_name":"%b","artist_mbid":null,"listen_count":1},' % name(n).encode()
                for n in range(played, played + 5_000)]  # fmt: skip

    def ranks(limit, size):
        return (limit ** chance.random(size)).astype(int) - 1  # Zipf's law

    def listener(number, size):
        own = ranks(played // SCENES + 1, 4 * size) * SCENES
        own += chance.choice(chance.integers(SCENES, size=2), 4 * size)
        drawn = np.where(
            chance.random(4 * size) < OWN_SCENES_SHARE, own, ranks(played + 1, 4 * size)
        )
        artists = list(dict.fromkeys(drawn.tolist()))[:size]
        entries = chain.from_iterable(zip(map(starts.__getitem__, artists), counts, strict=False))
        first = number % 4_000
        unmatched = nameless[first : first + size * ENTRIES_WITHOUT_ID // ENTRIES]
        data = b"".join(chain(entries, unmatched))[:-1]
        return b'{"user_id":%d,"count":%d,"from_ts":0,"to_ts":0,"data":[%b]}\n' % (
            number,
            size,
            data,
        )

    def parts():
        sizes = chance.integers(1, 2 * ENTRIES // LISTENERS, listeners).tolist()
        made = map(listener, range(listeners), sizes)
        while lines := b"".join(islice(made, 1_000)):
            yield len(lines), zstandard.compress(lines)

    member = f"listenbrainz-statistics-dump-{STAMP}/lbdump/statistics/artists_all_time.jsonl"
    _write_archive(path, member, parts(), zstandard.compress)
