"""Whether the page may be published, from the terms of its sources."""

import re
from collections.abc import Sequence

from analysis.publish.licences import is_open
from analysis.publish.provenance import Provenance
from crawler.wording import listed

_CREATIVE_COMMONS = r"CC[ -]BY(?P<clauses>(?:[ -](?:NC|SA|ND))*)(?:[ -](?P<version>\d\.\d))?"
_ADDRESSES = {
    r"CC[ -]?0(?:[ -]1\.0)?": "https://creativecommons.org/publicdomain/zero/1.0/",
    r"ODbL(?:[ -]1\.0)?": "https://opendatacommons.org/licenses/odbl/",
    r"ODC-By(?:[ -]1\.0)?": "https://opendatacommons.org/licenses/by/",
    r"Last\.fm API terms": "https://www.last.fm/api/tos",
    r"SerpApi terms": "https://serpapi.com/legal",
}
_URL = r"https?://[^\s()<>]*[^\s()<>.,;]"
_LICENCE = re.compile(
    rf"\b(?:{'|'.join((_URL, _CREATIVE_COMMONS, *_ADDRESSES))})(?!\w)", re.IGNORECASE
)
_NON_COMMERCIAL = re.compile(r"\bNC\b|non-?commercial|not for commercial", re.IGNORECASE)
_SHARE_ALIKE = re.compile(r"\bSA\b|share-?alike|\bODbL\b", re.IGNORECASE)


def linked_terms(licence: str) -> list[tuple[str, str]]:
    """The text in runs, each with the address of the licence that it names, or none."""
    runs, end = [], 0
    for named in _LICENCE.finditer(licence):
        runs += [(licence[end : named.start()], ""), (named[0], _address(named))]
        end = named.end()
    return [run for run in (*runs, (licence[end:], "")) if run[0]]


def _address(named: re.Match[str]) -> str:
    if named["clauses"] is not None:
        if not named["version"]:
            return "https://creativecommons.org/licenses/"
        clauses = named["clauses"].lower().replace(" ", "-")
        return f"https://creativecommons.org/licenses/by{clauses}/{named['version']}/"
    known = (to for name, to in _ADDRESSES.items() if re.fullmatch(name, named[0], re.IGNORECASE))
    return next(known, named[0])


def publishing_terms(sources: Sequence[Provenance], *, private: bool) -> str:
    """One sentence. A condition of any source that has answered holds for the whole page."""
    used = [source for source in sources if source.updated]
    withheld = [source.title for source in used if source.gave and not source.shareable]
    if private and withheld:
        return (
            f"This page may not be published: it holds raw rows from {listed(withheld)}."
            " Make it again without `--private`."
        )
    if private:
        return (
            "This page is not for publishing: it may name your own files and listeners."
            " Make it again without `--private`."
        )

    def bound_by(clause: re.Pattern[str]) -> str:
        return listed([source.title for source in used if clause.search(source.licence)])

    unclear = [s.title for s in used if s.imported and not is_open(s.licence)]
    conditions = []
    if titles := bound_by(_NON_COMMERCIAL):
        conditions.append(f"the use is not commercial ({titles})")
    if titles := bound_by(_SHARE_ALIKE):
        conditions.append(f"what it takes from {titles} stays under the same licence")
    if any(source.credit for source in used):
        conditions.append("the credits below stay on it")
    if unclear:
        titles = f"{listed(unclear)} (no open licence is stated)"
        conditions.append(f"you have the right to publish results from {titles}")
    if not conditions:
        return "This page may be published: its sources set no conditions."
    return f"This page may be published if {listed(conditions, separator='; ')}."
