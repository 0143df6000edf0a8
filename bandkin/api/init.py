"""Writing a first configuration."""

import json
import os
import re
from importlib.resources import files
from pathlib import Path

from crawler.atomic import replacing
from crawler.config import DEFAULT_FILE
from crawler.engine.terms import is_real_contact
from crawler.errors import BandkinError, UsageError

_BLANK_CONTACT = re.compile(r'^contact = ""', re.MULTILINE)


def init(path: str | os.PathLike[str] | None = None, *, contact: str = "") -> Path:
    """Write a commented `config.toml`. Of an existing one, only a blank contact is filled in."""
    target = Path(path or DEFAULT_FILE)
    if contact and not is_real_contact(contact):
        raise UsageError(f"{contact!r} is not a real e-mail address or URL; give your own.")
    if target.exists():
        text = target.read_text("utf-8", "surrogateescape")
        if not contact or not _BLANK_CONTACT.search(text):
            raise BandkinError(f"{target} exists already. Edit it, or delete it to start afresh.")
    else:
        text = files("bandkin").joinpath("config.toml").read_text("utf-8")
    line = f"contact = {json.dumps(contact.strip(), ensure_ascii=False)}"
    with replacing(target) as file:
        file.write(
            _BLANK_CONTACT.sub(lambda _: line, text, count=1).encode("utf-8", "surrogateescape")
        )
    return target
