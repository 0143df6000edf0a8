"""The class labels of Weka ARFF and ACE XML files."""

import re
from collections.abc import Iterator

from crawler.files.inputs import Input
from crawler.files.layout import WrongKind
from crawler.files.markup import elements

ARFF_SUFFIXES = frozenset({".arff", ".arf"})
ACE_LABELS = "classifications_file"
ACE_CLASS_TAGS = {ACE_LABELS: "class", "taxonomy_file": "class_name"}

_ARFF_TOKEN = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|%.*|([{}]|[^\s,{}%]+)""")
_ARFF_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}


def arff_classes(source: Input) -> list[str]:
    """The declared values of the last attribute, which Weka takes for the class."""
    number, attribute = 0, []
    for line_number, line in enumerate(source.lines(), 1):
        tokens = _tokens(line)
        keyword = tokens[0].lower() if tokens else ""
        if keyword == "@data":
            break
        if keyword == "@attribute":
            number, attribute = line_number, tokens
        elif "{" in attribute and attribute[-1] != "}":
            attribute += tokens
    if attribute[2:3] != ["{"] or attribute[-1] != "}":
        raise source.error("the last @attribute must list the classes, as in {rock,jazz}.", number)
    return [name.strip() for name in attribute[3:-1]]


def _tokens(line: str) -> list[str]:
    return [
        bare or re.sub(r"\\(.)", lambda m: _ARFF_ESCAPES.get(m[1], m[1]), single or double)
        for single, double, bare in _ARFF_TOKEN.findall(line)
        if single or double or bare
    ]


def ace_classes(source: Input, root: str) -> list[str]:
    """The classes of a labels file, those of sections too, or of a taxonomy."""
    if root not in ACE_CLASS_TAGS:
        raise WrongKind(
            f"{source}: a <{root}> file holds no names to read. Give a player's library, an XSPF"
            " playlist, or an ACE labels or taxonomy file."
        )
    wanted = ACE_CLASS_TAGS[root]
    return [(item.text or "").strip() for _, item in elements(source) if item.tag == wanted]


def ace_labels(source: Input) -> Iterator[tuple[str, str]]:
    """Instance and class, for each class of each instance of a labels file."""
    for _, item in elements(source):
        if item.tag == "data_set":
            instance = item.findtext("data_set_id", "").strip()
            for label in item.iter("class"):
                if instance and (name := (label.text or "").strip()):
                    yield instance, name
            item.clear()
