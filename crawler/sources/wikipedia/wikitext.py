"""An article's prose, and whether its subject makes music."""

import re
from typing import Any

from crawler.articles import Subject, subject_of

_UNREAD = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:[^<]++|<(?!/?ref\b))*+</ref\s*>", re.S | re.I
)
_BACK_MATTER = re.compile(
    r"^==\s*(?:References|Notes|Footnotes|Sources|See also|External links|Further reading"
    r"|Einzelnachweise|Weblinks|Notes et références|Liens externes|Referencias)\s*==",
    re.M | re.I,
)
# Templates that only dress up the words of their last parameter.
_INLINE = frozenset({"lang", "nowrap", "nobr", "small", "sic"})
_NOT_A_PAGE = re.compile(r"[^:|\s]+:\S|[^|]*\.(?:jpe?g|png|svg|gif|ogg|webm)\s*$", re.I)

_MUSICIANS_INFOBOX = re.compile(
    r"\{\{\s*(?:Infobox[ _](?:musical[ _]artist|band|musician|composer|Musique \(artiste\))"
    r"|Ficha de artista musical)",
    re.I,
)


def prose(wikitext: str) -> str:
    """The text without markup, tables and back matter, and then the infobox's genres."""
    import mwparserfromhell  # slow to import, and only a harvest of articles needs it

    body = _BACK_MATTER.split(_UNREAD.sub("", wikitext), maxsplit=1)[0]
    parsed = mwparserfromhell.parse(body, skip_style_tags=True)
    text = re.sub(r"'{2,}|__[A-Z]+__", "", _words(parsed))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, (*lines, _infobox_genres(parsed))))


def is_about_a_musician(wikitext: str, text: str) -> bool:
    """By its infobox, or else by what its first sentence says that the subject is."""
    return bool(_MUSICIANS_INFOBOX.search(wikitext)) or subject_of(text) is Subject.MUSICIAN


def _words(wikicode: Any) -> str:
    return "".join(map(_words_of_node, wikicode.nodes))


def _words_of_node(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return str(node.value)
        case "HTMLEntity":
            return str(node.normalize())
        case "Wikilink" if not _NOT_A_PAGE.match(str(node.title)):
            return _words(node.text or node.title)
        case "Heading" | "ExternalLink" if node.title:
            return _words(node.title)
        case "Template" if node.params and node.name.strip().lower() in _INLINE:
            return _words(node.params[-1].value)
        case "Tag" if node.tag.lower() not in ("table", "gallery", "timeline", "math", "score"):
            return _words(node.contents) or " "
    return ""


def _infobox_genres(parsed: Any) -> str:
    for template in parsed.filter_templates(recursive=False):
        if template.name.strip().lower().startswith("infobox") and template.has("genre"):
            links = template.get("genre").value.filter_wikilinks()
            if genres := ", ".join(_words(link.text or link.title) for link in links):
                return f"Genres: {genres}."
    return ""
