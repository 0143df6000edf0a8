"""The publishers' dumps, from files that the user has."""

from pathlib import Path

from crawler.config import ConfigLike, load_config
from crawler.errors import UsageError
from crawler.files.inputs import PathLike
from crawler.jobs import dump_import
from crawler.jobs.dump_import import ImportedDump


def import_dump(*paths: PathLike, config: ConfigLike = None) -> list[ImportedDump]:
    """Read MusicBrainz's artist dump, ListenBrainz's statistics dump or Discogs' masters.

        bandkin.import_dump("artist.tar.xz", "discogs_20261101_masters.xml.gz")

    Each is known by its content, is taken whole or not at all, and replaces the last of its kind.
    """
    if not paths:
        raise UsageError("Give at least one file.")
    settings = load_config(config)
    return [dump_import.import_dump(settings, Path(path).expanduser()) for path in paths]
