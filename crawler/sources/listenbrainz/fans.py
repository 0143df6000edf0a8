"""Parsing the replies of the fan crawl. Fans are kept as hashes."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from crawler.names import find_mbid
from crawler.records import Credit, Listens, Playlist, credit
from crawler.sources.messages import Reply
from crawler.store.answers import Answer
from crawler.store.frontier import FrontierEntry, Omission
from crawler.store.queries import Query, State

PLAYLISTS_PER_PAGE = 100
_PLAYLIST_EXTENSION = "https://musicbrainz.org/doc/jspf#playlist"
_TRACK_EXTENSION = "https://musicbrainz.org/doc/jspf#track"
_ROBOTS = ("listenbrainz", "troi-bot")

Json = Mapping[str, Any]


def parse(query: Query, reply: Reply) -> Answer:
    if reply.status == 204:
        return Answer.of()
    body = reply.json()
    if body.get("code") == 404:  # its own; a gateway's page with that status proves nothing
        return Answer(State.NOT_FOUND)
    reply.check_status()
    match query.kind:
        case "listeners":
            users = dict.fromkeys(fan["user_name"] for fan in body["payload"]["listeners"])
            salt = query.args["salt"]
            return Answer.of(*(FrontierEntry("fan", pseudonym(user, salt), user) for user in users))
        case "fan artists":
            return _top_artists(query, body["payload"]["artists"])
        case "playlist":
            return _playlist(query, body["playlist"])
    return _page_of_playlists(query, body)


def pseudonym(name: str, salt: str) -> str:
    return hashlib.blake2b(name.encode(), key=salt.encode(), digest_size=10).hexdigest()


def _top_artists(query: Query, rows: list[Json]) -> Answer:
    named = [row for row in rows if row["artist_name"]]
    artists = [credit(row["artist_name"].strip(), row.get("artist_mbid")) for row in named]
    plays = [float(row["listen_count"]) for row in named]
    return Answer.of(Listens(query.key, artists, plays)) if named else Answer.of()


def _page_of_playlists(query: Query, body: Json) -> Answer:
    playlists = [entry["playlist"] for entry in body["playlists"]]
    unwanted = Counter(filter(None, map(_why_unwanted, playlists)))
    records: list[object] = [Omission(*item) for item in unwanted.items()]
    for playlist in playlists:
        if not _why_unwanted(playlist) and (mbid := find_mbid(playlist["identifier"])):
            records.append(FrontierEntry("playlist", mbid))
    # `count` only echoes the request, so the page's own length moves the offset.
    offset = query.args.get("offset", 0) + len(playlists)
    if playlists and offset < body["playlist_count"]:
        fan = query.key.split()[0]
        records.append(
            FrontierEntry("more playlists", f"{fan} {offset}", {**query.args, "offset": offset})
        )
    return Answer.of(*records)


def _why_unwanted(playlist: Json) -> str:
    details = playlist.get("extension", {}).get(_PLAYLIST_EXTENSION, {})
    if (
        details.get("created_for")
        or "algorithm_metadata" in (details.get("additional_metadata") or {})
        or playlist.get("creator") in _ROBOTS
    ):
        return "machine-made playlists"
    copied = details.get("copied_from_mbid") or details.get("copied_from_deleted")
    return "copied playlists" if copied else ""


def _playlist(query: Query, playlist: Json) -> Answer:
    if reason := _why_unwanted(playlist):
        return Answer(State.EMPTY, [Omission(reason, 1)])
    tracks = playlist["track"]
    entries = [
        (artist, (track.get("title") or "").strip(), position)
        for position, track in enumerate(tracks)
        for artist in _artists(track)
    ]
    nameless = len(tracks) - len({position for _, _, position in entries})
    omitted = [Omission("tracks without an artist", nameless)] if nameless else []
    if not entries:
        return Answer(State.EMPTY, omitted)
    artists, titles, positions = zip(*entries, strict=True)
    title = playlist.get("title") or ""
    if creator := playlist.get("creator"):
        title = re.sub(rf"(?<!\w){re.escape(creator)}(?!\w)", "[a fan]", title, flags=re.I)
    key = pseudonym(query.key, query.args["salt"])  # its own id would lead to its owner
    return Answer.of(Playlist(key, artists, titles, title, positions, len(tracks)), *omitted)


def _artists(track: Json) -> list[Credit]:
    details = track.get("extension", {}).get(_TRACK_EXTENSION, {})
    credited = (details.get("additional_metadata") or {}).get("artists") or ()
    names = {artist["artist_mbid"]: artist["artist_credit_name"] for artist in credited}
    mbids = [find_mbid(address) for address in details.get("artist_identifiers") or ()] or [*names]
    creator = track.get("creator") or ""
    artists = [((names.get(mbid) or creator).strip(), mbid) for mbid in mbids or [""]]
    return [credit(name, mbid) for name, mbid in artists if name or mbid]
