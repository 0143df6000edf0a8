"""The keys that every `[sources.NAME]` table has. A source adds its own in a subclass."""

from datetime import time
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, SecretStr, field_validator

from crawler.config.section import Section
from crawler.errors import did_you_mean


class SourceSettings(Section):
    """`url`, `fetch`, `rate` and `concurrency` take their defaults from the source's Service."""

    enabled: bool = True
    url: str
    api_key: SecretStr = SecretStr("")
    fetch: tuple[str, ...]
    rate: float = Field(gt=0, le=1e6)
    concurrency: int = Field(ge=1, le=10_000)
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

    @field_validator("url")
    @classmethod
    def _a_web_address(cls, url: str) -> str:
        return checked_address(url)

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


def checked_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with http:// or https://.")
    if parts.query or parts.fragment:
        raise ValueError("must end before any '?'; a key belongs in api_key.")
    return url
