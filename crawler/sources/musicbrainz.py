"""MusicBrainz: who a name is, with aliases and tags, ten names to a request."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from uuid import UUID

from crawler.config.sources import MusicBrainzSettings
from crawler.names import VARIOUS_ARTISTS_MBID
from crawler.records import Identified, Tags
from crawler.sources.base import Service, Source, StoreView, tag_page
from crawler.sources.faults import Rejected, Retry, Shed, Throttled
from crawler.sources.messages import Reply, Request, address
from crawler.sources.name_matching import Hit, closeness, names_of, spellings, variants, words
from crawler.store.answers import Answer
from crawler.store.dumps import CATALOGUE
from crawler.store.facts import (
    Alias,
    ArtistFacts,
    Candidate,
    GenreName,
    Redirect,
    candidate_ids,
)
from crawler.store.frontier import FrontierEntry
from crawler.store.members import NAME_SEARCHES
from crawler.store.queries import Query, State

PAGE = 100  # the most that a search returns
DEEPEST_PAGE = 5  # a search ends at 500 hits, so a longer list is split by ranges of ids
ALL_IDS = (0, 1 << 32)  # by their first eight digits
RANGES_PER_SPLIT = 4
NAMES_PER_SEARCH = 10
IDS_PER_SEARCH = 50
# A phrase also matches longer names, so very short ones would crowd the others out of a page.
SHORT_NAME_LETTERS = 3
FIRST_PAUSE = 2
SURE_GENRES = {"jazz", "pop", "rock"}


class MusicBrainz(Source[MusicBrainzSettings]):
    service = Service(
        name="musicbrainz",
        title="MusicBrainz",
        domains=("musicbrainz.org", "metabrainz.org"),
        max_rate=1,
        max_concurrency=2,
        licence="CC0; tags CC BY-NC-SA 3.0",
        credit="Artist identities and tags from MusicBrainz",
        homepage="https://musicbrainz.org",
    )

    def kinds(self) -> Mapping[str, int]:
        kinds = {"tag artists": 1}
        if {"identities", "tags"} & set(self.settings.fetch):
            kinds |= {"names": NAMES_PER_SEARCH, "short names": 1, "ids": IDS_PER_SEARCH}
            kinds |= {"merged ids": 1}
        return kinds | ({"genre names": 1} if "genre names" in self.settings.fetch else {})

    def wanted(self, view: StoreView) -> Iterator[Query]:
        kinds, last = self.kinds(), 0
        searched = candidate_ids(view.db)
        for member in view.members() if "names" in kinds else ():
            last = member.id
            if not member.given_mbid:
                short = len("".join(words(member.key))) <= SHORT_NAME_LETTERS
                yield Query("short names" if short else "names", member.key, member.name, member.id)
            if member.mbid and member.mbid not in searched:
                yield Query("ids", member.mbid, rank=member.id)
        if last and "genre names" in kinds:
            yield Query("genre names", "all", rank=last + 1)

    def replaced_by(self, dumps: Container[str]) -> Mapping[str, None]:
        return dict.fromkeys((*NAME_SEARCHES, "ids") if CATALOGUE in dumps else ())

    def probe(self) -> Query:
        return Query("names", "the beatles", "The Beatles")

    def request(self, queries: Sequence[Query]) -> Request:
        base, first, offset = self.settings.url.rstrip("/"), queries[0], 0
        match first.kind:
            case "genre names":
                return Request(address(f"{base}/genre/all", fmt="txt"))
            case "merged ids":  # a search does not follow a merge; a lookup redirects
                return Request(f"{base}/artist/{first.key}?inc=aliases+tags&fmt=json")
            case "ids":
                clauses = [f"arid:{query.key}" for query in queries]
            case "tag artists":
                clauses = [f"tag:{_phrase(first.args['tag'])}"]
                if ids := first.args.get("ids"):
                    clauses[0] += " AND arid:[{} TO {}]".format(*id_range(*ids))
                offset = (first.args["page"] - 1) * PAGE
            case _:
                phrases = [_phrase(text) for query in queries for text in variants(query.args)]
                clauses = [f"artist:{phrase} OR alias:{phrase}" for phrase in phrases]
        search = " OR ".join(clauses)
        return Request(
            address(f"{base}/artist", query=search, limit=PAGE, offset=offset, fmt="json")
        )

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        kind = queries[0].kind
        if reply.status == 503 and _is_shed(reply):
            raise Shed("HTTP 503: it is shedding load")
        if reply.status == 503:
            raise Throttled("HTTP 503", at_least=FIRST_PAUSE)
        if kind == "merged ids" and reply.status == 404 and "error" in reply.json():
            return [Answer(State.NOT_FOUND, note="MusicBrainz has no such id")]
        reply.check_status()
        if kind == "genre names":
            return [_genre_names(reply)]
        body = reply.json()
        if kind == "merged ids":
            merged = [Redirect(queries[0].key, body["id"])] if body["id"] != queries[0].key else []
            return [Answer.of(*merged, *self.records_of(body))]
        hits = [hit for hit in body["artists"] if hit["id"] != VARIOUS_ARTISTS_MBID]
        if kind == "tag artists":
            return [self.answer_from(queries[0], hits)]
        cut_short = body["count"] > len(body["artists"])
        if cut_short and len(queries) > 1:
            raise Rejected("more hits than a page holds")  # so neither absence nor uniqueness holds
        if kind == "ids":
            by_id = {hit["id"]: hit for hit in hits}
            return [self._by_id(query, by_id.get(query.key)) for query in queries]
        note = f"only the first {PAGE} hits were read" if cut_short else ""
        spelled = list(map(spellings, hits))
        return [self._by_name(query, hits, spelled, note) for query in queries]

    def answer_from(self, query: Query, hits: list[Hit]) -> Answer:
        """The answer, given every artist that may belong to it."""
        if query.kind == "tag artists":
            return Answer.of(*(FrontierEntry("tag artist", hit["name"], hit["id"]) for hit in hits))
        if query.kind in NAME_SEARCHES:
            return self._by_name(query, hits, list(map(spellings, hits)), "")
        return Answer.of(*self.records_of(hits[0]))

    def needs_confirming(self, query: Query, answer: Answer) -> bool:
        """A search that times out gives what it has so far, and does not say so."""
        if query.kind == "tag artists":
            return answer.state is State.EMPTY
        return query.kind in NAME_SEARCHES and answer.state is State.NOT_FOUND

    def next_tag_pages(self, page: Query, artists: int) -> list[Query]:
        tag, number, ids = page.args["tag"], page.args["page"], page.args.get("ids")
        if artists < PAGE - 1:  # Various Artists is left out of its page
            return []
        if number < DEEPEST_PAGE:
            return [tag_page(tag, number + 1, ids)]
        low, high = ids or ALL_IDS
        step = (high - low) // RANGES_PER_SPLIT
        return [tag_page(tag, 1, (start, start + step)) for start in range(low, high, step)]

    def _by_id(self, query: Query, hit: Hit | None) -> Answer:
        if hit is None:
            return Answer(State.EMPTY, follow_ups=[Query("merged ids", query.key, rank=query.rank)])
        return Answer.of(*self.records_of(hit))

    def _by_name(
        self, query: Query, hits: list[Hit], spelled: list[list[str]], note: str
    ) -> Answer:
        """Hits do not say which name they match, and their scores mean nothing in a batch."""
        records: list[object] = []
        for hit, keys in zip(hits, spelled, strict=True):
            if (match := closeness(query.args, keys)) is not None:
                votes = sum(max(int(tag["count"]), 0) for tag in hit.get("tags") or ())
                about = (hit["id"], hit["name"], _description(hit))
                records += [Candidate(query.key, *about, match, votes), *self.records_of(hit)]
        return Answer(State.DONE if records else State.NOT_FOUND, records, note=note)

    def records_of(self, hit: Hit) -> Iterator[object]:
        for name in names_of(hit):
            yield Alias(hit["id"], name)
        life = hit.get("life-span") or {}
        years = _year(life.get("begin")), _year(life.get("end"))
        yield ArtistFacts(hit["id"], hit.get("type") or "", hit.get("country") or "", *years)
        tags = {tag["name"]: int(tag["count"]) for tag in hit.get("tags") or ()}
        positive = sorted(
            (tag for tag in tags if tags[tag] > 0), key=lambda t: (-tags[t], t.lower())
        )
        if positive and "tags" in self.settings.fetch:
            yield Tags(
                Identified(hit["name"], hit["id"]), positive, [tags[tag] for tag in positive]
            )


def _is_shed(reply: Reply) -> bool:
    """A broken limit has the same status, but names the client's own zone."""
    who, zone = (reply.headers.get(f"X-RateLimit-{name}", "").lower() for name in ("Who", "Zone"))
    return "shed" in who or zone == "global"


def id_range(low: int, high: int) -> tuple[str, str]:
    # The field takes only whole ids, so a prefix with a wildcard will not do.
    return str(UUID(int=low << 96)), str(UUID(int=(high << 96) - 1))


def _phrase(text: str) -> str:
    return '"' + re.sub(r'([+\-&|!(){}\[\]^"~*?:\\/])', r"\\\1", text) + '"'


def _year(date: str | None) -> int | None:
    """Dates are partial, and the part that is missing may be the year: "????-03-01"."""
    found = re.match(r"-?\d{1,4}", date or "")
    return int(found[0]) if found else None


def _description(hit: Hit) -> str:
    life, area = hit.get("life-span") or {}, hit.get("area") or {}
    years = f"{(life.get('begin') or '')[:4]}–{(life.get('end') or '')[:4]}".strip("–")
    parts = (
        hit.get("disambiguation"),
        hit.get("type"),
        area.get("name"),
        hit.get("country"),
        years,
    )
    return ", ".join(filter(None, parts))


def _genre_names(reply: Reply) -> Answer:
    """Plain text has no shape to check, so it must hold a genre that is sure to be listed."""
    names = [name for line in reply.body.decode().splitlines() if (name := line.strip())]
    if SURE_GENRES.isdisjoint(names) or any(name.startswith(("<", "{")) for name in names):
        raise Retry("a reply that is no list of genres")
    return Answer.of(*map(GenreName, names))
