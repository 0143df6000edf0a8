import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import bandkin
from crawler.store import database
from crawler.store.database import snapshot, writing
from crawler.store.members import count_members

STATE = Path("state")
FILE = STATE / "bandkin.db"


def execute(sql):
    STATE.mkdir(exist_ok=True)
    with closing(sqlite3.connect(FILE, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def test_a_new_database_has_a_version_and_a_write_ahead_log():
    bandkin.add("A")
    assert execute("PRAGMA user_version") == [(1 + len(database.MIGRATIONS),)]
    assert execute("PRAGMA journal_mode") == [("wal",)]


def test_looking_creates_nothing():
    assert bandkin.status().artists == 0
    assert not STATE.exists()


@pytest.mark.parametrize("command", [["status"], ["add", "B"], ["similar"], ["purge", "lastfm"]])
def test_a_newer_database_is_refused_untouched(cli, command):
    bandkin.add("A")
    execute("PRAGMA user_version = 99")
    before = FILE.read_bytes()
    assert "written by a newer bandkin" in cli(*command, expect=1).stderr
    assert FILE.read_bytes() == before


def test_another_programs_file_is_refused_untouched():
    execute("CREATE TABLE theirs (x)")
    before = FILE.read_bytes()
    with pytest.raises(bandkin.BandkinError, match="not a bandkin database"):
        bandkin.add("A")
    assert FILE.read_bytes() == before
    FILE.write_text("Some text that is long enough to be taken for a header. " * 9)
    with pytest.raises(bandkin.BandkinError, match="Restore it from a backup"):
        bandkin.status()


def test_a_migration_runs_once_and_whole_or_not_at_all(monkeypatch):
    bandkin.add("A")
    step = "CREATE TABLE later (x);\nINSERT INTO later SELECT name FROM members;\n"
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, step + "BROKEN;\n"])
    with pytest.raises(sqlite3.OperationalError, match="BROKEN"):
        bandkin.status()
    database.MIGRATIONS[-1] = step
    bandkin.add("B")
    bandkin.add("C")
    assert execute("SELECT x FROM later") == [("A",)]


def test_a_snapshot_does_not_change_and_cannot_be_written():
    bandkin.add("A")
    with snapshot(STATE) as view:
        bandkin.add("B")
        assert count_members(view) == 1
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            view.execute("DELETE FROM members")
    with writing(STATE) as db:
        assert count_members(db) == 2
