"""ListenBrainz: popularity, tags and similar artists; playlists and listens by way of fans."""

from crawler.sources.listenbrainz.source import ListenBrainz

__all__ = ["ListenBrainz"]
