"""Numbers as tables hold them: with a decimal point or comma, and with thousands marked."""

import math
import re
import unicodedata
from collections.abc import Iterable

LARGEST = 3e38  # the store keeps 32-bit floats
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null", "none"})
_SPACES = re.compile(r"(?<=\d)[\s'’](?=\d{3})")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SHAPES = {
    ".": re.compile(r"\+?(\d*|\d{1,3}(,\d{3})+)(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"\+?(\d*|\d{1,3}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?"),
}


class NumberReader:
    """Reads one column. Its other values tell whether 1,234 is a fraction or a thousand."""

    def __init__(self, sample: Iterable[str], *, whole: bool) -> None:
        self.whole = whole
        marks = {found[0] for text in sample if len(found := _decimal_marks(text)) == 1}
        self.mark = marks.pop() if len(marks) == 1 else None

    def __call__(self, text: str) -> float | None:
        """None for a missing value; a ValueError says what else is wrong."""
        if text.lower() in _MISSING:
            return None
        text = _SPACES.sub("", unicodedata.normalize("NFKC", text))
        marks = _decimal_marks(text)
        if not marks or not any(map(str.isdecimal, text)):
            raise ValueError("is not a number of zero or more")
        mark = self._settle(text) if _EITHER_WAY.fullmatch(text) else marks[0]
        value = float(text.replace(_other(mark), "").replace(mark, "."))
        if not math.isfinite(value) or value > LARGEST:
            raise ValueError("is too large")
        return value

    def _settle(self, text: str) -> str:
        written = text[-4]
        if self.mark:
            return self.mark
        if self.whole:
            return _other(written)
        if written == ",":
            whole, fraction = text.replace(",", ""), text.replace(",", ".")
            raise ValueError(f"can mean {whole} or {fraction}. Write it as one of these")
        return written


def _decimal_marks(text: str) -> list[str]:
    return [mark for mark, shape in _SHAPES.items() if shape.fullmatch(text)]


def _other(mark: str) -> str:
    return "," if mark == "." else "."
