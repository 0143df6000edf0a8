"""The report as a folder for a static host: the page, its data in parts, and a preview."""

import hashlib
import os
from pathlib import Path

from analysis.formats.rows import as_json
from analysis.publish.findings import Findings
from analysis.publish.folder import refuse_overwriting, replacing_folder
from analysis.publish.report.content import Options, report_content
from analysis.publish.report.html import render
from analysis.publish.report.preview import draw_preview
from crawler.errors import UsageError

SITE = "site"
INDEX, PREVIEW, DATA = "index.html", "preview.png", "data"
MOST_IN_A_SITE = 200_000


def names_a_site(output: str) -> bool:
    """Whether an output is a folder, not one page. Any other name is refused."""
    path = Path(output)
    if output.endswith(("/", os.sep)):
        return True
    if path.suffix.lower() in (".html", ".htm"):
        return False
    if path.is_dir() or not (path.suffix or path.exists()):
        return True
    raise UsageError(
        f"{path}: the report is a web page. Give a name that ends in .html, or in / for a site."
    )


def write_site(findings: Findings, folder: Path, options: Options) -> Path:
    """Returns the page. Files in the folder that are not the site's own stay."""
    refuse_overwriting(folder, SITE, (INDEX, PREVIEW))
    content = report_content(findings, options)
    parts = {name: as_json(part) for name, part in content.parts.items()}
    # With this in their names, no cache can pair the page with the parts of another version.
    digest = hashlib.blake2b(b"".join(parts.values()), digest_size=5).hexdigest()
    address = f"{DATA}/*.{digest}.js"
    url = options.url and options.url.removesuffix(INDEX).rstrip("/") + "/"
    with replacing_folder(folder, SITE) as draft:
        (draft.path / DATA).mkdir()
        for name, part in parts.items():
            (draft.path / address.replace("*", name)).write_bytes(_as_script(part))
        draw_preview(content).save(draft.path / PREVIEW)
        summary = content.summary | {"partAddress": address}
        (draft.path / INDEX).write_bytes(render(summary, {}, url=url, preview=url + PREVIEW))
    return folder / INDEX


def _as_script(json: bytes) -> bytes:
    """A browser parses JSON faster than the same literal in a script."""
    quoted = json.replace(b"\\", b"\\\\").replace(b"'", b"\\'")
    return b"document.currentScript.content = JSON.parse('" + quoted + b"');\n"
