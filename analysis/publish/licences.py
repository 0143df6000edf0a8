"""Whether the licence that an import states lets its rows be passed on."""

import re

_OPEN = re.compile(
    r"\b(?:cc[ -]?(?:0|zero|by)|creative ?commons|public[ -]domain|odbl|odc|pddl|cdla|o-uda|ogl"
    r"|open (?:data(?:base)?|government)|mit|bsd|apache|[al]?gplv?|gfdl|unlicense)(?![a-z])",
    re.IGNORECASE,
)
# "Non-commercial" limits the use, and still lets the rows be passed on under the same terms.
_RESTRICTED = re.compile(
    r"\b(?:not?\b(?![ -]?(?:rights reserved|commercial|for commercial))|never|nd\b|noderiv"
    r"|non-?(?:re)?distrib|all rights reserved|proprietary|confidential|internal|private|personal"
    r"|prohibit|forbid|except|permission)|n['’]t\b",
    re.IGNORECASE,
)


def is_open(licence: str) -> bool:
    """It names a known open licence and adds no restriction. Any other wording may forbid it."""
    return bool(_OPEN.search(licence)) and not _RESTRICTED.search(licence)
