"""Which files each imported set was read from."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from crawler.store.packing import CreditIds, Row, packs


class ImportFile(NamedTuple):
    path: str  # absolute, followed by the member of an archive or the sheet of a workbook
    digest: str  # of its content
    options: str  # how it was read, as JSON


@packs(ImportFile, "import_files", "path, digest, options")
def _packed(file: ImportFile, _: CreditIds) -> Row:
    return tuple(file)


def import_files(db: sqlite3.Connection, origin: int) -> Iterator[ImportFile]:
    query = "SELECT path, digest, options FROM import_files WHERE origin = ?"
    return map(ImportFile._make, db.execute(query, (origin,)))
