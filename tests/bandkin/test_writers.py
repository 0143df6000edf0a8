"""No writer replaces an input, or a file that the user neither named nor got unedited."""

import os
from pathlib import Path

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.publish.dataset import write_dataset
from analysis.table import Table
from crawler.atomic import replacing
from tests.support.exports import scenes

LABELS = "artist,genre\nJazz Act 1,jazz\nMetal Act 1,metal\n"


@pytest.mark.parametrize(
    "command",
    [
        "classify --train labels.csv -o labels.csv",
        "classify --genres labels.csv -o link.csv",
        "resolve --from labels.csv -o labels.csv",
        "audio train labels.csv --model labels.csv",
        "--config labels.csv export artists -o labels.csv",
    ],
)
def test_no_command_replaces_its_input(cli, command):
    Path("labels.csv").write_text(LABELS)
    Path("link.csv").symlink_to("labels.csv")
    assert "would replace the input" in cli(*command.split(), expect=1).stderr
    assert Path("labels.csv").read_text() == LABELS


def test_a_result_is_not_saved_over_what_it_was_made_from(stock):
    stock(**scenes(5))
    Path("labels.csv").write_text(LABELS)
    genres = bandkin.classify(genres="labels.csv")
    with pytest.raises(bandkin.BandkinError, match="would replace the input"):
        genres.select("artist", "genre").save("labels.csv")
    bandkin.export("genres", "genres.csv").save("genres.csv")


def test_a_file_that_is_read_from_a_folder_is_an_input(stock, cli):
    stock(**scenes(5))
    Path("liked").mkdir()
    Path("liked/labels.csv").write_text(LABELS)
    refused = cli("recommend", "liked", "-o", "liked/labels.csv", expect=1)
    assert "would replace the input" in refused.stderr
    assert Path("liked/labels.csv").read_text() == LABELS
    bandkin.recommend("liked").save("liked/new.csv")


def test_a_run_on_a_folder_does_not_take_its_own_results_for_the_list(stock):
    stock(**scenes(5))
    with open_evidence() as evidence:
        write_dataset(evidence, Path("lists/results"))
    Path("config.toml").write_text(Path("lists/results/settings.toml").read_text())
    with pytest.raises(bandkin.BandkinError, match="would replace the input"):
        bandkin.run("lists", out="lists/results")


@pytest.mark.parametrize("ending", ["", ".gz"])
def test_files_beside_an_ace_file_go_only_if_unedited(ending):
    plain = Table("genres", {"artist": ["Can"], "confidence": [0.5]})
    classed = Table("genres", {**plain.columns, "genre": ["rock"]})
    taxonomy = Path(f"x.taxonomy.xml{ending}")
    taxonomy.write_text("mine")
    with pytest.raises(bandkin.BandkinError, match=r"x\.taxonomy\.xml.* would be lost"):
        classed.save(f"x.xml{ending}")
    assert list(Path().iterdir()) == [taxonomy]
    taxonomy.unlink()
    classed.save(f"x.xml{ending}")
    classed.save(f"x.xml{ending}")
    plain.save(f"x.xml{ending}")
    assert not taxonomy.exists()


def test_an_edited_report_goes_only_when_it_is_named(stock):
    stock(**scenes(5))
    bandkin.report()
    page = bandkin.report(title="Mine")
    page.write_bytes(page.read_bytes().replace(b"Mine", b"Edited"))
    with pytest.raises(bandkin.BandkinError, match="would be lost"):
        bandkin.report()
    assert b"Edited" not in bandkin.report("report.html").read_bytes()


def test_the_demo_replaces_only_an_untouched_demo(stock):
    stock(["Can"])
    with open_evidence() as evidence:
        write_dataset(evidence, Path("real"))
    with pytest.raises(bandkin.BandkinError, match="real holds a data set"):
        bandkin.demo("real")
    bandkin.demo("demo")
    bandkin.demo("demo")
    bandkin.add("My Own Band", config="demo/demo.toml")
    with pytest.raises(bandkin.BandkinError, match="demo-state is not as the demo left it"):
        bandkin.demo("demo")


def test_a_killed_exports_partial_file_is_cleared_but_not_one_in_use(cli):
    bandkin.add("Can")
    kill = "import os, pathlib; pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 9)"
    cli("export", "artists", "-o", "out/killed.tsv", prelude=kill, expect=-9)
    assert len(os.listdir("out")) == 1  # noqa: PTH208
    with replacing(Path("out/slow.tsv")):
        cli("export", "artists", "-o", "out/a.tsv")
        bandkin.export("artists", "out/b.tsv")
    assert {path.name for path in Path("out").iterdir()} == {"a.tsv", "b.tsv", "slow.tsv"}
