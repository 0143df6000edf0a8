"""ListenBrainz's API, and its labs' similar artists under the same address."""

import math
import time
from collections import defaultdict
from typing import Any
from urllib.parse import urlencode

import orjson

from bandkin.sandbox.catalog import ranked
from bandkin.sandbox.limits import Window
from bandkin.sandbox.messages import Reply, Request, html_reply, json_reply
from bandkin.sandbox.services.base import Service, is_invalid, is_uuid, present
from bandkin.sandbox.services.jspf import OwnedPlaylist, as_jspf
from bandkin.sandbox.services.musicbrainz import positive_tags
from bandkin.sandbox.world import Artist, Fan, derived_id

TOP_LISTENERS = 9
LARGEST_BATCH = 1000
#: The request buffer of 8,192 bytes holds the query twice.
LONGEST_QUERY = 4096
MOST_SIMILAR = 100
TOP_SCORE = 10_000
DEFAULT_PAGE = 25
PLAYS_PER_LISTENER = 40
LABS_PATH = "/similar-artists/json"
RANGES = ("all_time", "week", "month", "quarter", "half_yearly", "year")
RANGES_SO_FAR = ("this_week", "this_month", "this_year")
PERIOD = {"from_ts": 1_009_843_200, "to_ts": 1_767_225_600, "last_updated": 1_767_225_600}


def error(message: str, status: int) -> Reply:
    return json_reply({"code": status, "error": message}, status)


class ListenBrainz(Service):
    name = "listenbrainz"
    endpoint = ""
    fixed_windows = True
    refusals_count = True

    def prepare(self) -> None:
        self._fans = {fan.name: fan for fan in self.catalog.world.fans}
        self._listeners: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._owned: defaultdict[str, list[OwnedPlaylist]] = defaultdict(list)
        for fan in self._fans.values():
            for reference, plays in fan.top_artists.items():
                self._listeners[self.catalog.artist(reference).mbid][fan.name] = plays
            for place, playlist in enumerate(fan.playlists):
                mbid = playlist.mbid or derived_id("playlist", fan.name, place)
                self._owned[fan.name].append(OwnedPlaylist(mbid, fan.name, playlist))
        self._playlists = {owned.mbid: owned for own in self._owned.values() for owned in own}

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        limit = min((window.limit.requests for window in self.windows), default=30)
        reply = error("You have exceeded your rate limit.", 429)
        return reply.with_headers(_rate_headers(limit, 0, seconds))

    def passing_error(self) -> Reply:
        return error("The service is temporarily unavailable.", 503)

    def respond(self, request: Request) -> Reply:
        reply = super().respond(request)
        if not self.windows or request.path == LABS_PATH:
            return reply
        tightest = min(self.windows, key=Window.remaining)
        return reply.with_headers(
            _rate_headers(tightest.limit.requests, tightest.remaining(), tightest.reset_in())
        )

    def answer(self, request: Request) -> Reply:
        if not request.headers.get("User-Agent"):
            return html_reply("403 Forbidden", 403)
        if request.path == LABS_PATH:
            return self._similar(request)
        match request.method, request.path.split("/")[1:]:
            case "GET", ["1", "metadata", "artist", ""]:
                return self._metadata(request)
            case "POST", ["1", "popularity", "artist"]:
                return self._popularity(request)
            case "GET", ["1", "stats", "artist", mbid, "listeners"]:
                return self._top_listeners(request, mbid)
            case "GET", ["1", "stats", "user", name, "artists"]:
                return self._top_artists(request, self._fan(name))
            case "GET", ["1", "user", name, "playlists"]:
                return self._playlist_page(request, self._fan(name))
            case "GET", ["1", "playlist", mbid]:
                return self._playlist(request, mbid)
            case "GET", ["1", "validate-token"]:
                valid = not is_invalid(_token(request))
                message = "Token valid." if valid else "Token invalid."
                return json_reply({"code": 200, "message": message, "valid": valid})
        return error("The requested URL was not found on the server.", 404)

    def _fan(self, name: str) -> Fan:
        if name not in self._fans:
            raise error(f"Cannot find user: {name}", 404)
        return self._fans[name]

    def _metadata(self, request: Request) -> Reply:
        if len(urlencode(request.fields)) > LONGEST_QUERY:
            return html_reply("502 Bad Gateway", 502)
        mbids = _checked(request.params.get("artist_mbids", "").split(","))
        known = [a for mbid in sorted(set(mbids)) if (a := self.catalog.known_to(self.name, mbid))]
        with_tags = "tag" in request.params.get("inc", "").split()
        return json_reply(
            [
                {"artist_mbid": a.mbid, "mbid": a.mbid, "name": a.name, **present(type=a.type)}
                | ({"tag": {"artist": self._tags(a)}} if with_tags else {})
                for a in known
            ]
        )

    def _tags(self, artist: Artist) -> list[dict[str, object]]:
        return [
            {"tag": tag, "count": count, "artist_mbid": artist.mbid}
            | present(genre_mbid=tag in self.catalog.genres and derived_id("genre", tag))
            for tag, count in positive_tags(artist)
        ]

    def _popularity(self, request: Request) -> Reply:
        if "application/json" not in request.headers.get("Content-Type", ""):
            return html_reply("415 Unsupported Media Type", 415)
        try:
            mbids = _checked(orjson.loads(request.body)["artist_mbids"])
        except (orjson.JSONDecodeError, KeyError, TypeError):
            return error("artist_mbids JSON element must be present and contain a list.", 400)
        rows = []
        for mbid in mbids:
            artist = self.catalog.known_to(self.name, mbid)
            users = artist.popularity if artist and artist.popularity else None
            plays = users and users * PLAYS_PER_LISTENER
            rows.append(
                {"artist_mbid": mbid, "total_listen_count": plays, "total_user_count": users}
            )
        return json_reply(rows)

    def _top_listeners(self, request: Request, mbid: str) -> Reply:
        period = _period(request)
        _checked([mbid])
        artist = self.catalog.known_to(self.name, mbid)
        plays = self._listeners.get(mbid)
        if not artist or not plays:
            return Reply(204)
        top = ranked(plays)[:TOP_LISTENERS]
        payload = {
            "artist_mbid": mbid,
            "artist_name": artist.name,
            "listeners": [{"user_name": name, "listen_count": plays[name]} for name in top],
            "total_listen_count": sum(plays.values()),
            "total_user_count": len(plays),
        }
        return json_reply({"payload": payload | period})

    def _top_artists(self, request: Request, fan: Fan) -> Reply:
        period = _period(request)
        if not fan.top_artists:
            return Reply(204)
        count, offset = _paging(request)
        rows = []
        for reference in ranked(fan.top_artists)[:LARGEST_BATCH][offset : offset + count]:
            artist = self.catalog.artist(reference)
            mbid = None if "musicbrainz" in artist.absent_from else artist.mbid
            plays = fan.top_artists[reference]
            rows.append({"artist_mbid": mbid, "artist_name": artist.name, "listen_count": plays})
        payload = {
            "artists": rows,
            "count": len(rows),
            "total_artist_count": len(fan.top_artists),
            "offset": offset,
            "user_id": fan.name,
        }
        return json_reply({"payload": payload | period})

    def _playlist_page(self, request: Request, fan: Fan) -> Reply:
        _check_token(request)
        count, offset = _paging(request)
        owned = self._owned[fan.name]
        page = owned[offset : offset + count if count else None]
        rows = [as_jspf(playlist, self.catalog, tracks=False) for playlist in page]
        return json_reply(
            {"playlists": rows, "playlist_count": len(owned), "count": count, "offset": offset}
        )

    def _playlist(self, request: Request, mbid: str) -> Reply:
        _check_token(request)
        if not is_uuid(mbid):
            return error("Provided playlist ID is invalid.", 400)
        if mbid not in self._playlists:
            return error(f"Cannot find playlist: {mbid}", 404)
        metadata = request.params.get("fetch_metadata", "true").lower() != "false"
        return json_reply(as_jspf(self._playlists[mbid], self.catalog, metadata=metadata))

    def _similar(self, request: Request) -> Reply:
        seeds = request.all("artist_mbids")
        if (
            not (seeds and all(map(is_uuid, seeds)))
            or not request.params.get("algorithm", "").startswith("session_based_")
            or request.params.keys() & {"count", "offset"}
        ):
            return html_reply("400 Bad Request", 400)
        links = [
            (other, {"score": round(TOP_SCORE * closeness), "reference_mbid": seed})
            for seed in seeds
            if (artist := self.catalog.known_to(self.name, seed))
            for other, closeness in self.catalog.neighbours(artist)[:MOST_SIMILAR]
            if not {self.name, "musicbrainz"}.intersection(other.absent_from)
        ]
        # The service looks scores up by neighbour alone, so in a batch the last seed's win.
        last = {other.mbid: link for other, link in links}
        return json_reply(
            [
                {"artist_mbid": a.mbid, "name": a.name, "comment": a.disambiguation}
                | {"type": a.type, "gender": None, **last[a.mbid]}
                for a, _ in links
            ]
        )


def _rate_headers(limit: int, remaining: int, seconds: float) -> dict[str, str]:
    return {
        "X-RateLimit-Limit": str(limit),
        "X-RateLimit-Remaining": str(remaining),
        "X-RateLimit-Reset": str(round(time.time() + seconds)),
        "X-RateLimit-Reset-In": str(math.ceil(seconds)),
    }


def _token(request: Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Token ")


def _check_token(request: Request) -> None:
    """A token is optional, but a bad one is refused."""
    if "Authorization" in request.headers and is_invalid(_token(request)):
        raise error("Invalid authorization token.", 401)


def _checked(mbids: Any) -> list[str]:
    """One bad id fails its whole batch."""
    if not 1 <= len(mbids) <= LARGEST_BATCH:
        raise error(f"Between 1 and {LARGEST_BATCH} artist_mbids must be given.", 400)
    for mbid in mbids:
        if not is_uuid(mbid):
            raise error(f"artist mbid {mbid} is not valid.", 400)
    return list(mbids)


def _period(request: Request) -> dict[str, object]:
    name = request.params.get("range", "all_time")
    if name not in RANGES + RANGES_SO_FAR:
        raise error(f"Invalid range: {name}", 400)
    return {"range": name, **PERIOD}


def _paging(request: Request) -> tuple[int, int]:
    for name in ("count", "offset"):
        if name in request.params and request.number(name, -1) < 0:
            raise error(f"'{name}' should be a non-negative integer", 400)
    return request.number("count", DEFAULT_PAGE), request.number("offset", 0)
