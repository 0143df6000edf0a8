"""Playlists as ListenBrainz writes them: JSPF with MusicBrainz's extensions."""

from typing import Any, NamedTuple

from bandkin.sandbox.catalog import Catalog
from bandkin.sandbox.world import Playlist, Track, derived_id

PLAYLIST_EXTENSION = "https://musicbrainz.org/doc/jspf#playlist"
TRACK_EXTENSION = "https://musicbrainz.org/doc/jspf#track"
DATE = "2026-01-01T00:00:00.000000+00:00"
FEATURING = " feat. "


class OwnedPlaylist(NamedTuple):
    mbid: str
    owner: str
    playlist: Playlist


def as_jspf(
    owned: OwnedPlaylist, catalog: Catalog, *, tracks: bool = True, metadata: bool = True
) -> dict[str, Any]:
    mbid, owner, playlist = owned
    extension: dict[str, Any] = {"creator": owner, "public": True, "last_modified_at": DATE}
    if playlist.machine_made:
        extension["additional_metadata"] = {"algorithm_metadata": {"source_patch": "daily-jams"}}
    if playlist.copied_from:
        extension["copied_from_mbid"] = playlist.copied_from
    entries = [t if isinstance(t, Track) else Track(t) for t in playlist.tracks] if tracks else []
    body = {
        "identifier": f"https://listenbrainz.org/playlist/{mbid}",
        "title": playlist.title,
        "creator": owner,
        "date": DATE,
        "extension": {PLAYLIST_EXTENSION: extension},
        "track": [_track(track, owner, catalog, metadata=metadata) for track in entries],
    }
    return {"playlist": body}


def _track(track: Track, owner: str, catalog: Catalog, *, metadata: bool) -> dict[str, Any]:
    recording = derived_id("recording", track.artist, track.title)
    extension: dict[str, Any] = {"added_by": owner, "added_at": DATE}
    entry = {
        "identifier": [f"https://musicbrainz.org/recording/{recording}"],
        "extension": {TRACK_EXTENSION: extension},
    }
    if track.artist is None or not metadata:
        return entry
    artists = [catalog.artist(reference) for reference in (track.artist, *track.featuring)]
    joins = [FEATURING] * len(track.featuring) + [""]
    extension["artist_identifiers"] = [f"https://musicbrainz.org/artist/{a.mbid}" for a in artists]
    extension["additional_metadata"] = {
        "artists": [
            {"artist_mbid": artist.mbid, "artist_credit_name": artist.name, "join_phrase": join}
            for artist, join in zip(artists, joins, strict=True)
        ]
    }
    return entry | {"title": track.title, "creator": FEATURING.join(a.name for a in artists)}
