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
_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_report(findings: Findings, path: Path, options: Options | None = None) -> Path:
    options = options or Options()
    page = render(*report_content(findings, options), url=options.url)
    with replacing(path) as file:
        file.write(with_checksum(page))
    return path


def render(
    summary: dict[str, Any], parts: dict[str, Any], *, url: str = "", preview: str = ""
) -> bytes:
    """Without `parts` the page loads them from the site that it stands in."""
    script = "\n".join(_modules("main.js", {}).values())
    style = "\n".join(map(page_file, STYLES))
    template: jinja2.Template = jinja2.Template(page_file("page.html"), autoescape=True)
    return template.render(
        title=summary["title"],
        description=summary["description"],
        url=url,
        preview=preview,
        version=VERSION,
        data=_inline_json(summary),
        parts={name: _inline_json(part) for name, part in parts.items()},
        script=script,
        script_digest=_digest(script),
        style=style,
        style_digest=_digest(style),
    ).encode()


def _inline_json(value: object) -> str:
    """With no "<" in the data, no name can end its element or open a comment."""
    return as_json(value).decode().replace("<", r"\u003c")


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after those it imports. Joined they share one scope, so top-level names differ."""
    if name not in found:
        source = page_file(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = _EXPORT.sub("", _IMPORT.sub("", source))
    return found


def page_file(name: str) -> str:
    return (files("analysis.publish.report") / "page" / name).read_text("utf-8")


def _digest(text: str) -> str:
    """For the page's security policy, which lets nothing run but its own script."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
