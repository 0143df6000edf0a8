"""The manual and the help name everything that exists, and link to nothing that does not."""

import re

import pytest
import typer

import bandkin
from bandkin.cli.main import app
from crawler.config.sources import SETTINGS
from tests.support.command import ROOT
from tests.support.harvesting import rows

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(commands(typer.main.get_command(app)))


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_documented_and_has_an_example(name):
    assert f"Example: bandkin {name}" in COMMANDS[name].help
    assert f"`{name}`" in text_of("api.md")


def test_every_public_name_and_setting_is_documented():
    assert [name for name in bandkin.__all__ if f"`{name}`" not in text_of("api.md")] == []
    keys = {key for settings in SETTINGS.values() for key in settings.model_fields}
    assert [key for key in keys if f"`{key}`" not in text_of("configuration.md")] == []


def test_every_table_of_the_database_is_documented():
    tables = [name for (name,) in rows("SELECT name FROM sqlite_master WHERE type = 'table'")]
    tables.remove("sqlite_sequence")
    assert tables
    assert [name for name in tables if f"`{name}`" not in text_of("database.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_shell_completes_commands(cli):
    typed = {"_BANDKIN_COMPLETE": "complete_bash", "COMP_WORDS": "bandkin cl", "COMP_CWORD": "1"}
    assert cli(env=typed).stdout.split() == ["classify", "clusters"]
