"""Putting the page together from the files in `page/`."""

import base64
import hashlib
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from analysis.formats.rows import as_json
from analysis.publish.findings import Findings
from analysis.publish.report.content import Options, report_content
from crawler import VERSION
from crawler.atomic import replacing
from crawler.outputs import with_checksum

STYLES = ("base.css", "map.css", "views.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_report(findings: Findings, path: Path, options: Options | None = None) -> None:
    page = render(report_content(findings, options or Options()))
    with replacing(path) as file:
        file.write(with_checksum(page.encode()))


def render(content: dict[str, Any]) -> str:
    script = "\n".join(_modules("main.js", {}).values())
    style = "\n".join(map(_page_file, STYLES))
    template: jinja2.Template = jinja2.Template(_page_file("page.html"), autoescape=True)
    return template.render(
        title=content["title"],
        version=VERSION,
        # With no "<" in the data, no name can end its element or open a comment.
        data=as_json(content).decode().replace("<", r"\u003c"),
        script=script,
        script_digest=_digest(script),
        style=style,
        style_digest=_digest(style),
    )


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after those it imports. Joined they share one scope, so top-level names differ."""
    if name not in found:
        source = _page_file(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = _EXPORT.sub("", _IMPORT.sub("", source))
    return found


def _page_file(name: str) -> str:
    return (files("analysis.publish.report") / "page" / name).read_text("utf-8")


def _digest(text: str) -> str:
    """For the page's security policy, which lets nothing run but its own script."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
