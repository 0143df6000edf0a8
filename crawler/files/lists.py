"""Lists with an entry a line, as they are typed or pasted, or as a spreadsheet saves one column."""

import html
import re
from collections import Counter
from collections.abc import Iterable

from crawler.files.captions import DASH, captioned_songs
from crawler.files.cells import (
    DIALECTS,
    QUOTED,
    RULED_LINES,
    WORKBOOK_SUFFIXES,
    sheets,
    unguarded,
    unquoted,
)
from crawler.files.headings import KNOWN, plain
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json, json_values
from crawler.files.layout import SAMPLED_LINES, WrongKind, sample_rows
from crawler.files.list_marks import unmarked
from crawler.files.songs import Contents, Song, SongList
from crawler.files.values import trimmed, written_out
from crawler.names import CHANNEL_SUFFIX

SYNONYM = "<SYNONYM>"
COMMENT = re.compile(r"#+ ")  # with the space, because "#1 Dads" is a band
# Read line by line, these would give markup for names.
UNREAD_SUFFIXES = frozenset({".doc", ".docx", ".htm", ".html", ".pdf", ".rtf"})
_RICH_TEXT = r"{\rtf"
_ENTITY = re.compile(r"&(?:amp|quot|apos|nbsp|#\d{2,5}|#x[\da-fA-F]{2,4});")  # from a web page
_MOST = 0.8  # chosen: the share of lines from which the others count as exceptions
_TIGHT_COMMA = re.compile(r"\D,\S|,[^\s\d]")
_NUMBER_CELL = re.compile(r", \d+(,|$)")
_WIDE_GAP = re.compile(r"\S(\t| {3,})\s*\S")
_NO_NAME = re.compile(
    r"(?P<addresses>\w+://|www\.\S+\.\w|spotify:\w+:|^(?:[A-Z]:\\|~?/\w+/\w+/)|\w\\\w.*\w\\\w)"
    r"|(?P<markup>^[│├└]|^</?[a-zA-Z!?][^>]*>(?<!<unknown>)|^\w+ ?= ?\S+$|^\"\w+\": |^[{}\[\],]+$)"
    r"|(?P<dates>\b\d{4}-\d\d-\d\d\b|\b\d\d?:\d\d:\d\d\b|\b\d\d?/\d\d?/\d{4}\b|\d{4},? \d\d:\d\d)"
)
_PROSE_WORDS = 8  # chosen: the mean for a line; the names in a list have two or three
_LIST_COMMA = re.compile(r"\s*;\s*|,\s+|\s[|/•·]\s")
_PLAIN_SEPARATOR = re.compile(r";|\s[|/•·]\s")  # no name holds several of these
_JOINT = re.compile(r"(?:^| )(?:&|and|\+) ", re.I)
_MOST_PARTS_OF_A_NAME = 4  # "Dave Dee, Dozy, Beaky, Mick & Tich"


def read_list(source: Input) -> list[str] | None:
    """The entries, without blank lines, comments, bullets and numbers. None for a table."""
    if source.suffix in UNREAD_SUFFIXES:
        raise source.error(
            f"{source.suffix} files are not read. Save it as text, CSV or M3U; from Google"
            " Takeout, ask for JSON."
        )
    if source.head.startswith(_RICH_TEXT):
        raise source.error("it is rich text. Save it as plain text.")
    if source.among_other_data:
        return None
    if is_json(source):
        _, names = next(json_values(source), (0, []))
        if isinstance(names, list) and all(isinstance(name, str | int) for name in names):
            return [name for value in names if (name := str(value).strip())]
        return None
    lines = _lines(source)
    if lines is not None and len(lines) == 1 and (listed := written_out(lines[0])):
        return [name for name, _ in listed]
    return lines and _without_junk(source, lines)


def synonyms(entry: str) -> tuple[str, ...]:
    """`Bop <SYNONYM> Bebop` as ("Bop", "Bebop")."""
    return tuple(filter(None, map(str.strip, entry.split(SYNONYM))))


def is_enumeration(text: str) -> bool:
    """Whether it lists several names, as "Low, Can, Neu" does and "Earth, Wind & Fire" does not."""
    if not _LIST_COMMA.search(text):
        return False
    *firsts, last = parts = _LIST_COMMA.split(text.strip(",; "))
    one_band = _JOINT.search(last) and not any(map(_JOINT.search, firsts))
    if one_band and len(parts) <= _MOST_PARTS_OF_A_NAME and not _PLAIN_SEPARATOR.search(text):
        return False
    return (len(set(map(str.casefold, parts))) > 2 or "; " in text) and SYNONYM not in text


def split_enumerations(source: Input, lines: list[str]) -> list[str]:
    """In a long list, a line with commas is one name; where most are so, the commas part names."""
    groups = [line.partition(": ")[2] for line in lines]
    if all(groups) and any(map(is_enumeration, groups)):  # names after their genre or day
        return _split_at_commas(source, groups, set(filter(is_enumeration, groups)))
    if len(lines) > 2 and sum(": " in line for line in lines) >= _MOST * len(lines):
        example = next(line for line in lines if ": " in line)
        raise WrongKind(
            f"{source}: in lines such as {example[:60]!r} it is unclear which side of the colon is"
            ' the artist. Write one name a line, or "Artist - Title".'
        )
    found = set(filter(is_enumeration, lines))
    return _split_at_commas(source, lines, found) if 2 * len(found) > len(lines) else lines


def _split_at_commas(source: Input, lines: list[str], found: set[str]) -> list[str]:
    names = []
    for line in lines:
        if _PLAIN_SEPARATOR.search(line):
            parts = trimmed(_PLAIN_SEPARATOR.split(line))
        elif any(map(_JOINT.search, (parts := trimmed(line.split(", ")))[1:])):
            if line in found:
                raise WrongKind(
                    f'{source}: {line[:60]!r} holds several names, but "&" or "and" leaves it'
                    " unclear where each ends. Write one a line, or put semicolons between them."
                )
            parts = [line]
        names += [unquoted(part.strip(",")) for part in parts]
    if found:
        source.tally.note(f"The lines of {source} were split at their commas or semicolons.")
    return names


def is_track_list(source: Input) -> bool:
    """Whether most lines are "Artist - Title" or, as `beet ls` prints, "Artist - Album - Title"."""
    lines = source.head.splitlines()
    if (
        source.options.columns
        or is_json(source)
        or not any(_has_dash(x) or " by " in x for x in lines)
    ):
        return False
    entries = _lines(source.unmetered(), lines) or []
    return any(map(_has_dash, entries)) and 2 * sum(map(_has_dash, entries)) >= len(entries)


def read_track_list(source: Input) -> Contents:
    lines = _without_junk(source, _lines(source) or [], prose=False)
    lines = [line for line in lines if not all(plain(part) in KNOWN for part in DASH.split(line))]
    tracks = [line for line in lines if _has_dash(line)]
    found = dict(zip(tracks, captioned_songs(tracks), strict=True))
    songs, with_albums = [], all(len(DASH.findall(line)) > 1 for line in tracks)
    for line in lines:
        if song := found.get(line):
            *album, title = song.title.split(" - ", 1) if with_albums else [song.title]
            songs.append(song._replace(title=title, album="".join(album)))
        elif len(tracks) < _MOST * len(lines):
            songs.append(Song([line]))
        else:
            source.tally.skip('lines that are not "Artist - Title"', repr(line[:40]))
    if example := next((line for line in tracks if found[line].artists), None):
        source.tally.note(
            f"The lines of {source} were read as tracks: {example[:60]!r} is by"
            f" {found[example].artist!r}."
        )
    return Contents.of_list(SongList(source.stem, source.stem, songs))


def _has_dash(line: str) -> bool:
    return bool(DASH.search(line.strip().removesuffix(CHANNEL_SUFFIX)))


def _lines(source: Input, lines: Iterable[str] | None = None) -> list[str] | None:
    """The lines that hold entries, without what marks them as such. None if they have columns."""
    if source.suffix in WORKBOOK_SUFFIXES:
        _, rows = next(sheets(source), ("", iter(())))
        filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in rows]
        single = not any(row[1:] for row in filled)
        return unmarked(source, [row[0] for row in filled if row]) if single else None
    kept: list[str] = []
    is_csv = source.suffix == ".csv"
    for line in filter(None, map(str.strip, source.lines() if lines is None else lines)):
        if COMMENT.match(line):
            source.tally.skip("comments", repr(line[:40]))
        elif line.startswith(RULED_LINES):
            source.tally.skip("ruled lines")
            if len(kept) == 1 and not line.strip("=") and not is_csv:
                source.tally.skip("headings", repr(kept.pop()[:40]))
        else:
            kept.append(_ENTITY.sub(lambda m: html.unescape(m[0]), line) if "&" in line else line)
    kept = unmarked(source, kept)
    if _has_columns(source, kept[:SAMPLED_LINES]):
        return None
    if is_csv and kept and plain(kept[0]) in KNOWN:
        return None  # a table of something else
    if is_csv or sum(line.endswith((",", ";")) for line in kept) >= max(len(kept) / 2, 1):
        kept = [line.rstrip(",;") for line in kept]
    if is_csv or _is_quoted(kept):
        kept = [unquoted(line).strip() for line in kept]
    return [unguarded(line) if is_csv else line for line in kept if line]


def _without_junk(source: Input, lines: list[str], *, prose: bool = True) -> list[str]:
    junk = {line: found.lastgroup for line in lines if (found := _NO_NAME.search(line))}
    words = sum(
        line.count(" ") + 1 for line in lines if not is_enumeration(line) and SYNONYM not in line
    )
    if prose and words > _PROSE_WORDS * max(len(lines), 2):
        line, cause = max(lines, key=len), "running text"
    elif 2 * sum(line in junk for line in lines) > len(lines):
        line, cause = next((line, str(what)) for line, what in junk.items())
    else:
        for line in filter(junk.__contains__, lines):
            source.tally.skip(f"lines with {junk[line]}", repr(line[:40]))
        return [line for line in lines if line not in junk]
    raise WrongKind(
        f"{source}: it is no list of names, but {cause}, as in"
        f" {line[:60]!r}. Write one name a line, or give a table with a header row."
    )


def _has_columns(source: Input, lines: list[str]) -> bool:
    """Whether it has a header or most lines split alike. Outside a .csv, "Cash, Jo" is a name."""
    most = max(_MOST * len(lines), 1)
    if lines and 2 * sum(bool(_WIDE_GAP.search(line)) for line in lines) >= len(lines):
        return True
    commas = {line.count(", ") for line in lines}
    has_numbers = len(lines) > 1 and all(_NUMBER_CELL.search(line) for line in lines)
    alike = len(commas) == 1 and (
        has_numbers or (len(lines) > 2 and all(map(is_enumeration, lines)))
    )
    tight = alike or sum(bool(_TIGHT_COMMA.search(line)) for line in lines) >= min(
        most, max(2, most - 2)
    )
    for dialect in DIALECTS:
        if dialect.separator == "," and not (tight or source.suffix == ".csv"):
            continue
        rows = [cells for _, cells in sample_rows(source, lines, dialect)]
        widths = Counter(len(cells) for cells in rows if "".join(cells[1:]).strip())
        if rows and sum(plain(cell) in KNOWN for cell in rows[0]) > 1:
            return True
        one_line = (
            len(lines) == 1 and f"{dialect.separator} " in lines[0] and source.suffix != ".csv"
        )
        width, alike_rows = max(widths.items(), key=lambda item: item[1], default=(0, 0))
        below_a_title = alike_rows > 1 + (width == 2) and alike_rows >= _MOST * (len(lines) - 2)
        if (alike_rows >= most or below_a_title) and not one_line:
            return True
    return False


def _is_quoted(lines: list[str]) -> bool:
    """Whether a CSV writer made these lines: it quotes all of them, or those that need it."""
    quoted = [line for line in lines if QUOTED.fullmatch(line)]
    needing = [line for line in lines if "," in line or '"' in line]
    return quoted == needing and (
        len(quoted) == len(lines) > 1 or all("," in line or '""' in line for line in quoted)
    )
