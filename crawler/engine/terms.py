"""The services' terms, checked before anything is sent."""

import ipaddress
import re

from crawler import VERSION
from crawler.config import Config
from crawler.errors import BandkinError, MissingContact
from crawler.sources.base import AnySource

_CONTACT = re.compile(
    r"(?:(?:mailto:)?(?P<user>[^\s@()<>]+)@|https?://)(?P<host>[\w-]+(?:\.[\w-]+)+)(?:[:/][^\s()]*)?"
)
_PLACEHOLDER_HOST = re.compile(
    r"(^|\.)(example|(your|my)-?(domain|site|email|mail)|domain|test|foo)\.\w+$"
    r"|\.(example|invalid|test|localhost|local)$|^[\d.]+$"
)
_PLACEHOLDER_USER = re.compile(r"you|your[._-]?(name|e?mail|address)|changeme|no-?reply|todo|xxx+")


def is_real_contact(contact: str) -> bool:
    found = _CONTACT.fullmatch(contact.strip().lower())
    return bool(
        found
        and not _PLACEHOLDER_HOST.search(found["host"])
        and not _PLACEHOLDER_USER.fullmatch(found["user"] or "")
    )


def is_official(source: AnySource) -> bool:
    return any(map(source.service.is_official, source.addresses()))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")


def user_agent(contact: str) -> str:
    words = " ".join("".join(c if c.isprintable() else " " for c in contact).split())
    return f"bandkin/{VERSION} ( {words} )" if words else f"bandkin/{VERSION}"


def check_terms(config: Config, source: AnySource) -> None:
    """Refuse to use a service's own address without a contact or above its published limits."""
    if not is_official(source):
        return
    service, settings = source.service, source.settings
    if not is_real_contact(config.contact):
        problem = "is not a real one" if config.contact else "is not set"
        raise MissingContact(
            f"{service.title} asks for a way to reach you, and `contact` {problem}. Put your own"
            " e-mail address or URL in config.toml (`bandkin init --contact ADDRESS` does), or"
            " give it to `bandkin run` with --contact."
        )
    limits = {
        "rate": service.max_rate,
        "concurrency": service.max_concurrency,
        "storage_mb": service.max_storage_mb,
    }
    for key, limit in limits.items():
        value = getattr(settings, key)
        if limit and (value is None or value > limit) and not settings.limits_agreed:
            raise BandkinError(
                f"{config.file}: sources.{source.name}.{key} is above {service.title}'s limit of"
                f" {limit:g}. Lower it, or set limits_agreed = true if they have agreed to more."
            )
