"""Genres as players show them."""

import re

_UPPER = re.compile(r"aor|c86|ccm|dj|ebm|ecm|edm|idm|mpb|nrg|nwobhm|opm|ost|r&b|uk(82)?|usa?|vgm")
_LOWER = frozenset({"and", "d'autore", "de", "del", "en", "in", "n", "'n'", "of", "the", "y"})
_WORD = re.compile(r"[^\s/()-]+")


def capitalised(genre: str) -> str:
    """ "Drum and Bass", "R&B", "Post-Punk", "UK Garage". A name with capitals is left as it is."""

    def word(found: re.Match[str]) -> str:
        text = found[0]
        if _UPPER.fullmatch(text):
            return text.upper()
        return text if text in _LOWER and found.start() else text[0].upper() + text[1:]

    return _WORD.sub(word, genre) if genre == genre.lower() else genre
