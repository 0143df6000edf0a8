"""ListenBrainz: popularity, tags and similar artists; fans' playlists and listens."""

from crawler.sources.listenbrainz.source import ListenBrainz

__all__ = ["ListenBrainz"]
