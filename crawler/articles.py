"""What an article is about, by the definition in its first sentence: "Low is a rock band"."""

import re
from enum import Enum, auto


class Subject(Enum):
    MUSICIAN = auto()  # a group too
    OTHER_ARTIST = auto()  # a painter, a writer, an actor
    OTHER = auto()  # a place, a work, a footballer
    UNSTATED = auto()  # no definition, or one that leaves it open: a "duo"


_COPULA = re.compile(
    r"\b(?:is|was|are|were|ist|war|sind|est|était|sont|es|fue|era|è|é|foi) "
    r"(?=(?:an?|the|one|ein\w*|der|die|das|un[aeo]?|l[ae]|el|il|uma?)\b)"
)
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3})\.\s|\n")
# What follows these is about something else: "an album by the band…", "a town in…".
_END_OF_DEFINITION = re.compile(
    r" (?:by|from|of|in|on|about|for|that|which|who|formed|with|von|der|des|par|por) "
)
_MUSICIAN = re.compile(
    r"\b(?:(?<!frequency )(?<!radio )(?<!government )band|\w+band|banda|orchestra|choir"
    r"|qu(?:ar|in)tet|musicians?|singer|songwriter|rapper|composer|vocalist|drummer|bandleader"
    r"|dj|disc jockey|conductor|trumpeter|fiddler|soprano|tenor|baritone|instrumentalist|supergroup"
    r"|(?:guitar|pian|bass|saxophon|violin|cell|organ|keyboard|trombon|percussion|clarinet)ist"
    r"|(?:record|music) producer|(?:music|musical|recording|hop|rap|country|reggae) artist"
    r"|(?:music|musical|vocal|rock|pop|hop|rap|folk|jazz|soul|r&b|reggae|electronic|girl|boy)"
    r" (?:group|duo|trio|project|collective|ensemble|act)"
    r"|musiker(?:in)?|sänger(?:in)?|komponist(?:in)?|musikgruppe|groupe de|chanteu(?:r|se)"
    r"|musicien(?:ne)?|compositeur|cantante|músic[oa]|compositor|grupo musical|gruppo musicale)\b",
    re.I,
)
_NOT_THE_MAKER = re.compile(
    r"\b(?:album|álbum|song|single|film|novel|series|game|genre|festival|musical|husband|broadband)$",
    re.I,
)
_PERHAPS_MUSICAL = re.compile(
    r"\b(?:music(?:al)?|group|groupe|grupo|duo|trio|ensemble|collective|project|act|alias"
    r"|pseudonym|moniker|stage name|producer"
    r"|performer|entertainer|fla?utist|(?<!ball |nnis |ckey |hess )player)\b",
    re.I,
)
_OTHER_ARTIST = re.compile(
    r"\b(?:artist|painter|sculptor|architect|photographer|writer|author|poet|director|actor"
    r"|actress|comedian)\b",
    re.I,
)
_CONJUNCTION = re.compile(r",| and ")


def subject_of(text: str) -> Subject:
    copula = _COPULA.search(text.partition("\n")[0])
    if not copula:
        return Subject.UNSTATED
    sentence = _SENTENCE_END.split(text[copula.end() :], maxsplit=1)[0].removeprefix("one of ")
    return _subject(_END_OF_DEFINITION.split(sentence.rstrip(". "), maxsplit=1)[0])


def subject_of_qualifier(qualifier: str) -> Subject:
    """By a title's closing bracket: "musician, born 1950" or "group", but not "The Band album"."""
    subject = _subject(qualifier)
    return Subject.MUSICIAN if subject is Subject.UNSTATED or qualifier == "artist" else subject


def _subject(definition: str) -> Subject:
    roles = [role for role in _CONJUNCTION.split(definition) if not _NOT_THE_MAKER.search(role)]
    for pattern, subject in (
        (_MUSICIAN, Subject.MUSICIAN),
        (_PERHAPS_MUSICAL, Subject.UNSTATED),
        (_OTHER_ARTIST, Subject.OTHER_ARTIST),
    ):
        if any(map(pattern.search, roles)):
            return subject
    return Subject.OTHER
