"""Reading an export into Songs, as its entry in `programs.py` describes it."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from crawler.files.cells import DIALECTS, WORKBOOK_SUFFIXES, cell_text, sheets, split_lines
from crawler.files.credits import paired
from crawler.files.headings import HEADINGS, plain
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json, json_values
from crawler.files.layout import HEADER_WITHIN, ColumnSpec, WrongKind, find_layout, sample_rows
from crawler.files.numbers import NumberReader
from crawler.files.programs import PROGRAMS, SHORTEST_PLAY_MS, Program, Rule
from crawler.files.songs import Contents, Song
from crawler.files.table import is_total
from crawler.files.values import split_tags
from crawler.records import Credit

Record: TypeAlias = dict[str, Any]
Getter: TypeAlias = Callable[[Record], list[str]]

_CHOOSABLE = frozenset({"artist", "mbid", "title", "album", "genre", "tag", "plays", "user"})
_REMEMBERED_CREDITS = 1 << 16


def find_program(source: Input) -> Program | None:
    """None too if the user chose columns that only the reader of plain tables knows."""
    chosen = source.options.columns
    if not _CHOOSABLE.issuperset(chosen) or any(str(at).isdecimal() for at in chosen.values()):
        return None
    head, json = source.head, is_json(source)
    if source.suffix in WORKBOOK_SUFFIXES:
        _, rows = next(sheets(source), ("", iter(())))
        head = "\n".join(",".join(cells) for _, cells in islice(rows, HEADER_WITHIN))
    if not json:
        head = "\n".join(head.splitlines()[:HEADER_WITHIN])
    for program in PROGRAMS:
        marks = program.marks.json if json else program.marks.table
        if marks and all(re.search(mark, head) for mark in marks):
            return program
    return None


def read_program(program: Program, source: Input) -> Contents:
    return Contents(_songs(program, source))


def podcast_names(program: Program, source: Input) -> set[str]:
    if program.history and program.shows not in source.head:  # a long file of music
        return set()
    shows = _getter(program.shows, is_json(source))
    return {name for record in _records(program, source) for name in shows(record)}


def _songs(program: Program, source: Input) -> Iterator[Song]:
    json = is_json(source)
    chosen = {"genre" if r == "tag" else r: str(at) for r, at in source.options.columns.items()}
    paths = dict(program.fields)
    if not json and program.service == "spotify":  # converted to a table, under any headings
        paths["artist"] = "|".join([paths["artist"], *HEADINGS["artist"]])
    if "artist" in chosen:
        paths.pop("artists", None)
    getters = {field: _getter(path, json) for field, path in (paths | chosen).items()}
    not_music, no_play = _rules(program.not_music, json), _rules(program.no_play, json)
    number = lru_cache(1024)(NumberReader((), whole=True))
    unseen = dict(chosen)

    @lru_cache(_REMEMBERED_CREDITS)
    def credits(names: tuple[str, ...], *others: tuple[str, ...]) -> list[Credit]:
        split = program.names or (lambda name: [name])
        return paired([part for name in names for part in split(name)], *others)

    def amount(values: list[str] | None, default: float) -> float:
        if not values:
            return default
        text = values[0]
        try:  # Apple Music writes negative durations
            return 0 if text[0] in "-−" else int(text) if text.isdecimal() else number(text) or 0
        except ValueError as error:
            raise source.error(f"the value {values[0][:40]!r} {error}.") from None

    for record in _records(program, source):
        if what := not_music(record):
            source.tally.skip(what)
            continue
        found = {field: values for field, get in getters.items() if (values := get(record))}
        unseen = unseen and {field: at for field, at in unseen.items() if field not in found}
        unplayed = no_play(record)
        if "ms" in getters and not unplayed and amount(found.get("ms"), 0) < SHORTEST_PLAY_MS:
            unplayed = f"plays of under {SHORTEST_PLAY_MS // 1000} seconds"
        get = found.get
        album, *albums = get("album", [""])
        yield Song(
            artists=credits(
                tuple(get("artist", ())), tuple(get("artists", ())), tuple(get("mbid", ()))
            ),
            title=get("title", [""])[0],
            album=album,
            genres=[g for text in get("genre", ()) for g, _ in split_tags(text, commas=True)],
            plays=0 if unplayed else amount(get("plays"), program.history),
            no_play=unplayed,
            listener=get("user", [""])[0],
        )
        for album in albums:
            yield Song(album=album)
    for heading in unseen.values():
        raise WrongKind(f"{source}: no column is named {heading!r}, or it is empty.")


def _records(program: Program, source: Input) -> Iterator[Record]:
    keys = program.keys.split()
    if is_json(source):
        for _, value in json_values(source):
            yield from _objects_with(frozenset(keys), value)
        return
    if program.header:
        header, rows = program.header.split(), _rows_without_header(program, source)
    else:
        keys = [plain(key) for key in keys or program.fields.get("ms", "").split("|")[:1]]
        cells, _, rows = find_layout(source, ColumnSpec(keys, {key: [key] for key in keys}, {}))
        header = list(map(plain, cells))
    for _, cells in rows:
        whole = len(cells) >= len(header) and cells[2] if program.header else not is_total(cells)
        if whole and "".join(cells).strip() and [*map(plain, cells[:2])] != header[:2]:
            yield dict(zip(header, cells, strict=False))


def _rows_without_header(program: Program, source: Input) -> Iterator[tuple[int, list[str]]]:
    if source.suffix in WORKBOOK_SUFFIXES:
        return next(sheets(source))[1]
    lines, width = source.head.splitlines(keepends=True), len(program.header.split())
    dialect = max(
        DIALECTS, key=lambda d: sum(len(row) >= width for _, row in sample_rows(source, lines, d))
    )
    return split_lines(source, source.lines(), dialect)


def _objects_with(keys: frozenset[str], value: Any) -> Iterator[Record]:
    stack = [value]
    while stack:
        value = stack.pop()
        if type(value) is dict and value.keys() >= keys:
            yield value
        elif isinstance(value, dict | list):
            stack += reversed(value.values() if isinstance(value, dict) else value)


def _rules(rules: tuple[Rule, ...], json: bool) -> Callable[[Record], str]:
    """A function that gives the first rule's `what` that a record meets."""
    tests = [
        (_getter(path, json), re.compile(form, re.I).match, what) for path, form, what in rules
    ]

    def first_met(record: Record) -> str:
        for get, test, what in tests:
            if any(map(test, get(record))):
                return what
        return ""

    return first_met


def _getter(path: str, json: bool) -> Getter:
    """A function from a record to the texts at a path."""
    if "|" in path:
        choices = [(_first_step(part, json), _getter(part, json)) for part in path.split("|")]

        def first_found(record: Record) -> list[str]:
            for key, get in choices:
                if key in record and (texts := get(record)):
                    return texts
            return []

        return first_found
    for joint in "&+":
        if joint in path:
            parts = [_getter(part, json) for part in path.split(joint)]

            def joined(record: Record) -> list[str]:
                texts = [text for get in parts for text in get(record)]  # noqa: B023
                return [" ".join(texts)] if joint == "+" and texts else texts  # noqa: B023

            return joined
    if path.endswith("*"):
        return lambda record: _texts([v for k, v in record.items() if k.startswith(plain(path))])
    first, steps = _first_step(path, json), path.split(".")[1:] if json else []

    def get(record: Mapping[str, Any]) -> list[str]:
        if (value := record.get(first)) is None:
            return []
        if type(value) is str and not steps:
            return [text] if (text := value.strip()) else []
        values = value if type(value) is list else [value]
        for step in steps:
            children = [each.get(step) for each in values if type(each) is dict]
            values = [v for child in children for v in (child if type(child) is list else [child])]
        return _texts(values)

    return get


def _first_step(path: str, json: bool) -> str:
    return path.partition(".")[0] if json else plain(path)


def _texts(values: list[Any]) -> list[str]:
    return [text for value in values if (text := cell_text(value).strip())]
