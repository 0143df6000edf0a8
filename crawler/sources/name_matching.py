"""Which of MusicBrainz's artists a name can mean, whether they come from a search or a dump."""

import re
from collections.abc import Mapping
from typing import Any

from crawler.names import loose_key, name_key, plain_punctuation, uninverted
from crawler.store.facts import Closeness

Hit = Mapping[str, Any]  # an artist, as a search gives it

_WORD = re.compile(r"[^\W_]+")


def names_of(hit: Hit) -> list[str]:
    """The name, then the aliases."""
    aliases = (alias["name"] for alias in hit.get("aliases") or ())
    return [name for name in dict.fromkeys([hit["name"], *aliases]) if name.strip()]


def spellings(hit: Hit) -> list[str]:
    return [name_key(name) for name in names_of(hit)]


def closeness(name: str, keys: list[str]) -> Closeness | None:
    own = name_key(name)
    if own in keys:
        return Closeness.NAME if own == keys[0] else Closeness.ALIAS
    for asked in (own, name_key(uninverted(name))):
        wanted = words(asked)
        # Only a hit that this name's own phrase finds may count, so that what else is in the
        # batch changes nothing: "The Sword" does not find "Sword".
        alike = (key for key in keys if _has_article(key) or not _has_article(asked))
        if wanted and wanted in map(words, alike):
            return Closeness.LOOSE
    return None


def words(key: str) -> list[str]:
    return _WORD.findall(loose_key(key))


def _has_article(key: str) -> bool:
    return key.startswith("the ") or key.endswith(", the")


def variants(name: str) -> list[str]:
    """The name, and the forms of it that a phrase search would not find."""
    name = plain_punctuation(name)
    upright = uninverted(name)
    joined = (re.sub(r" (?:and|&) ", joint, upright, flags=re.I) for joint in (" & ", " and "))
    return list(dict.fromkeys([name, upright, *joined]))


def search_key(key: str) -> str:
    """Equal for all name keys between which there is any `closeness`."""
    return " ".join(words(key)) or key


def search_keys(name: str) -> tuple[str, str]:
    """As it is spelled, and as a sort name."""
    return search_key(name_key(name)), search_key(name_key(uninverted(name)))
