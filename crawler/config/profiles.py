"""The `[profiles.NAME]` tables: named settings for hit-count queries."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from crawler.config.section import Section
from crawler.errors import choose

DEFAULT_PROFILE = "plain"
EVERYWHERE = "*"  # as a site: no restriction
TERM_SLOT, OTHER_SLOT = "{term}", "{other}"
_JWEBMINER_SLOTS = {"<PRIMARY_SEARCH_STRING>": TERM_SLOT, "<SECONDARY_SEARCH_STRING>": OTHER_SLOT}
_JWEBMINER_EVERYWHERE = "<WHOLE_NETWORK>"


def has_words(text: str) -> bool:
    """Search engines see only letters and digits, so they cannot look for "!!!"."""
    return any(map(str.isalnum, text))


def _phrase(text: str) -> str:
    if not has_words(text):
        raise ValueError("has no letter or digit, so no search can find it.")
    if TERM_SLOT in text or OTHER_SLOT in text:
        raise ValueError("has a placeholder; those belong in `patterns`.")
    return text


def _pattern(text: str) -> str:
    for theirs, ours in _JWEBMINER_SLOTS.items():
        text = text.replace(theirs, ours)
    rest = text.replace(TERM_SLOT, "").replace(OTHER_SLOT, "")
    if rest == text or "{" in rest or "}" in rest:
        raise ValueError(f"needs {TERM_SLOT} or {OTHER_SLOT}, and can have no other placeholder.")
    return text


def _code(form: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if text and not re.fullmatch(form, text.lower()):
            raise ValueError(f"must be a code such as {example!r}.")
        return text.lower()

    return AfterValidator(check)


_one_or_many = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Phrases = Annotated[tuple[Annotated[str, AfterValidator(_phrase)], ...], _one_or_many]
Patterns = Annotated[tuple[Annotated[str, AfterValidator(_pattern)], ...], _one_or_many]
Language = Annotated[str, _code(r"[a-z]{2,3}(-[a-z]+)*|simple", "de")]
Country = Annotated[str, _code(r"[a-z]{2}", "ca")]


class Profile(Section):
    require: Phrases = ()
    exclude: Phrases = ()
    patterns: Patterns = ()
    sites: dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = Field({EVERYWHERE: 1})
    language: Language = ""
    country: Country = ""  # of the page
    region: Country = ""  # that the search is made from
    file_type: Annotated[str, _code(r"[a-z0-9]{1,8}", "pdf")] = ""

    @field_validator("sites", mode="before")
    @classmethod
    def _weighted_sites(cls, sites: Any) -> Any:
        if isinstance(sites, str):
            sites = [sites]
        if isinstance(sites, list | tuple):
            sites = dict.fromkeys(map(str, sites), 1)
        if not isinstance(sites, Mapping):
            return sites
        if any(isinstance(weight, Mapping) for weight in sites.values()):
            raise ValueError('put a name with dots in quotes: sites = { "allmusic.com" = 2 }.')
        named = {EVERYWHERE if s == _JWEBMINER_EVERYWHERE else s: w for s, w in sites.items()}
        return named or {EVERYWHERE: 1}


# Vigliensoni 2009 (the first three), and Schedl, Knees & Widmer 2005.
_MUSIC_SITES = dict.fromkeys(("wikipedia.org", "allmusic.com", "amazon.com"), 1)
PUBLISHED: dict[str, dict[str, Any]] = {
    DEFAULT_PROFILE: {},
    "no-shops": {"exclude": ("mp3", "store")},
    "three-sites": {"sites": _MUSIC_SITES},
    "web-and-sites": {"sites": {EVERYWHERE: 3, **_MUSIC_SITES}},
    "music-review": {"require": ("music", "review")},
}


def named_profile(name: str, own: Mapping[str, Profile]) -> Profile:
    """One of the user's profiles, or else a published one."""
    published = {name: Profile(**settings) for name, settings in PUBLISHED.items()}
    return choose("profile", name, {**published, **own})
