import os
import random
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import bandkin
from crawler.records import Artist, Document, Identified, Listens, Playlist, Tags
from crawler.store import imports as store
from crawler.store.database import snapshot, transaction, writing
from crawler.store.origins import source_origin
from crawler.store.writer import RecordWriter
from tests.support.files import MBIDS, write

TAGS = "artist,tag,count\nLow,slowcore,5\nCan,krautrock,3\n"


def collection():
    return bandkin.export("artists")["artist"]


def stored_tags():
    table = bandkin.export("tags", everyone=True)
    return sorted(tuple(row) for row in table.select("artist", "tag", "source"))


def count(table):
    with closing(sqlite3.connect("state/bandkin.db")) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_add_takes_names_files_and_standard_input(cli):
    write("mine.txt", "Low\nVarious Artists\n")
    result = cli("add", "AC/DC", "-M-", "mine.txt", "-", "LOW", input="311\n+/-\n")
    assert result.stderr.splitlines() == [
        "Added 5 artists; the collection has 5.",
        "  Skipped placeholders (--keep NAME adds a real act): 1 ('Various Artists').",
    ]
    assert collection() == ["+/-", "-M-", "311", "AC/DC", "Low"]
    assert "No such option: --feild" in cli("add", "mine.txt", "--feild", "x", expect=2).stderr


def test_a_missing_file_is_an_error_and_nothing_is_added(cli):
    write("artists.txt", "Low\n")
    result = cli("add", "Can", "artist.txt", expect=1)
    assert "artist.txt: no such file or folder. Did you mean 'artists.txt'?" in result.stderr
    assert not Path("state").exists()


def test_strings_in_a_list_are_names_and_keep_overrides():
    added = bandkin.add(["a.txt", "VA", "A ft. B", "C ft. D"], keep=["VA", "A ft. B"])
    assert (added.new, added.total) == (5, 5)
    assert collection() == ["A ft. B", "a.txt", "C", "D", "VA"]
    assert bandkin.add("c").known == 1
    with pytest.raises(bandkin.BandkinError, match=r"no artist to add.*'Unknown Artist'"):
        bandkin.add("Unknown Artist")


def test_an_import_says_what_it_read_and_can_be_listed(cli):
    write("my tags.csv", "who,tag,count\nLow,slow,5\nVA,metal,1\nCan,,2\n")
    result = cli("import", "tags", "my tags.csv", "--column", "artist=who", "--licence", "CC0")
    assert result.stderr.splitlines() == [
        "Imported tags as 'my tags': 2 tag lists, 2 tags, 1 artist name.",
        "  Skipped rows with no tag: 1 (line 4).",
        "  Skipped placeholder names: 1 ('VA').",
        "  Columns: artist from 'who', tag, weight from 'count'.",
    ]
    listed = cli("imports").stdout.splitlines()[1].split()
    assert (listed[:4], listed[6]) == (["my", "tags", "tags", "2"], "CC0")


def test_importing_again_changes_nothing_or_replaces():
    path = write("tags.csv", TAGS)
    bandkin.import_tags(path)
    before = Path("state/bandkin.db").read_bytes()
    again = bandkin.import_tags(path.absolute(), shutil.copy(path, "copy.csv"))
    assert [(each.name, each.changed) for each in again] == [("tags", False)] * 2
    assert Path("state/bandkin.db").read_bytes() == before

    bandkin.import_tags(write(path, "artist,tag\nHum,rock\n"))
    assert stored_tags() == [("Hum", "rock", "tags")]
    bandkin.import_tags(path, name="mine")
    bandkin.import_tags(path)
    assert stored_tags() == [("Hum", "rock", "mine")]
    assert count("credits") == 1


def test_sets_never_take_each_others_or_a_sources_name():
    files = ["a/tags.csv", "b/tags.csv", "b/tags.tsv", "b/lastfm.csv"]
    sets = bandkin.import_tags(*(write(file, f"artist,tag\nA,{file}\n") for file in files))
    assert [each.name for each in sets] == ["tags", "b-tags", "b-tags-2", "b-lastfm"]
    with pytest.raises(bandkin.UsageError, match="no source has"):
        bandkin.import_tags(files[0], name="Wikipedia")


def test_one_pipe_does_not_replace_another(cli):
    for text in (TAGS, "artist,tag\nHum,rock\n"):
        cli("import", "tags", "-", input=text)
    assert bandkin.imports()["name"] == ["stdin", "stdin-2"]


@pytest.mark.parametrize("broken", ["artist,tag,count\n", TAGS * 2 + "Hum,rock,many\n"])
def test_a_failed_import_keeps_the_earlier_set_and_holds_back_no_other(broken):
    bandkin.import_tags(write("tags.csv", TAGS))
    with pytest.raises(bandkin.BandkinError, match=r"tags\.csv"):
        bandkin.import_tags(write("tags.csv", broken), write("more.csv", "artist,tag\nA,x\n"))
    assert [row[0] for row in stored_tags()] == ["A", "Can", "Low"]


def test_a_killed_import_shows_nothing_and_is_swept_by_the_next(cli):
    write("p.jsonl", '{"artists": ["A", "B"]}\n' * 9)
    die_half_way = (
        "import os, signal, crawler.store.imports as s; s.CHUNK_RECORDS = 2; chunks = s._chunks\n"
        "def dying(rows): yield next(chunks(rows)); os.kill(os.getpid(), signal.SIGKILL)\n"
        "s._chunks = dying"
    )
    cli("import", "playlists", "p.jsonl", prelude=die_half_way, expect=-signal.SIGKILL)
    assert (count("playlists"), len(bandkin.imports())) == (2, 0)
    bandkin.import_playlists("p.jsonl")
    assert (count("playlists"), count("credits"), count("origins")) == (9, 2, 1)


def test_a_harvest_can_write_while_an_import_runs(monkeypatch):
    monkeypatch.setattr(store, "RESERVED_IDS", 3)
    monkeypatch.setattr(store, "CHUNK_RECORDS", 2)
    state = bandkin.load_config().state

    def interleaved():
        for number in range(7):
            with writing(state) as db, transaction(db):
                writer = RecordWriter(db, source_origin(db, "lastfm", "", ""), 10)
                writer.add([Tags(f"H{number}", [f"h{number}"])])
                writer.flush()
            yield Tags(f"I{number}", [f"i{number}"])

    store.store_import(state, "mine", "tags", interleaved())
    assert [(artist.lower(), tag) for artist, tag, _ in stored_tags()] == [
        (f"{who}{number}",) * 2 for who in "hi" for number in range(7)
    ]


def test_large_documents_are_stored_a_few_at_a_time():
    state, stored = bandkin.load_config().state, []

    def documents():
        for number in range(3):
            with snapshot(state) as db:
                stored.append(db.execute("SELECT count(*) FROM documents").fetchone()[0])
            yield Document(str(number), "", "a" * store.CHUNK_BYTES)

    store.store_import(state, "mine", "documents", documents())
    assert stored == [0, 1, 2]


def test_a_file_name_that_is_not_utf8():
    (imported,) = bandkin.import_tags(write(os.fsdecode(b"caf\xe9.csv"), TAGS))
    assert imported.name == "caf\ufffd"


NAMES = [
    *["10,000 Maniacs", "Tyler, The Creator", '"Weird Al" Yankovic', '"Heroes"', "a;b|c"],
    *["=SUM(1)", "+44", "-M-", "'-", "'Til Tuesday", "311", "NaN", "#1 Dads", "宇多田ヒカル"],
]


def random_evidence(seed):
    chance = random.Random(seed)

    def some(count):
        return chance.sample(NAMES, count)

    return {
        "tags": [
            Tags(name, some(3), [chance.randint(1, 4000) / 8 for _ in range(3)]) for name in NAMES
        ],
        "listens": [Listens(str(n), some(4), chance.sample(range(1, 9999), 4)) for n in range(5)],
        "playlists": [
            Playlist(
                str(n),
                [*some(3), Identified("Nirvana", chance.choice(MBIDS[:2]))],
                some(4),
                chance.choice(NAMES[:2]),
                sorted(chance.choices(range(1, 9), k=4)),
                12,
            )
            for n in range(5)
        ],
    }


@pytest.mark.parametrize(
    ("seed", "extension"), list(enumerate(["tsv", "csv", "json", "jsonl", "csv.gz"]))
)
def test_exports_read_back(stock, seed, extension):
    namesakes = [Artist("Nirvana", mbid) for mbid in MBIDS[:2]]
    stock([*NAMES, *namesakes], **random_evidence(seed))
    copy = {"state": "copy"}
    for kind, read, columns in (
        ("artists", bandkin.add, ("artist", "mbid")),
        ("tags", bandkin.import_tags, ("artist_id", "tag", "weight")),
        ("listens", bandkin.import_listens, ("artist_id", "plays")),
        (
            "playlists",
            bandkin.import_playlists,
            ("playlist", "position", "artist_id", "title", "length"),
        ),
    ):
        original = bandkin.export(kind, f"{kind}.{extension}").select(*columns)
        read(f"{kind}.{extension}", config=copy)
        assert len(original) >= len(NAMES)
        assert sorted(bandkin.export(kind, config=copy).select(*columns)) == sorted(original)
