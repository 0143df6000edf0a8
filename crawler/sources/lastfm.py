"""Last.fm: weighted tags, similar artists, and on request top tracks and a tag's top artists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from crawler.config.sources import LASTFM_STORAGE_MB, LastFmSettings
from crawler.names import loose_key, name_key, plain_punctuation
from crawler.records import Credit, Similar, Tags, credit
from crawler.sources.base import Service, Source, StoreView
from crawler.sources.faults import Denied, Fault, Rejected, Retry, Throttled
from crawler.sources.messages import Reply, Request
from crawler.store.answers import Answer
from crawler.store.facts import Correction
from crawler.store.frontier import FrontierEntry
from crawler.store.members import count_members
from crawler.store.queries import Query, State, states

# For each kind of query: the method, the reply's envelope and the key of its list.
METHODS = {
    "tags": ("artist.getTopTags", "toptags", "tag"),
    "similar": ("artist.getSimilar", "similarartists", "artist"),
    "tracks": ("artist.getTopTracks", "toptracks", "track"),
    "track tags": ("track.getTopTags", "toptags", "tag"),
    "tag artists": ("tag.getTopArtists", "topartists", "artist"),
}
ARTIST_KINDS = ("tags", "similar", "tracks")
TAG_PAGE = 100
PLACEHOLDER = "[unknown]"
RATE_LIMIT_PAUSE = 60

# The ways to ask for an artist, tried in this order. The one that worked is the query's note.
BY_ID, BY_NAME, BY_PLAIN_NAME = "by id", "by name", "by name, encoded once"


class LastFm(Source[LastFmSettings]):
    service = Service(
        name="lastfm",
        title="Last.fm",
        domains=("audioscrobbler.com", "last.fm"),
        max_rate=2,
        max_concurrency=4,
        needs_key=True,
        licence="Last.fm API terms: non-commercial, not to be passed on",
        credit="Tags and similar artists powered by Last.fm",
        homepage="https://www.last.fm",
        shareable=False,
        max_storage_mb=LASTFM_STORAGE_MB,
        shortest_cache_life=7 * 86_400,
        typical_bytes={"tags": 900, "similar": 1_000, "track tags": 700},
    )
    shaping_settings = ("top_tracks",)

    def kinds(self) -> Mapping[str, int]:
        track_tags = ("track tags",) if "tracks" in self.settings.fetch else ()
        return dict.fromkeys((*self.settings.fetch, *track_tags, "tag artists"), 1)

    def wanted(self, view: StoreView) -> Iterator[Query]:
        for member in view.members():
            key, args = member.key, {"name": member.name}
            if member.given_mbid:  # namesakes share one page, so only the id tells them apart
                key, args["mbid"] = f"{key} {member.given_mbid}", member.given_mbid
            for kind in self.settings.fetch:
                yield Query(kind, key, args, member.id)

    def queries_to_come(self, view: StoreView) -> Mapping[str, int]:
        if "tracks" not in self.settings.fetch:
            return {}
        answered = sum(
            s is not State.PENDING for s in states(view.db, self.name, "tracks").values()
        )
        return {"track tags": (count_members(view.db) - answered) * self.settings.top_tracks}

    def probe(self) -> Query:
        return Query("tags", "the beatles", {"name": "The Beatles"})

    def request(self, queries: Sequence[Query]) -> Request:
        (query,) = queries
        args, route = query.args, _route(query)
        if query.kind == "tag artists":
            subject = f"tag={quote(args['tag'], safe='')}&limit={TAG_PAGE}&page={args['page']}"
        elif route == BY_ID:
            subject = f"mbid={args['mbid']}"
        else:
            subject = f"artist={_encoded(plain_punctuation(args['name']), route)}&autocorrect=1"
        if query.kind == "tracks":
            subject += f"&limit={self.settings.top_tracks}"
        elif query.kind == "track tags":
            subject += f"&track={_encoded(args['track'], route)}"
        return Request(
            f"{self.settings.url}?method={METHODS[query.kind][0]}&{subject}"
            f"&api_key={quote(self.api_key, safe='')}&format=json"
        )

    def parse(self, queries: Sequence[Query], reply: Reply) -> Sequence[Answer]:
        (query,) = queries
        body = reply.json()
        if "error" in body:
            if fault := _fault(int(body["error"]), str(body.get("message", "")), reply):
                raise fault
            return [_try_another_way(query, "")]
        reply.check_status()
        _, envelope, list_key = METHODS[query.kind]
        content = body[envelope]
        items = _items(content, list_key)
        if query.kind == "tag artists":
            names = [item["name"].strip() for item in items]
            return [Answer.of(*(FrontierEntry("tag artist", name) for name in names))]

        echo = content.get("@attr", content).get("artist")
        asked = query.args["name"]
        if isinstance(echo, str) and echo != asked:
            if echo == PLACEHOLDER or _lost_its_plus(asked, echo):
                return [_try_another_way(query, f"the reply was about {echo!r}")]
            if _route(query) != BY_ID and name_key(echo) != name_key(asked):
                return [_corrected(query, items, Correction(asked, echo))]
        return [_answer(query, items)]


def _route(query: Query) -> str:
    by_id = "mbid" in query.args and query.kind in ARTIST_KINDS
    return str(query.args.get("route", BY_ID if by_id else BY_NAME))


def _encoded(text: str, route: str) -> str:
    # Most methods decode names twice, which would turn a plus into a space.
    twice = text.replace("+", "%2B") if route == BY_NAME else text
    return quote(twice, safe="")


def _lost_its_plus(asked: str, echo: str) -> bool:
    if "+" not in asked:
        return False
    return "%2b" in echo.casefold() or name_key(echo) == name_key(asked.replace("+", " "))


def _try_another_way(query: Query, note: str) -> Answer:
    route = _route(query)
    if route == BY_ID:
        next_route = BY_NAME
    elif route == BY_NAME and "+" in query.args.get("name", "") + query.args.get("track", ""):
        next_route = BY_PLAIN_NAME
    else:
        return Answer(State.NOT_FOUND, note=note)
    return Answer.rephrased({**query.args, "route": next_route})


def _corrected(query: Query, items: list[Any], correction: Correction) -> Answer:
    """A respelling counts for the name asked for; anything else stays under the other name."""
    note = f"corrected to {correction.returned!r}"
    if loose_key(name_key(correction.asked)) == loose_key(name_key(correction.returned)):
        return _answer(query, items)._replace(note=note)
    renamed = _answer(
        query._replace(args={**query.args, "name": correction.returned, "mbid": ""}), items
    )
    return Answer(State.DONE, (*renamed.records, correction), renamed.follow_ups, note)


def _answer(query: Query, items: list[Any]) -> Answer:
    args = query.args
    note = _route(query) if "mbid" in args or "route" in args else ""
    artist: Credit = credit(args["name"], args.get("mbid"))
    named = [item for item in items if item["name"].strip()]
    names = [item["name"] for item in named]
    if not names:
        return Answer.of(note=note)
    if query.kind == "similar":
        # The ids beside the names are often those of a namesake, so they are not kept.
        return Answer.of(Similar(artist, names, [float(i["match"]) for i in named]), note=note)
    if query.kind == "tracks":
        subject = {key: args[key] for key in ("name", "mbid") if key in args}
        follow_ups = [
            Query("track tags", f"{query.key}\t{name_key(n)}", {**subject, "track": n}, query.rank)
            for n in names
        ]
        return Answer.of(follow_ups=follow_ups, note=note)
    weights = [float(item["count"]) for item in named]
    return Answer.of(Tags(artist, names, weights, args.get("track", "")), note=note)


def _items(content: Mapping[str, Any], list_key: str) -> list[Any]:
    """Older replies have a bare object for one item, and blank text or nothing for none."""
    items = content.get(list_key)
    if isinstance(items, list):
        return items
    if isinstance(items, dict):
        return [items]
    if any(isinstance(value, list | dict) for key, value in content.items() if key != "@attr"):
        raise KeyError(list_key)  # the list has moved
    if items and "#text" not in content and items.strip():
        raise TypeError(list_key)
    return []


def _fault(code: int, message: str, reply: Reply) -> Fault | None:
    """What an error code calls for; None where it only means that the name is unknown."""
    reason = f"error {code}: {message}"
    if code == 6 and reply.status != 400 and "missing a required" not in message:
        return None
    if code == 29:
        return Throttled("error 29: rate limit exceeded", at_least=RATE_LIMIT_PAUSE)
    if code in (4, 9, 10, 26):
        return Denied(f"{reason}; check api_key or LASTFM_API_KEY")
    if code in (2, 3, 27):
        return Denied(reason)
    if code in (5, 6, 7, 13, 17):
        return Rejected(reason)
    return Retry(reason)
