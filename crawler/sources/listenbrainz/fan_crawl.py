"""The budgeted crawl from artists to their top listeners to those fans' playlists.

The crawl goes in stages, each planned only when the last is answered. So the budget holds
exactly, and an interrupted harvest makes the same choices as an unbroken one.
"""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from crawler.sources.base import Cleanup
from crawler.store import facts, frontier
from crawler.store.database import read_meta
from crawler.store.members import Member
from crawler.store.queries import Query, State, asked_keys, tally

Db = sqlite3.Connection

SEED_SHARE = 0.25  # of the budget goes to finding fans
# Fans are visited in rounds small enough to leave most of the budget for their playlists.
BUDGET_PER_FAN = 12
CRAWL_RANK = 1 << 32  # after every artist's own queries
KINDS = ("listeners", "fan artists", "fan playlists", "more playlists", "playlist")


class FanCrawl:
    def __init__(self, source: str, fetch: Collection[str], budget: int) -> None:
        self._source = source
        self._budget = budget
        self._visits = [
            kind
            for kind, fetched in (("fan playlists", "playlists"), ("fan artists", "listens"))
            if fetched in fetch and budget
        ]
        self._reads = ["more playlists", "playlist"] if "fan playlists" in self._visits else []
        self.kinds = ["listeners", *self._visits, *self._reads] if self._visits else []

    def next_queries(self, db: Db, seeds: Sequence[Member]) -> list[Query]:
        left = self._left(db)
        if not left:
            return []
        salt = read_meta(db, "salt")
        if asking := self._seed_queries(db, seeds, salt):
            return asking[:left]
        for kind in self._reads:
            if found := frontier.unvisited(db, self._source, kind, asked_as=kind):
                return [
                    Query(kind, x.key, x.args or {"salt": salt}, CRAWL_RANK) for x in found[:left]
                ]
        per_round = min(max(left // BUDGET_PER_FAN, 1), left // len(self._visits))
        fans = [fan for fan in self._open_fans(db) if fan.args is not None][:per_round]
        return [
            Query(kind, fan.key, {"user": fan.args}, CRAWL_RANK)
            for fan in fans
            for kind in self._visits
        ]

    def queries_to_come(self, db: Db) -> dict[str, int]:
        states = self._states(db)
        finished = states and not states[State.PENDING] and not self._has_unvisited(db)
        if not self.kinds or finished:
            return {}
        return {self.kinds[-1]: max(self._budget - states.total(), 0)}

    def cleanups(self, db: Db) -> Iterator[Cleanup]:
        """Erase the names that no query will need; fetch them again if the budget was raised."""
        yield from (frontier.EraseArgs("fan", kind) for kind in self._visits)
        yield frontier.EraseArgs("more playlists", "more playlists")
        left = self._left(db)
        if left is None:
            return
        if not self._visits or left < len(self._visits):
            yield frontier.EraseArgs("fan", None)
        else:
            yield frontier.RefetchArgs("fan", self._visits[0])

    def _seed_queries(self, db: Db, seeds: Sequence[Member], salt: str) -> list[Query]:
        asked, listeners = asked_keys(db, self._source, "listeners"), facts.listeners(db)
        room = max(round(self._budget * SEED_SHARE), 1) - len(asked)
        unasked = dict.fromkeys(seed.mbid for seed in seeds if seed.mbid not in asked)
        best_known = sorted(unasked, key=lambda mbid: -listeners.get(mbid, 0))[: max(room, 0)]
        return [
            Query(
                "listeners", m, {"salt": salt, "has_listeners": bool(listeners.get(m))}, CRAWL_RANK
            )
            for m in best_known
        ]

    def _open_fans(self, db: Db) -> list[frontier.FrontierEntry]:
        return frontier.unvisited(db, self._source, "fan", asked_as=self._visits[0])

    def _has_unvisited(self, db: Db) -> bool:
        unread = (frontier.unvisited(db, self._source, kind, asked_as=kind) for kind in self._reads)
        return any(unread) or bool(self._visits and self._open_fans(db))

    def _left(self, db: Db) -> int | None:
        """The requests left in the budget; None while a stage is under way."""
        if not self.kinds:
            return 0
        states = self._states(db)
        return None if states[State.PENDING] else max(self._budget - states.total(), 0)

    def _states(self, db: Db) -> Counter[State]:
        by_kind = tally(db, self._source).get(self._source, {})
        return sum((by_kind.get(kind, Counter()) for kind in self.kinds), Counter())


def fan_crawl_yield(db: Db) -> dict[str, int]:
    """The yield of each step of the crawl; empty if it never ran."""
    by_kind = tally(db, "listenbrainz").get("listenbrainz", {})
    if "listeners" not in by_kind:
        return {}
    seeds, tops, visits, _, playlists = (by_kind.get(kind, Counter()) for kind in KINDS)

    def answered(states: Counter[State]) -> int:
        return states.total() - states[State.PENDING] - states[State.FAILED]

    return {
        "artists asked for fans": answered(seeds),
        "artists with fans": seeds[State.DONE],
        "fans found": frontier.count_entries(db, "fan"),
        "fans visited": max(answered(visits), answered(tops)),
        "fans with listens": tops[State.DONE],
        "fans with playlists": visits[State.DONE],
        "playlists found": frontier.count_entries(db, "playlist"),
        "playlists read": playlists[State.DONE],
        **{f"{reason} skipped": count for reason, count in sorted(frontier.omissions(db).items())},
    }
