"""Importing documents."""

from crawler.config import ConfigLike, load_config
from crawler.files.documents import SUFFIXES, read_documents
from crawler.files.inputs import Options, PathLike
from crawler.files.overlaps import Terms
from crawler.files.sets import Imported, import_sets


def import_documents(
    *paths: PathLike,
    name: str | None = None,
    licence: str = "",
    credit: str = "",
    private: bool | None = None,
    encoding: str | None = None,
    config: ConfigLike = None,
) -> list[Imported]:
    """Store text files, JSON Lines or Wikipedia's search dumps, to be mined for mentions.

    A path is a file, compressed or not, or a folder or zip archive of them. A text file is one
    document; a JSON record has a `text` and may have a `title` and an `id`. Each path becomes a
    set, or all become the one set `name`; in hit counts a set acts as a site. Importing a set
    again replaces it. Artists and genres that are added later need no new import.
    """
    return import_sets(
        load_config(config).state,
        "documents",
        paths,
        read_documents,
        SUFFIXES,
        name=name,
        terms=Terms(licence, credit, private),
        options=Options(encoding=encoding),
    )
