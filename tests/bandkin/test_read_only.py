"""As in a container: an install, a home and a state folder that cannot be written to."""

import os
import shutil
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Sandbox, sample_names, sample_world
from tests.support.command import ROOT
from tests.support.harvesting import configure

# Root may write anywhere. Without these two capabilities it is held to the files' modes.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-fowner"] if os.geteuid() == 0 else []


def set_writable(folder, writable):
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222 | 0o200 * writable)


@pytest.fixture
def confined(cli, tmp_path):
    if AS_A_USER and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to be kept from writing")
    install = tmp_path / "install"
    for package in ("analysis", "bandkin", "crawler"):
        shutil.copytree(ROOT / package, install / package, ignore=shutil.ignore_patterns("*.nb?"))
    set_writable(install, False)
    env = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(install))
    env["PYTHONPATH"] = f"{install}{os.pathsep}{ROOT}"
    yield lambda *args, **options: cli(*args, env=env, launcher=AS_A_USER, **options)
    set_writable(tmp_path, True)


def test_a_run_needs_only_its_state_and_questions_need_not_even_that(confined):
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, "lastfm", add=False)
        confined("run", *sample_names()[:20])
    shutil.rmtree("state/cache")
    set_writable(Path("state"), False)
    name = sample_names()[0]
    assert (
        bandkin.similar(name, top=1, config=_copy())["neighbour"][0]
        in confined("similar", name).stdout
    )
    assert "may write" in confined("add", "Another", expect=1).stderr


def _copy():
    shutil.copytree("state", "copy")
    set_writable(Path("copy"), True)
    return {"state": "copy"}


def test_an_older_read_only_database_is_read_and_left_as_it_is(confined):
    released = ROOT / "tests/released/database-v1.db"
    Path("state").mkdir()
    shutil.copy(released, "state/bandkin.db")
    set_writable(Path("state"), False)
    shown = confined("export", "artists").stdout
    assert all(name in shown for name in bandkin.export("artists", config=_copy())["artist"])
    assert [file.read_bytes() for file in Path("state").iterdir()] == [released.read_bytes()]
