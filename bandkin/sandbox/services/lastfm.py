"""Last.fm's web service, version 2.0."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar
from urllib.parse import quote_plus, unquote_plus

from bandkin.sandbox.catalog import ranked
from bandkin.sandbox.messages import Json, Reply, Request, json_reply, text_reply
from bandkin.sandbox.services.base import Service, is_invalid
from bandkin.sandbox.world import Artist

T = TypeVar("T")

MOST_TAGS = 100
DEFAULT_SIMILAR, MOST_SIMILAR = 100, 250
DEFAULT_PAGE = 50
INFO_ITEMS = 5
PLAYS_PER_LISTENER = 12
#: One listed artist in this many comes without its MusicBrainz id.
IDS_WITHHELD = 3
IMAGES = [{"#text": "", "size": size} for size in ("small", "medium", "large", "extralarge")]


def error(code: int, message: str, status: int) -> Reply:
    return json_reply({"message": message, "error": code}, status)


def not_found(message: str = "The artist you supplied could not be found") -> Reply:
    return json_reply({"error": 6, "message": message, "links": []})


def required(request: Request, name: str) -> str:
    if not request.params.get(name):
        raise error(6, "Invalid parameters - Your request is missing a required parameter", 400)
    return request.params[name]


class LastFm(Service):
    name = "lastfm"
    endpoint = "/2.0/"
    needs_key = True

    def prepare(self) -> None:
        artists = [a for a in self.catalog.by_popularity if self.name not in a.absent_from]
        # Namesakes share one page, which the best known of them fills.
        self._pages = {artist.name.casefold(): artist for artist in reversed(artists)}
        self._corrections = {
            wrong.casefold(): right for wrong, right in self.catalog.world.corrections.items()
        }
        self._tagged: defaultdict[str, list[tuple[int, Artist]]] = defaultdict(list)
        for artist in self._pages.values():
            for tag, votes in artist.tags.items():
                if votes > 0:
                    self._tagged[tag.casefold()].append((votes, artist))
        self._methods: dict[str, Callable[[Request], Json]] = {
            "artist.gettoptags": self._top_tags,
            "artist.getsimilar": self._similar,
            "artist.getinfo": self._info,
            "artist.getcorrection": self._correction,
            "artist.gettoptracks": self._top_tracks,
            "track.gettoptags": self._track_tags,
            "tag.gettopartists": self._tag_artists,
        }

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        message = "Rate Limit Exceeded - This application has made too many requests."
        return error(29, message, 429)

    def passing_error(self) -> Reply:
        return error(8, "Operation failed - Most likely the backend service failed.", 200)

    def answer(self, request: Request) -> Reply:
        if request.params.get("format") != "json":
            return text_reply('<?xml version="1.0"?>\n<lfm status="ok"/>', 200, "text/xml")
        key = required(request, "api_key")
        if is_invalid(key):
            return error(10, "Invalid API key - You must be granted a valid key by last.fm", 403)
        if key.startswith("suspended"):
            return error(26, "Suspended API key - Access for your account is suspended", 403)
        method = self._methods.get(request.params.get("method", "").lower())
        if method is None:
            return error(3, "Invalid Method - No method with that name in this package", 400)
        return json_reply(method(request))

    def _artist(self, request: Request) -> Artist:
        if mbid := request.params.get("mbid"):
            known = self.catalog.known_to(self.name, mbid)
            if known is None:
                raise not_found()
            return self._pages[known.name.casefold()]
        sent = required(request, "artist")
        name = unquote_plus(sent)  # The service decodes names a second time.
        if request.params.get("autocorrect") == "1":
            name = self._corrections.get(name.casefold(), name)
        if artist := self._pages.get(name.casefold()):
            return artist
        if " + " in sent and sent.casefold() in self._pages:
            return Artist(name, tags={"mistagged": 1}, popularity=1)
        raise not_found()

    def _top_tags(self, request: Request) -> Json:
        artist = self._artist(request)
        return {"toptags": {"tag": _tags(artist.tags), "@attr": {"artist": artist.name}}}

    def _similar(self, request: Request) -> Json:
        artist = self._artist(request)
        limit = min(max(request.number("limit", 0), 0) or DEFAULT_SIMILAR, MOST_SIMILAR)
        rows = [
            {**_listed(other), "match": f"{match:.6g}"}
            for other, match in self.catalog.neighbours(artist)[:limit]
        ]
        return {"similarartists": {"artist": rows, "@attr": {"artist": artist.name}}}

    def _info(self, request: Request) -> Json:
        artist = self._artist(request)
        similar = [other for other, _ in self.catalog.neighbours(artist)[:INFO_ITEMS]]
        tags = _tags(artist.tags)[:INFO_ITEMS]
        details = {
            "stats": _audience(artist.popularity),
            "similar": {"artist": [{"name": a.name, "url": _url(a.name)} for a in similar]},
            "tags": {"tag": [{"name": tag["name"], "url": tag["url"]} for tag in tags]},
            "bio": {"summary": "", "content": ""},
        }
        return {"artist": _listed(artist) | details}

    def _correction(self, request: Request) -> Json:
        right = self._corrections.get(required(request, "artist").casefold())
        if right is None:
            return {"corrections": "\n"}
        artist = _named(self.catalog.artist(right))
        return {"corrections": {"correction": {"artist": artist, "@attr": {"index": "0"}}}}

    def _top_tracks(self, request: Request) -> Json:
        artist = self._artist(request)
        page, paging = _page(request, list(artist.top_tracks))
        rows = [
            {
                "name": title,
                **_audience(artist.popularity // rank),
                "url": f"{_url(artist.name)}/_/{quote_plus(title)}",
                "artist": _named(artist),
                "@attr": {"rank": str(rank)},
            }
            for rank, title in page
        ]
        return {"toptracks": {"track": rows, "@attr": {"artist": artist.name, **paging}}}

    def _track_tags(self, request: Request) -> Json:
        wanted = unquote_plus(required(request, "track")).casefold()
        artist = self._artist(request)
        for title, tags in artist.top_tracks.items():
            if title.casefold() == wanted:
                echo = {"artist": artist.name, "track": title}
                return {"toptags": {"tag": _tags(tags), "@attr": echo}}
        raise not_found("Track not found")

    def _tag_artists(self, request: Request) -> Json:
        tag = required(request, "tag")
        tagged = sorted(
            self._tagged.get(tag.casefold(), ()),
            key=lambda row: (-row[0], -row[1].popularity, row[1].name),
        )
        page, paging = _page(request, tagged)
        rows = [{**_listed(artist), "@attr": {"rank": str(rank)}} for rank, (_, artist) in page]
        return {"topartists": {"artist": rows, "@attr": {"tag": tag, **paging}}}


def _url(name: str) -> str:
    return f"https://www.last.fm/music/{quote_plus(name)}"


def _named(artist: Artist) -> Json:
    named = {"name": artist.name, "url": _url(artist.name)}
    return named if "musicbrainz" in artist.absent_from else named | {"mbid": artist.mbid}


def _listed(artist: Artist) -> Json:
    row = _named(artist) | {"image": IMAGES, "streamable": "0"}
    if zlib.crc32(artist.name.encode()) % IDS_WITHHELD == 0:
        row.pop("mbid", None)
    return row


def _audience(listeners: int) -> Json:
    return {"listeners": str(listeners), "playcount": str(listeners * PLAYS_PER_LISTENER)}


def _tags(votes: Mapping[str, int]) -> list[Json]:
    """Counts are relative: the top tag has 100."""
    tags = [tag for tag in ranked(votes)[:MOST_TAGS] if votes[tag] > 0]
    return [
        {
            "count": max(1, round(100 * votes[tag] / votes[tags[0]])),
            "name": tag,
            "url": f"https://www.last.fm/tag/{quote_plus(tag)}",
        }
        for tag in tags
    ]


def _page(request: Request, items: Sequence[T]) -> tuple[list[tuple[int, T]], dict[str, str]]:
    """The page asked for, with each item's rank, and the attributes that describe it."""
    size = max(request.number("limit", 0), 0) or DEFAULT_PAGE
    page = max(request.number("page", 1), 1)
    start = (page - 1) * size
    paging = {
        "page": str(page),
        "perPage": str(size),
        "totalPages": str(math.ceil(len(items) / size)),
        "total": str(len(items)),
    }
    return list(enumerate(items[start : start + size], start + 1)), paging
