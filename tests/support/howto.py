"""Running the commands of a how-to page, as they are printed there."""

import re
import shlex
from pathlib import Path

from tests.support.command import ROOT, run_bandkin

PAGES = ROOT / "docs/how-to"
EXAMPLE_ARTIST = "Nina Simone"


def commands_in(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


class HowTo:
    """`run(*arguments, **options)` runs the command; `swaps` replaces arguments of the page."""

    def __init__(self, name, run=run_bandkin):
        self.left = commands_in(PAGES / f"{name}.md")
        self.swaps = {}
        self._run = run

    def take(self, command):
        """The arguments of the page's next line, which must be this command."""
        program, *arguments = self.left.pop(0)
        assert program == "bandkin"
        assert " ".join(arguments).startswith(command), arguments
        return [self.swaps.get(argument, argument) for argument in arguments]

    def run(self, *arguments, **options):
        return self._run(*arguments, cwd=Path.cwd(), **options)

    def step(self, command, **options):
        return self.run(*self.take(command), **options)
