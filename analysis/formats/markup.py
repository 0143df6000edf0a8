"""Text inside XML."""

import re
from html import escape

from analysis.formats.rows import Syntax

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
# XML 1.0 cannot hold these, even as references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A parser would turn these into spaces in an attribute.
_WHITE_SPACE = str.maketrans({"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})


def xml_text(text: str) -> bytes:
    """Safe in an element and in an attribute."""
    return escape(_FORBIDDEN.sub("\ufffd", text)).translate(_WHITE_SPACE).encode()


XML = Syntax(xml_text, b"")
