"""Which songs form an album, and which albums are compilations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from crawler.files.songs import Song, SongList
from crawler.files.tally import Tally
from crawler.names import is_placeholder, name_key, split_guests

# In a folder, this many artists under one album title make a compilation, whatever the tags say.
MIXED_ALBUM_ARTISTS = 3


def compilations(songs: Iterable[Song], tally: Tally) -> Iterator[SongList]:
    albums = defaultdict(list)
    for song in songs:
        if song.album:
            flagged = song.compilation and not song.folder
            albums[song.folder, song.album, song.album_artist, flagged].append(song)
    found = [tracks for tracks in albums.values() if is_compilation(tracks)]
    tally.skip("albums that are not compilations", count=len(albums) - len(found))
    for number, tracks in enumerate(found, 1):
        tracks.sort(key=lambda song: (song.disc, song.number))
        yield SongList(f"album {number}", tracks[0].album, tracks)


def is_compilation(tracks: Sequence[Song]) -> bool:
    artists = {name_key(split_guests(song.artist)[0]) for song in tracks}
    flagged = any(song.compilation for song in tracks)
    if owner := tracks[0].album_artist:
        return len(artists) > 1 and (flagged or is_placeholder(name_key(owner)))
    numbers = [(song.disc, song.number) for song in tracks if song.number]
    if len(set(numbers)) < len(numbers):
        return False  # several albums with one title, such as "Greatest Hits"
    in_folder = bool(tracks[0].folder)
    return len(artists) > 1 if flagged else in_folder and len(artists) >= MIXED_ALBUM_ARTISTS
