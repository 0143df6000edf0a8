"""What a source must provide."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar
from urllib.parse import urlsplit

from crawler.config.sources import SourceSettings, key_variable
from crawler.names import name_key
from crawler.sources.messages import Reply, Request
from crawler.store.answers import Answer
from crawler.store.facts import keys_awaiting_popularity
from crawler.store.members import Member, Status, count_statuses, read_members
from crawler.store.queries import Query
from crawler.store.reading import redirects

S = TypeVar("S", bound=SourceSettings)

PROBE_MBID = "b10bbbfc-cf9e-42e0-be17-e2c3e1d2600d"  # The Beatles, whom every service knows


@dataclass(frozen=True, kw_only=True)
class Service:
    """The facts about a service: its published limits and its terms."""

    name: str
    title: str
    domains: tuple[str, ...]  # an address within these is the official one
    max_rate: float = float("inf")
    max_concurrency: int = 10_000
    needs_key: bool = False
    licence: str
    credit: str
    homepage: str
    shareable: bool = True  # whether its raw rows may be passed on
    max_storage_mb: float | None = None
    shortest_cache_life: float = 0
    typical_bytes: Mapping[str, int] = field(default_factory=dict)  # stored per query, by kind
    why_empty: Mapping[str, str] = field(default_factory=dict)  # told with empty answers, by kind

    def is_official(self, url: str) -> bool:
        host = f".{urlsplit(url).hostname}".rstrip(".")
        return host.endswith(tuple(f".{domain}" for domain in self.domains))


class StoreView(NamedTuple):
    """What a source may read to decide on its queries: a read-only snapshot of the store."""

    db: sqlite3.Connection
    upstream_done: bool  # every source that this one follows has ended, or is out for long

    def members(self) -> Iterator[Member]:
        return read_members(self.db)

    def identified(self, *, await_popularity: bool = False) -> Iterator[Member]:
        """The members that have a MusicBrainz id, with merged ids followed.

        `await_popularity` holds back choices among namesakes that it could still overturn.
        """
        survivors = redirects(self.db)
        waiting = keys_awaiting_popularity(self.db) if await_popularity else set()
        for member in self.members():
            if member.mbid and not (member.status == Status.CHOSEN and member.key in waiting):
                yield member._replace(mbid=survivors.get(member.mbid, member.mbid))

    def unidentified(self) -> int:
        """How many members have not been looked up yet."""
        return count_statuses(self.db).get(Status.UNRESOLVED, 0)


def tag_page(tag: str, page: int, ids: tuple[int, int] | None = None) -> Query:
    """A page of a tag's top artists, or of those whose MusicBrainz id is in a range."""
    key = f"{name_key(tag)} {page}"
    if ids is None:
        return Query("tag artists", key, {"tag": tag, "page": page})
    return Query("tag artists", f"{key} {ids[0]}-{ids[1]}", {"tag": tag, "page": page, "ids": ids})


class Cleanup(Protocol):
    def apply(self, db: sqlite3.Connection, source: str) -> None: ...


class Source(ABC, Generic[S]):
    """A source sends nothing and keeps no state: pacing, retries and storing are the engine's."""

    service: ClassVar[Service]
    # Sources whose answers give this one more to ask. They must not form a cycle.
    follows: ClassVar[tuple[str, ...]] = ()
    # Settings that change what an answer holds, beside the address.
    shaping_settings: ClassVar[tuple[str, ...]] = ()
    # Kinds whose `args` name a person, and are erased with the answer.
    personal_kinds: ClassVar[tuple[str, ...]] = ()

    def __init__(self, settings: S) -> None:
        self.settings = settings
        self.name = self.service.name
        self.api_key = settings.api_key.get_secret_value()

    @abstractmethod
    def kinds(self) -> Mapping[str, int]:
        """The kinds of query that the settings call for, and how many share a request."""

    @abstractmethod
    def wanted(self, view: StoreView) -> Iterable[Query]:
        """Every query that the store and the settings call for now, answered or not.

        It is called again whenever the queue runs dry, so later stages can wait for earlier ones.
        """

    @abstractmethod
    def request(self, queries: Sequence[Query]) -> Request:
        """One request for queries of one kind."""

    @abstractmethod
    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        """An answer for each query, or else raise a Fault.

        Index into the reply without checking: the engine takes a KeyError, TypeError or the
        like for a reply of an unknown shape, which is a failure and never an empty result.
        """

    @abstractmethod
    def probe(self) -> Query:
        """A query that a healthy service answers with DONE. Its answer is not stored."""

    def needs_confirming(self, query: Query, answer: Answer) -> bool:
        """Whether the service also gives this answer by mistake. Then it is asked once more."""
        return False

    def next_tag_pages(self, page: Query, artists: int) -> list[Query]:
        """What follows a query of the kind "tag artists" that listed so many."""
        return [tag_page(page.args["tag"], page.args["page"] + 1)] if artists else []

    def pause_after(self, reply: Reply) -> float:
        """Seconds to rest after any reply, as the service's rate headers or rules direct."""
        return 0

    def queries_to_come(self, view: StoreView) -> Mapping[str, int]:
        """For `plan`: at most how many queries of each kind wait on answers not yet in."""
        return {}

    def replaced_by(self, dumps: Container[str]) -> Mapping[str, str | None]:
        """For `plan`: the kinds of query that these dumps spare, or turn into a cheaper kind."""
        return {}

    def cleanups(self, view: StoreView) -> Iterable[Cleanup]:
        """What has become obsolete in the store. The engine applies these before `wanted`."""
        return ()

    def with_settings(self, **changes: object) -> Self:
        return type(self)(self.settings.model_copy(update=changes))

    def endpoints(self) -> list[Self]:
        """This source at each address that gives the same answers; on a fault the next is used."""
        return [self]

    def addresses(self) -> list[str]:
        """Every address that requests go to."""
        return [endpoint.settings.url for endpoint in self.endpoints()]

    def missing_setting(self) -> str:
        """What the user must set before this source can run; empty if nothing."""
        if self.service.needs_key and not self.api_key:
            return f"set api_key in [sources.{self.name}], or {key_variable(self.name)}"
        return ""


AnySource = Source[Any]
