"""The `[sources.NAME]` tables: the keys that all share, then each source's own and its defaults."""

from datetime import time
from typing import Annotated, ClassVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field, SecretStr, field_validator

from crawler.config.profiles import Language
from crawler.config.section import Section
from crawler.errors import did_you_mean

LASTFM_STORAGE_MB = 90  # its terms say 100; this leaves room for the replies in flight


def _checked_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with http:// or https://.")
    if parts.query or parts.fragment:
        raise ValueError("must end before any '?'; a key belongs in api_key.")
    return url


Address = Annotated[str, AfterValidator(_checked_address)]
OptionalAddress = Annotated[str, AfterValidator(lambda url: url and _checked_address(url))]
Rate = Annotated[float, Field(gt=0, le=1e6)]
Concurrency = Annotated[int, Field(ge=1, le=10_000)]


class SourceSettings(Section):
    opt_in: ClassVar[bool] = False  # off until the configuration has a table for it
    also_fetchable: ClassVar[tuple[str, ...]] = ()  # values of `fetch` beside its default

    enabled: bool = True
    url: Address
    api_key: SecretStr = SecretStr("")
    fetch: tuple[str, ...] = ()
    rate: Rate = 1.0
    concurrency: Concurrency = 1
    limits_agreed: bool = False
    allowance: str = ""

    hourly_quota: int | None = Field(None, ge=1)
    daily_quota: int | None = Field(None, ge=1)
    monthly_quota: int | None = Field(None, ge=1)
    quota_resets: time = time(0)
    quota_day: int = Field(1, ge=1, le=31)
    quota_timezone: str = "UTC"
    storage_mb: float | None = Field(None, gt=0)

    timeout: float = Field(60, gt=0, le=3600)
    backoff: float = Field(1, gt=0, le=3600)

    @field_validator("fetch")
    @classmethod
    def _fetchable(cls, fetch: tuple[str, ...]) -> tuple[str, ...]:
        known = cls.model_fields["fetch"].default + cls.also_fetchable
        for item in fetch:
            if item not in known:
                hint = did_you_mean(item, known) or f" Choose from: {', '.join(known)}."
                raise ValueError(f"unknown {item!r}.{hint}")
        return fetch

    @field_validator("api_key")
    @classmethod
    def _one_word(cls, key: SecretStr) -> SecretStr:
        text = key.get_secret_value().strip()
        if not text.isprintable():
            raise ValueError("holds a line break or control character; paste the key again.")
        return SecretStr(text)

    @field_validator("quota_timezone")
    @classmethod
    def _a_time_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            hint = did_you_mean(name, available_timezones()) or " Write it like 'Europe/Paris'."
            raise ValueError(f"unknown time zone {name!r}.{hint}") from None
        return name


class MusicBrainzSettings(SourceSettings):
    url: Address = "https://musicbrainz.org/ws/2/"
    fetch: tuple[str, ...] = ("identities", "tags", "genre names")
    rate: Rate = 0.9
    dump_url: OptionalAddress = ""


class ListenBrainzSettings(SourceSettings):
    url: Address = "https://api.listenbrainz.org"
    fetch: tuple[str, ...] = ("popularity", "tags", "similar", "playlists", "listens")
    concurrency: Concurrency = 2
    labs_url: OptionalAddress = ""
    algorithm: str = (
        "session_based_days_7500_session_300_contribution_5_threshold_10_limit_100"
        "_filter_True_skip_30"
    )
    fan_budget: int = Field(300, ge=0)
    outsiders: int = Field(300, ge=0)  # from the similar lists, to fetch tags and facts for
    dump_url: OptionalAddress = ""
    similar_beside_dump: bool = False  # ask for the similar lists even with the statistics


class WikidataSettings(SourceSettings):
    url: Address = "https://query.wikidata.org/sparql"
    successor_url: OptionalAddress = ""
    fetch: tuple[str, ...] = ("genres", "articles")
    language: str = Field("en", pattern=r"^[a-z][a-z-]{1,11}$")  # the edition of Wikipedia


class LastFmSettings(SourceSettings):
    also_fetchable = ("tracks",)

    url: Address = "https://ws.audioscrobbler.com/2.0/"
    fetch: tuple[str, ...] = ("tags", "similar")
    concurrency: Concurrency = 2
    storage_mb: float | None = Field(LASTFM_STORAGE_MB, gt=0)
    top_tracks: int = Field(10, ge=1, le=50)


class WikipediaSettings(SourceSettings):
    url: Address = "https://en.wikipedia.org/w/api.php"
    fetch: tuple[str, ...] = ("articles",)
    rate: Rate = 2.8
    language: Language = ""  # the edition; by default that of `url`, else English
    cirrus: bool = True  # false for a MediaWiki with only its built-in search
    # Hits of a term, to intersect locally. Wikipedia rations searches from the 1,000th hit on.
    list_up_to: int = Field(999, ge=0, le=10_000)


class OpenSearchSettings(SourceSettings):
    opt_in = True

    url: Address = "http://localhost:9200"
    rate: Rate = 100.0
    concurrency: Concurrency = 2
    index: str = Field("bandkin", min_length=1)
    user: str = ""  # with it, `api_key` is this user's password
    title_field: str = "title"
    text_field: str = "text"
    site_field: str = "site"


class MojeekSettings(SourceSettings):
    opt_in = True

    url: Address = "https://api.mojeek.com/search"
    rate: Rate = 5.0
    concurrency: Concurrency = 4
    storage_rights: bool = False


class SerpApiSettings(SourceSettings):
    opt_in = True

    url: Address = "https://serpapi.com/search.json"
    concurrency: Concurrency = 2


SETTINGS: dict[str, type[SourceSettings]] = {
    "musicbrainz": MusicBrainzSettings,
    "listenbrainz": ListenBrainzSettings,
    "wikidata": WikidataSettings,
    "lastfm": LastFmSettings,
    "wikipedia": WikipediaSettings,
    "opensearch": OpenSearchSettings,
    "mojeek": MojeekSettings,
    "serpapi": SerpApiSettings,
}


def key_variable(source: str) -> str:
    return f"{source.upper()}_API_KEY"
