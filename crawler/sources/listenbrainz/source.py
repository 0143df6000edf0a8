"""The requests to ListenBrainz, and its answers about artists."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from crawler.config.sources import ListenBrainzSettings
from crawler.records import Identified, Similar, Tags
from crawler.sources.base import PROBE_MBID, Cleanup, Service, Source, StoreView
from crawler.sources.faults import KindDenied, Rejected, Throttled
from crawler.sources.listenbrainz import fans
from crawler.sources.listenbrainz.fan_crawl import FanCrawl
from crawler.sources.messages import Reply, Request, address, post_json
from crawler.store import facts
from crawler.store.answers import Answer
from crawler.store.dumps import CATALOGUE, STATISTICS, catalogued, find_dump
from crawler.store.members import NAME_SEARCHES
from crawler.store.queries import DropPending, Query, State, asked_keys, count_pending

LABS_URL = "https://labs.api.listenbrainz.org"
BATCH_SIZES = {"popularity": 1_000, "tags": 75, "similar": 1}  # batched similar lists are corrupt
TOP_ARTISTS = 1_000


class ListenBrainz(Source[ListenBrainzSettings]):
    service = Service(
        name="listenbrainz",
        title="ListenBrainz",
        domains=("listenbrainz.org", "metabrainz.org"),
        max_rate=1,
        max_concurrency=4,
        licence=(
            "listens CC0; popularity figures non-commercial (they include MLHD+);"
            " tags CC BY-NC-SA 3.0; none is stated for playlists and similar artists"
        ),
        credit="Listening data, playlists and similar artists from ListenBrainz",
        homepage="https://listenbrainz.org",
        why_empty={
            "similar": "its similar lists look frozen since 2023, so newer artists have none"
        },
    )
    shaping_settings = ("algorithm",)
    follows = ("musicbrainz",)
    personal_kinds = ("fan playlists", "more playlists", "fan artists")

    @property
    def fan_crawl(self) -> FanCrawl:
        return FanCrawl(self.name, self.settings.fetch, self.settings.fan_budget)

    def addresses(self) -> list[str]:
        """The API and the labs. With a `url` of one's own, nothing goes to the official labs."""
        api = self.settings.url.rstrip("/").removesuffix("/1")
        labs = self.settings.labs_url or (LABS_URL if self.service.is_official(api) else api)
        return [api, labs.rstrip("/").removesuffix("/similar-artists/json")]

    def kinds(self) -> Mapping[str, int]:
        sizes = {kind: size for kind, size in BATCH_SIZES.items() if kind in self.settings.fetch}
        return sizes | dict.fromkeys(self.fan_crawl.kinds, 1)

    def wanted(self, view: StoreView) -> Iterator[Query]:
        fetch = self._still_needed(view)
        seeds = list(view.identified(await_popularity="popularity" in fetch))
        tagged = facts.tagged_ids(view.db, "musicbrainz").union(catalogued(view.db))
        if "popularity" in fetch:
            yield from (Query("popularity", mbid) for mbid in facts.contested_ids(view.db))
            yield from (Query("popularity", member.mbid) for member in seeds)
        for member in seeds:
            if "tags" in fetch and member.mbid not in tagged:
                yield Query("tags", member.mbid, rank=member.id)
            if "similar" in fetch:
                yield Query("similar", member.mbid, member.name, member.id)
        # The budget is spent once, so it waits for every seed, also over a stop of MusicBrainz.
        all_known = view.upstream_done and not count_pending(view.db, "musicbrainz", NAME_SEARCHES)
        if all_known and self._popularity_is_in(view, [member.mbid for member in seeds]):
            yield from self.fan_crawl.next_queries(view.db, seeds)

    def replaced_by(self, dumps: Container[str]) -> Mapping[str, None]:
        replaced = {
            "tags": CATALOGUE in dumps,
            "popularity": STATISTICS in dumps,
            "similar": STATISTICS in dumps and not self.settings.similar_beside_dump,
        }
        return dict.fromkeys(filter(replaced.get, replaced))

    def _still_needed(self, view: StoreView) -> set[str]:
        """What of `fetch` the statistics dump, if there is one, does not replace."""
        replaced = self.replaced_by([STATISTICS]) if find_dump(view.db, STATISTICS) else ()
        return set(self.settings.fetch).difference(replaced)

    def _popularity_is_in(self, view: StoreView, mbids: list[str]) -> bool:
        if "popularity" not in self._still_needed(view):
            return True
        asked = asked_keys(view.db, self.name, "popularity")
        wanted = {*mbids, *facts.contested_ids(view.db)}
        return wanted <= asked and not count_pending(view.db, self.name, ["popularity"])

    def cleanups(self, view: StoreView) -> Iterator[Cleanup]:
        yield from map(DropPending, set(self.settings.fetch) - self._still_needed(view))
        yield DropPending("tags", catalogued(view.db))
        yield from self.fan_crawl.cleanups(view.db)

    def queries_to_come(self, view: StoreView) -> Mapping[str, int]:
        to_come = dict.fromkeys(BATCH_SIZES.keys() & self._still_needed(view), view.unidentified())
        if any(view.identified()) or view.unidentified():
            to_come |= self.fan_crawl.queries_to_come(view.db)
        return to_come

    def probe(self) -> Query:
        return Query("popularity", PROBE_MBID)

    def request(self, queries: Sequence[Query]) -> Request:
        (api, labs), first = self.addresses(), queries[0]
        token = {"Authorization": f"Token {self.api_key}"} if self.api_key else None
        mbids = [query.key for query in queries]
        match first.kind:
            case "similar":
                algorithm = self.settings.algorithm
                path = f"{labs}/similar-artists/json"
                return Request(address(path, artist_mbids=first.key, algorithm=algorithm))
            case "popularity":
                return post_json(f"{api}/1/popularity/artist", {"artist_mbids": mbids}, token)
            case "tags":
                path = f"metadata/artist/?artist_mbids={','.join(mbids)}&inc=tag"
            case "listeners":
                path = f"stats/artist/{first.key}/listeners?range=all_time"
            case "playlist":
                path = f"playlist/{first.key}"
            case "fan artists":
                user = quote(first.args["user"], safe="")
                path = f"stats/user/{user}/artists?count={TOP_ARTISTS}&range=all_time"
            case _:
                user, offset = quote(first.args["user"], safe=""), first.args.get("offset", 0)
                path = f"user/{user}/playlists?count={fans.PLAYLISTS_PER_PAGE}&offset={offset}"
        return Request(f"{api}/1/{path}", headers=token)

    def needs_confirming(self, query: Query, answer: Answer) -> bool:
        """Its status for "no listeners" also means a failure of the statistics store."""
        expected = query.kind == "listeners" and query.args["has_listeners"]
        return bool(expected) and answer.state is State.EMPTY

    def pause_after(self, reply: Reply) -> float:
        # Others on this address count too, and the requests in flight are not counted yet.
        remaining = reply.headers.get("X-RateLimit-Remaining", "")
        used_up = remaining.isdecimal() and int(remaining) < self.settings.concurrency
        return _seconds_to_reset(reply) if used_up and reply.status != 429 else 0

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        first = queries[0]
        if reply.status == 429:
            raise Throttled("HTTP 429", _seconds_to_reset(reply))
        if reply.status == 401:
            raise KindDenied("it wants a valid token (HTTP 401); check api_key")
        if reply.status == 400 and first.kind == "similar":
            raise KindDenied("it does not know this `algorithm` (HTTP 400)")
        if reply.status == 502 and len(queries) > 1:
            raise Rejected("HTTP 502")  # how its gateway answers an address that is too long
        if first.kind not in BATCH_SIZES:
            return [fans.parse(first, reply)]
        if reply.status == 404:
            raise KindDenied("nothing answers at this address (HTTP 404); check the url")
        reply.check_status()
        rows = reply.json()
        if not isinstance(rows, list):
            raise TypeError(rows)
        if first.kind == "similar":
            return [_similar(first, rows)]
        by_id = {row["artist_mbid"]: row for row in rows}
        read = _popularity if first.kind == "popularity" else _tags
        return [read(query, by_id) for query in queries]


def _seconds_to_reset(reply: Reply) -> float:
    seconds = reply.headers.get("X-RateLimit-Reset-In", "")
    return int(seconds) + 1 if seconds.isdecimal() else 0  # it is rounded down


def _popularity(query: Query, by_id: Mapping[str, Any]) -> Answer:
    row = by_id[query.key]
    listeners, listens = int(row["total_user_count"] or 0), int(row["total_listen_count"] or 0)
    record = facts.Popularity(query.key, listeners, listens)
    return Answer(State.DONE if listeners else State.EMPTY, [record])


def _tags(query: Query, by_id: Mapping[str, Any]) -> Answer:
    if query.key not in by_id:
        return Answer(State.NOT_FOUND)
    row = by_id[query.key]
    tags = sorted(row["tag"]["artist"], key=lambda tag: (-int(tag["count"]), tag["tag"].lower()))
    if not tags:
        return Answer.of()
    artist = Identified(row["name"], query.key)
    return Answer.of(Tags(artist, [t["tag"] for t in tags], [int(t["count"]) for t in tags]))


def _similar(query: Query, rows: list[Any]) -> Answer:
    """The rows belong to the artist asked for, whatever their `reference_mbid` says."""
    usable = [row for row in rows if row["artist_mbid"] and row["name"] and row["score"]]
    usable.sort(key=lambda row: (-row["score"], row["artist_mbid"]))
    if not usable:
        return Answer.of()
    neighbours = [Identified(row["name"].strip(), row["artist_mbid"]) for row in usable]
    scores = [row["score"] for row in usable]
    return Answer.of(Similar(Identified(query.args, query.key), neighbours, scores))
