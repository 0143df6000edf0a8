"""Documents from text files, JSON Lines and Wikipedia's search dumps."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from crawler.files.inputs import MB, Input, uncompressed
from crawler.files.jsonfiles import is_json, json_objects
from crawler.records import Document

SUFFIXES = frozenset({".txt", ".text", ".md", ".json", ".jsonl", ".ndjson"})
MAX_CHARACTERS = 16 * MB  # of one document; a scan holds a whole one in memory

# The first of these fields that a record has is the one used.
_TEXT = ("text", "body", "content", "contents")
_TITLE = ("title", "headline", "name")
_KEY = ("id", "page_id", "_id", "url")
_BULK_ACTIONS = ("index", "create")
_NOT_PLAIN = frozenset(
    {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".xml", ".htm", ".html", ".pdf", ".rtf"}
    | {".doc", ".docx", ".odt", ".epub", ".tar", ".tgz", ".parquet"}
)


def read_documents(sources: Sequence[Input]) -> Iterator[Document]:
    for source in sources:
        if source.suffix in _NOT_PLAIN:
            raise source.error(
                "documents are read from plain text, or from JSON Lines with a field `text`."
                " Convert the file to one of those."
            )
        for document in _records(source) if is_json(source) else [_text_file(source)]:
            if document.text.strip():
                yield document
            else:
                source.tally.skip("documents without text", document.title or document.key)


def _text_file(source: Input) -> Document:
    """It has no title: the words in a file's name are no part of what is searched."""
    text = ""
    for block in source.blocks():
        text += block
        _check_size(text, source)
    return Document(str(uncompressed(source.name)), "", _composed(text))


def _records(source: Input) -> Iterator[Document]:
    dump_id = None
    for number, (line, record) in enumerate(json_objects(source, "documents", "articles"), 1):
        fields = {name.lower(): value for name, value in record.items()}
        # A search dump puts a line with the page's id before each page.
        action = _field(fields, _BULK_ACTIONS)
        if len(fields) == 1 and isinstance(action, dict):
            dump_id = action.get("_id")
            continue
        key, dump_id = _field(fields, _KEY) or dump_id or f"{source}:{number}", None
        if type(fields.get("namespace")) is int and fields["namespace"] != 0:
            source.tally.skip("pages that are not articles", str(fields.get("title", key)))
            continue
        if number == 1 and fields.keys().isdisjoint(_TEXT):
            raise source.error(
                f"no field holds the text; the fields are {', '.join(map(repr, record))}."
                f" Name it one of: {', '.join(_TEXT)}.",
                line,
            )
        text, title = _field(fields, _TEXT) or "", _field(fields, _TITLE) or ""
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n".join(text)
        if not isinstance(text, str):
            raise source.error(f"the text must be a string, not {str(text)[:40]}.", line)
        _check_size(text + str(title), source, line)
        yield Document(str(key), " ".join(_composed(str(title)).split()), _composed(text))


def _field(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _check_size(text: str, source: Input, line: int | None = None) -> None:
    if len(text) > MAX_CHARACTERS:
        raise source.error(
            f"a document is longer than the limit of {MAX_CHARACTERS:,} characters."
            " Split it into several files, or into JSON Lines.",
            line,
        )
