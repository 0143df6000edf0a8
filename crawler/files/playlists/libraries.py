"""The playlists and compilation albums of an iTunes library or a music folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from crawler.files.inputs import Input
from crawler.files.itunes import read_library
from crawler.files.music import Song
from crawler.files.playlists.entries import Entry, playlist
from crawler.files.tally import Tally
from crawler.names import is_placeholder, name_key, split_guests
from crawler.records import Playlist

# In a folder, this many artists under one album title make a compilation, whatever the tags say.
MIXED_ALBUM_ARTISTS = 3
_UNUSABLE = "entries whose track is absent, not music or has no artist"


def library_playlists(source: Input) -> Iterator[Playlist]:
    library = read_library(source)
    for key, title, track_ids, built_in in library.lists:
        if built_in:
            source.tally.skip("built-in lists and folders", title)
        else:
            songs = [library.songs.get(track, Song()) for track in track_ids]
            yield playlist(key, title, _entries(songs), source.tally, unnamed=_UNUSABLE)
    yield from compilations(library.songs.values(), source.tally)


def compilations(songs: Iterable[Song], tally: Tally) -> Iterator[Playlist]:
    albums = defaultdict(list)
    for song in songs:
        if song.album:
            flagged = song.compilation and not song.folder
            albums[song.folder, song.album, song.album_artist, flagged].append(song)
    found = [tracks for tracks in albums.values() if _is_compilation(tracks)]
    tally.skip("albums that are not compilations", count=len(albums) - len(found))
    for number, tracks in enumerate(found, 1):
        tracks.sort(key=lambda song: (song.disc, song.number))
        yield playlist(f"album {number}", tracks[0].album, _entries(tracks), tally)


def _is_compilation(tracks: list[Song]) -> bool:
    artists = {name_key(split_guests(song.artist)[0]) for song in tracks}
    flagged = any(song.compilation for song in tracks)
    if owner := tracks[0].album_artist:
        return len(artists) > 1 and (flagged or is_placeholder(name_key(owner)))
    numbers = [(song.disc, song.number) for song in tracks if song.number]
    if len(set(numbers)) < len(numbers):
        return False  # several albums with one title, such as "Greatest Hits"
    in_folder = bool(tracks[0].folder)
    return len(artists) > 1 if flagged else in_folder and len(artists) >= MIXED_ALBUM_ARTISTS


def _entries(songs: list[Song]) -> list[Entry]:
    return [Entry(position, song.credits, song.title) for position, song in enumerate(songs)]
