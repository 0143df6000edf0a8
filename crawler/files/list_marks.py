"""Taking off what marks a line as an entry of a list: bullets, numbers, times and counts."""

import re

from crawler.files.captions import DASH
from crawler.files.inputs import Input

_BULLET = re.compile(
    r"[-*+•·◦▪–—>→⇒➤►▶●○■□☐☑✓✔✅⭐\U0001f300-\U0001faff]\ufe0f?\s+(?:\[[ xX]\]\s+)?(?=\S)|[•◦▪]"
)
_TIME = r"(?:(?:\d\d?:)?\d\d?:\d\d(?: ?[ap]m)?|\d\d?(?:\.\d\d)?[ap]m)"
_NUMBER = re.compile(
    r"\(?(?:#?\d{1,5}[.):]|[a-z]\))\s+(?=\S)"
    rf"|\[?{_TIME}(?: ?[-–—] ?{_TIME})?\]?\s+(?:[-–:]\s+)?(?=\S)"
)
_BARE_NUMBER = re.compile(r"#?(\d{1,7})(?:\s+-\s+|\s+|[.)](?:\s+|(?=\D)))(?=\S)")
_MARKDOWN = re.compile(r"\*\*(.+)\*\*|\[([^\]]+)\]\(https?://\S+\)")
_PLAY_COUNT = re.compile(r"\s+(?:[-–—] )?[(\[]?\d[\d,.]* (?:plays?|scrobbles?|listens?)[)\]]?$")
# A line-up's kind of set, an encyclopedia's years or its footnote.
_REMARK = re.compile(
    r"(?: \((?i:live|dj set|\d{4} ?[-–] ?(?:\d{4}|present)?)\)|(?<=[\w)]) ?\[\d\d?\])+$"
)
# A single name may look like these, but every line of a list does not by chance.
_ON_EVERY_LINE = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (r"[-*](\w.*[^-*])", r"\1"),
        (r"(?:artist|band|name|genre): *(.+)", r"\1"),
        (r"(.+): *\d[\d,.]*", r"\1"),
        (r"(.+)/", r"\1"),  # a listing of folders
        (r"(.+) by (.+)", r"\2 - \1"),
    )
]


def unmarked(source: Input, lines: list[str]) -> list[str]:
    """The entries. Where most lines have a bullet or a number, the other lines are headings."""
    marks = [_NUMBER.match(line) for line in lines]
    if sum(map(bool, marks)) < min(2, len(lines)):  # "1. Futurologischer Congress" is a band
        marks = _ranks_or_counts(lines)
    marks = [mark or _BULLET.match(line) for mark, line in zip(marks, lines, strict=True)]
    mostly = 2 * sum(map(bool, marks)) > len(lines)
    entries = []
    for mark, line in zip(marks, lines, strict=True):
        if not mark and (mostly or (line.endswith(":") and not line.startswith(":") and lines[1:])):
            source.tally.skip("headings", repr(line[:40]))
            continue
        entry = _PLAY_COUNT.sub("", line[mark.end() :] if mark else line)
        if entry.endswith((")", "]")) and not DASH.search(entry):  # a track's title keeps them
            entry = _REMARK.sub("", entry)
        entries.append(found[1] or found[2] if (found := _MARKDOWN.fullmatch(entry)) else entry)
    for pattern, replacement in _ON_EVERY_LINE if entries[1:] else ():
        if all(map(pattern.fullmatch, entries)):
            entries = [pattern.sub(replacement, entry, count=1) for entry in entries]
    return entries


def _ranks_or_counts(lines: list[str]) -> list[re.Match[str] | None]:
    """Bare numbers are marks if they count up from 1, or fall on every line as counts do."""
    marks = [_BARE_NUMBER.match(line) for line in lines]
    numbers = [int(mark[1]) for mark in marks if mark]
    ranks = numbers == list(range(1, len(numbers) + 1)) and 2 * len(numbers) > len(lines)
    counts = all(marks) and len(numbers) > 4 and numbers == sorted(numbers, reverse=True)
    return marks if len(numbers) > 1 and (ranks or counts) else [None] * len(lines)
