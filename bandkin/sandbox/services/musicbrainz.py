"""MusicBrainz's web service, version 2: artist search and lookup, and the genre list."""

import time
from collections.abc import Container, Mapping
from datetime import UTC, datetime
from urllib.parse import urlencode

from bandkin.sandbox.messages import Reply, Request, json_reply, text_reply
from bandkin.sandbox.services.artist_search import ArtistIndex, QuerySyntaxError
from bandkin.sandbox.services.base import Service, is_uuid, present
from bandkin.sandbox.world import Artist, derived_id

DEFAULT_PAGE, LARGEST_PAGE = 25, 100
DEEPEST_HIT = 500
INCLUDES = {"aliases", "genres", "tags", "url-rels"}
#: The rate headers describe a pool that all clients share, so they are useless for pacing.
SHARED_POOL = 1200


def error(message: str, status: int) -> Reply:
    usage = "For usage, please see: https://musicbrainz.org/development/mmd"
    return json_reply({"error": message, "help": usage}, status)


def votes(artist: Artist) -> Mapping[str, int]:
    return artist.tags if artist.musicbrainz_tags is None else artist.musicbrainz_tags


def positive_tags(artist: Artist) -> list[tuple[str, int]]:
    return sorted((tag, count) for tag, count in votes(artist).items() if count > 0)


class MusicBrainz(Service):
    name = "musicbrainz"
    endpoint = "/ws/2/"
    refusals_count = True

    def prepare(self) -> None:
        artists = [a for a in self.catalog.by_popularity if self.name not in a.absent_from]
        self._index = ArtistIndex(artists, votes)
        self._genres = sorted(self.catalog.genres | {"rock"})

    def refusal(self, seconds: float, *, quota: bool) -> Reply:
        reply = json_reply({"error": "Your requests are exceeding the allowable rate limit."}, 503)
        return reply.with_headers({"X-RateLimit-Zone": "per-ip"})

    def passing_error(self) -> Reply:
        return json_reply({"error": "The MusicBrainz web server is currently busy."}, 503)

    def respond(self, request: Request) -> Reply:
        now = time.time()
        headers = {
            "X-RateLimit-Limit": str(SHARED_POOL),
            "X-RateLimit-Remaining": str(int(SHARED_POOL * (1 - now % 1))),
            "X-RateLimit-Reset": str(int(now) + 1),
        }
        return super().respond(request).with_headers(headers)

    def answer(self, request: Request) -> Reply:
        if not request.headers.get("User-Agent"):
            return error("Your requests are being refused: they have no User-Agent.", 403)
        route = request.path.removeprefix(self.endpoint).rstrip("/").split("/")
        wanted = request.params.get("fmt")
        if route == ["genre", "all"] and wanted == "txt":
            return text_reply("\n".join(self._genres))
        if wanted != "json" and "json" not in request.headers.get("Accept", ""):
            return text_reply('<?xml version="1.0"?>\n<metadata/>', 200, "application/xml")
        match route:
            case ["artist"]:
                return self._search(request)
            case ["artist", mbid]:
                return self._lookup(request, mbid.lower())
            case ["genre", "all"]:
                return self._genre_page(request)
            case ["genre"]:
                return error("This hasn't been implemented yet.", 501)
        return error("Not Found", 404)

    def _search(self, request: Request) -> Reply:
        try:
            found = self._index.search(request.params.get("query", ""))
        except QuerySyntaxError as problem:
            return error(f"Invalid search query: {problem}.", 400)
        page = _page(request)
        if page.stop > DEEPEST_HIT:
            return error(f"The offset and the limit may add up to {DEEPEST_HIT} at most.", 400)
        rows = [_hit(artist, rank) for rank, artist in enumerate(found[page], page.start)]
        created = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return json_reply(
            {"created": created, "count": len(found), "offset": page.start, "artists": rows}
        )

    def _lookup(self, request: Request, mbid: str) -> Reply:
        if not is_uuid(mbid):
            return error("Invalid mbid.", 400)
        includes = set(request.params.get("inc", "").replace("+", " ").split())
        if unknown := includes - INCLUDES:
            return error(f"{min(unknown)} is not a valid inc parameter for this resource.", 400)
        if survivor := self.catalog.world.merged.get(mbid):
            path = f"/{self.name}{self.endpoint}artist/{self.catalog.artist(survivor).mbid}"
            location = f"http://{request.headers['Host']}{path}?{urlencode(request.fields)}"
            return Reply(301, headers={"Location": location})
        artist = self.catalog.known_to(self.name, mbid)
        if artist is None:
            return error("Not Found", 404)
        left_out = {"relations" if name == "url-rels" else name for name in INCLUDES - includes}
        body = lookup(artist, self.catalog.genres)
        return json_reply({key: value for key, value in body.items() if key not in left_out})

    def _genre_page(self, request: Request) -> Reply:
        page = _page(request)
        rows = [_genre(name) for name in self._genres[page]]
        return json_reply(
            {"genre-count": len(self._genres), "genre-offset": page.start, "genres": rows}
        )


def lookup(artist: Artist, genres: Container[str]) -> dict[str, object]:
    """With everything included, which is also a line of the dump."""
    tags, links = (
        positive_tags(artist),
        {"discogs": f"https://www.discogs.com/artist/{artist.number}"},
    )
    if artist.genres or artist.article:
        links["wikidata"] = f"https://www.wikidata.org/wiki/Q{artist.number}"
    return {
        **_identity(artist),
        "disambiguation": artist.disambiguation,
        "type": artist.type,
        "country": artist.country,
        "gender": None,
        "area": None,
        "life-span": {"begin": artist.begin, "end": artist.end, "ended": bool(artist.end)},
        "aliases": _aliases(artist),
        "tags": [{"name": tag, "count": count} for tag, count in tags],
        "genres": [_genre(tag) | {"count": count} for tag, count in tags if tag in genres],
        "relations": [
            {"type": site, "target-type": "url", "url": {"id": artist.mbid, "resource": address}}
            for site, address in links.items()
            if site not in artist.absent_from
        ],
    }


def _page(request: Request) -> slice:
    limit = request.number("limit", DEFAULT_PAGE)
    offset = max(request.number("offset", 0), 0)
    return slice(offset, offset + (limit if 1 <= limit <= LARGEST_PAGE else DEFAULT_PAGE))


def _identity(artist: Artist) -> dict[str, object]:
    name = artist.name
    sort_name = f"{name.removeprefix('The ')}, The" if name.startswith("The ") else name
    return {"id": artist.mbid, "name": name, "sort-name": sort_name}


def _aliases(artist: Artist) -> list[dict[str, object]]:
    unset = dict.fromkeys(("locale", "type", "primary"))
    return [{"name": alias, "sort-name": alias, **unset} for alias in artist.aliases]


def _genre(name: str) -> dict[str, object]:
    return {"id": derived_id("genre", name), "name": name, "disambiguation": ""}


def _hit(artist: Artist, rank: int) -> dict[str, object]:
    """The score follows popularity, so the best match need not have the best score."""
    return {
        **_identity(artist),
        "score": max(100 - rank, 1),
        "life-span": {"ended": bool(artist.end) or None}
        | present(begin=artist.begin, end=artist.end),
        **present(
            type=artist.type,
            country=artist.country,
            disambiguation=artist.disambiguation,
            aliases=_aliases(artist),
            tags=[{"count": count, "name": tag} for tag, count in votes(artist).items()],
        ),
    }
