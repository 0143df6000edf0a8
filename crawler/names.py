"""When two spellings are one name."""

import hashlib
import re
import unicodedata

VARIOUS_ARTISTS_MBID = "89ad4ac3-39f7-470e-963a-56509c546377"

_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ´`", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff\u00ad", "")
)
_UNDECOMPOSED_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Latin accents only: in other scripts a combining mark makes another letter.
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_ARTICLE = re.compile(r"^the (?=.)|, the$")
_AND = re.compile(r" [&+] ")
_GUEST_MARK = re.compile(
    r"""\ (?: [(\[]? (?:feat|ft)\.\ *(?=\S) | [(\[]? featuring\ + | [(\[] (?:feat|ft)\ +
            | (?<!little\ ) (?:feat|ft)\ +(?!(?:and|with|feat|ft|vs|x)\b|[-&+(\[/]) )""",
    re.IGNORECASE | re.VERBOSE,
)
# "10 Ft. Ganja Plant": after a small or round number that stands alone, "ft." means feet.
_FEET = re.compile(r"(?:^|\bthe )(?:\d\d?|\d[\d,]*0) ft\b", re.IGNORECASE)
CHANNEL_SUFFIX = " - Topic"  # of the channels that YouTube makes for artists
_WORD = r"[^\W\d_][\w.'’-]*"
_SORT_NAME = re.compile(
    rf"(?P<last>{_WORD}(?: {_WORD})?), (?!(?i:the|and|jr|sr|inc)\b)"
    rf"(?P<first>{_WORD}(?: (?!(?i:and|the)\b){_WORD}){{0,2}})|(?P<name>.+), (?P<article>(?i:the))"
)
_PUNCTUATION = re.compile(r"""[-.,'"/_:!? ]+""")
_WORD_BREAKS = re.compile(r"[-_ ]+")
# Chosen. In shorter names punctuation tells artists apart, as it does M.I.A. and Mia.
_LETTERS_TO_IGNORE_PUNCTUATION = 5
_LETTERS_TO_IGNORE_ACCENTS = 3  # chosen likewise: MØ is not Mo
_MBID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_DIGEST = re.compile(r"n[0-9a-f]{14}")
_PLACEHOLDERS = frozenset(
    {
        "",
        "-",
        "?",
        "n/a",
        *("#n/a", "#name?", "#ref!", "#value!"),  # a spreadsheet's errors
        "va",
        "v.a.",
        "v/a",
        "various",
        "various artist",
        "various artists",
        "unknown",
        "unknown artist",
        "<unknown>",
        "[unknown]",
        "[unknown artist]",
        "[anonymous]",
        "[no artist]",
        "[traditional]",
    }
)


def plain_punctuation(name: str) -> str:
    """The name in NFC, with typewriter apostrophes and hyphens and single spaces."""
    if not name.isascii() or "`" in name:
        name = unicodedata.normalize("NFC", name).translate(_PLAIN_PUNCTUATION)
    return " ".join(name.split())


def name_key(name: str) -> str:
    """Spellings with equal keys are the same name: case, composition and quotes do not count."""
    return plain_punctuation(name).casefold()


def loose_key(key: str) -> str:
    """A name key without accents or "The", and "&" as "and". A match is a hint, not proof."""
    if not key.isascii():
        key = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", key))
        key = key.translate(_UNDECOMPOSED_LETTERS)
    return _AND.sub(" and ", _ARTICLE.sub("", key, count=1))


def spelling_key(key: str) -> str:
    """Equal for the spellings of one artist, as far as spelling can tell: a loose key without
    spaces and punctuation. "Run-D.M.C." is "Run DMC"."""
    loose = loose_key(key)
    letters = _PUNCTUATION.sub("", loose)
    if len(letters) >= _LETTERS_TO_IGNORE_PUNCTUATION:
        return letters
    if len(letters) < _LETTERS_TO_IGNORE_ACCENTS and not key.isascii():
        return key
    return _WORD_BREAKS.sub(" ", loose).rstrip(".") if letters.isalnum() else loose


def uninverted(name: str) -> str:
    """What the name would be if it is a sort name: "Bob Dylan" for "Dylan, Bob". Else itself.

    "Oh, Sleeper" has the same shape, so the result is only a second spelling to try.
    """
    found = _SORT_NAME.fullmatch(name) if ", " in name else None
    if not found:
        return name
    return f"{found['first'] or found['article']} {found['last'] or found['name']}"


def is_placeholder(key: str) -> bool:
    """Whether a name key stands for no one, as "various artists" does."""
    return key in _PLACEHOLDERS


def split_guests(credit: str) -> list[str]:
    """The main artist, then the guests. Only "feat.", "ft." and "featuring" split a credit,
    with or without the dot. YouTube's "Low - Topic" is Low."""
    credit = credit.removesuffix(CHANNEL_SUFFIX) or credit
    if "f" not in credit and "F" not in credit:  # most names, at a fifth of the cost
        return [credit]
    main, *guests = _GUEST_MARK.split(credit)
    if guests and (feet := _FEET.search(credit)) and feet.end() == len(main) + len(" ft"):
        rest = split_guests(credit[feet.end() :])
        return [credit[: feet.end()] + rest[0], *rest[1:]]
    if guests and credit[len(main) :].lstrip()[0] in "([":
        guests[-1] = guests[-1].removesuffix(")").removesuffix("]")
    return [main.rstrip(), *guests] if guests else [main]


def find_mbid(text: str) -> str:
    """The MusicBrainz id in a bare id or an address; empty if there is none."""
    found = _MBID.search(text.lower())
    return found.group() if found else ""


def find_mbids(text: str) -> list[str]:
    """The distinct ids in a text, in order, whatever stands between them."""
    return list(dict.fromkeys(_MBID.findall(text.lower())))


def find_artist_id(text: str) -> str:
    """What `artist_id` gave, if that is what the text is."""
    return text if _DIGEST.fullmatch(text) else find_mbid(text)


def artist_id(key: str, mbid: str = "") -> str:
    """The id in exports: the MusicBrainz id that came with the name, or a digest of the name."""
    return mbid or "n" + hashlib.blake2b(key.encode(), digest_size=7).hexdigest()
