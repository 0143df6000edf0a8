"""`demo`, `run` and `init`, as a newcomer meets them."""

import json
import os
import pty
import re
import subprocess
import sys
import tomllib
from itertools import repeat
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Fault, Sandbox, sample_names, sample_world
from tests.support.command import ROOT, start_bandkin
from tests.support.harvesting import configure

CONTACT = "https://bandkin-tests.org/contact"


def items(path):
    return json.loads(Path(path).read_text("utf-8"))["items"]


def test_the_demo_meets_a_quota_resumes_and_can_be_explored(cli):
    shown = cli("demo")
    assert "the daily quota of 200 is spent" in shown.stderr
    assert f"Only the {2 * len(sample_names()) - 200} pending requests" in shown.stderr
    assert "sample" in shown.stderr
    assert shown.stdout.count(" is like ") == 6
    assert len(items("bandkin-demo/similar.json")) == len(sample_names())
    assert Path("bandkin-demo/report.html").stat().st_size > 10_000
    assert not Path("state").exists()
    assert "Pearl Jam" in cli("--config", "bandkin-demo/demo.toml", "similar", "Nirvana").stdout


def test_run_analyses_what_it_has_and_goes_on_the_next_time(cli):
    Path("artists.txt").write_text("\n".join(sample_names()[:30]), "utf-8")
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "musicbrainz", "lastfm", add=False)
        sandbox.script("lastfm", repeat(Fault.html(502)))
        told = cli("run", "artists.txt", "--out", "out", expect=75).stderr
        assert "Last.fm stopped" in told
        assert "Last.fm: 60 pending" in told
        unknown = [i["artist"] for i in items("out/genres.json").values() if not i["genre"]]
        assert unknown == ["Nirvana"]  # MusicBrainz alone cannot tell which of them is meant
        sandbox.heal()
        finished = bandkin.run("artists.txt", out="out", contact=CONTACT, genres=["Rock", "Jazz"])
    assert finished.complete
    assert finished.harvest.requests == {"musicbrainz": 0, "lastfm": 60}
    assert CONTACT in sandbox.requests[-1].headers["User-Agent"]
    assert set(finished.dataset.tables["genres"]["genre"]) <= {"Rock", "Jazz", None}


def test_a_run_is_about_its_own_list(cli):
    first, second = sample_names()[:8], sample_names()[6:16]
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "musicbrainz", "lastfm", add=False)
        bandkin.run([*first, "Unheard Zzyzx"], out="a")
        bandkin.correct(first[0], genre="Zzyzxcore")
        tables = bandkin.run(second, out="b").dataset.tables
        cli("run", "--out", "all")
    for name in ("artists", "tags", "similar", "genres", "clusters"):
        assert set(tables[name]["artist"]) <= set(second)
    assert set(tables["similar"]["neighbour"]) == set(second)
    assert len(items("all/artists.json")) == bandkin.status().artists == 17
    assert b"Zzyzxcore" in Path("all/evidence.db").read_bytes()
    assert not [file for file in Path("b").iterdir() if b"zzyzx" in file.read_bytes().lower()]


def test_run_refuses_before_any_work(cli):
    Path("artists.tsv").write_text("artist\nLow\n")
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "musicbrainz", add=False)
        assert "absent.txt" in cli("run", "absent.txt", expect=1).stderr
        assert "artists.tsv" in cli("run", "artists.tsv", "--out", ".", expect=1).stderr
    assert not sandbox.requests
    assert sorted(path.name for path in Path().iterdir()) == ["artists.tsv", "config.toml"]


def treat_the_sandbox_as_official(sandbox):
    configure(sandbox, "musicbrainz", add=False, limits_agreed=True)
    config = Path("config.toml")
    config.write_text(re.sub(r"contact = .*", 'contact = ""', config.read_text()))
    return "from crawler.sources.base import Service; Service.is_official = lambda *_: True"


def test_no_request_is_sent_without_a_contact(cli):
    with Sandbox(sample_world()) as sandbox:
        official = treat_the_sandbox_as_official(sandbox)
        for command in (
            ["run", "Low"],
            ["run", "Low", "--contact", "you@example.com"],
            ["harvest"],
            ["check"],
        ):
            assert "a way to reach you" in cli(*command, prelude=official, expect=1).stderr
    assert not sandbox.requests


def test_at_a_terminal_run_asks_for_a_contact_and_remembers_it(tmp_path):
    keyboard, terminal = pty.openpty()
    with Sandbox(sample_world()) as sandbox:
        official = treat_the_sandbox_as_official(sandbox)
        with start_bandkin(
            "run", "Nirvana", cwd=tmp_path, stdin=terminal, prelude=official
        ) as process:
            os.write(keyboard, f"you@example.com\n{CONTACT}\n".encode())
            _, told = process.communicate(timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0, told
    assert bandkin.load_config().contact == CONTACT
    assert CONTACT in sandbox.requests[0].headers["User-Agent"]


def test_init_writes_the_checkouts_file_and_overwrites_nothing(cli):
    cli("init")
    assert Path("config.toml").read_text() == (ROOT / "bandkin/config.toml").read_text()
    bandkin.init(contact=CONTACT)
    with pytest.raises(bandkin.BandkinError, match="exists already"):
        bandkin.init(contact=f"{CONTACT}/other")
    assert bandkin.load_config().contact == CONTACT


def test_every_commented_setting_is_a_real_one():
    text = re.sub(r"^# (\w+ = )", r"\1", bandkin.init().read_text(), flags=re.MULTILINE)
    assert bandkin.load_config(tomllib.loads(text)).sources["lastfm"]["daily_quota"] == 5000


@pytest.mark.parametrize("command", ["--help", "status", "plan", "harvest"])
def test_light_commands_load_nothing_heavy(cli, command):
    spy = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "lastfm", add=["Nirvana"])
        loaded = set(cli(command, prelude=spy).stdout.split())
    assert "typer" in loaded
    assert not loaded & {"numpy", "scipy", "sklearn", "numba", "librosa"}
    assert ("aiohttp" in loaded) == (command == "harvest")


def test_the_package_runs_as_a_module():
    shown = subprocess.run(
        [sys.executable, "-m", "bandkin", "--version"], capture_output=True, text=True
    )
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert shown.stdout == f"bandkin {version}\n"


def test_a_script_with_the_name_of_one_of_our_packages_is_told_so():
    Path("analysis.py").write_text("import bandkin\nbandkin.similar()\n")
    ran = subprocess.run([sys.executable, "analysis.py"], capture_output=True, text=True)
    assert "analysis.py hides bandkin's own package 'analysis'. Rename it." in ran.stderr


def test_output_is_utf8_whatever_the_locale(cli):
    bandkin.add("Dvořák")
    assert "Dvořák" in cli("export", "artists", env={"PYTHONIOENCODING": "ascii"}).stdout


def test_run_names_the_artists_that_nobody_knows(cli):
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "lastfm", add=False)
        told = cli("run", "Pixies", "Radiohead", "Radiohed").stderr
    assert "Nothing is known about 1 artist: Radiohed." in told
