"""Small files to read, and what the readers make of them."""

import io
import plistlib
from pathlib import Path

import numpy as np
import openpyxl

from crawler.files.collector import ArtistCollector
from crawler.files.finding import as_input, find_inputs
from crawler.files.inputs import Options
from crawler.files.playlists import SUFFIXES, read_playlists

MBIDS = [f"{n:08x}-0000-4000-8000-000000000000" for n in range(1, 4)]
CODECS = {
    ".aac": "aac",
    ".aiff": "pcm_s16be",
    ".au": "pcm_s16be",
    ".flac": "flac",
    ".m4a": "aac",
    ".mka": "libopus",
    ".mp2": "mp2",
    ".mp3": "mp3",
    ".ogg": "vorbis",
    ".opus": "libopus",
    ".tta": "tta",
    ".wav": "pcm_s16le",
    ".wma": "wmav2",
    ".wv": "wavpack",
}


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def source(name, content, **options):
    return as_input(write(name, content), Options(**options))


def artists_in(path, field="artist", **options):
    collector = ArtistCollector()
    collector.add_path(path, field, Options(**options))
    return list(collector)


def names_in(path, field="artist", **options):
    return [artist.name for artist in artists_in(path, field, **options)]


def playlists_in(path):
    return list(read_playlists(find_inputs(path, SUFFIXES)))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def itunes_library(tracks, playlists=()):
    """Tracks get the ids 1, 2, 3…; a playlist is its fields and its track ids."""
    return plistlib.dumps(
        {
            "Tracks": {str(n): {"Track ID": n, **track} for n, track in enumerate(tracks, 1)},
            "Playlists": [
                {**fields, "Playlist Items": [{"Track ID": id_} for id_ in ids]}
                for fields, ids in playlists
            ],
        },
        sort_keys=False,
    )


def music_file(name, **tags):
    """A moment of silence, tagged by FFmpeg, in the format of the extension."""
    import av

    path = write(name, b"")
    with av.open(str(path), "w") as file:
        options = {"strict": "experimental"}  # as FFmpeg's own Vorbis encoder is
        stream = file.add_stream(CODECS[path.suffix], 48_000, options, layout="stereo")
        (stream if path.suffix in (".ogg", ".opus") else file).metadata.update(tags)
        stream.bit_rate = 64_000
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 16_384), np.int16), "s16", "stereo")
        frame.sample_rate = 48_000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path
