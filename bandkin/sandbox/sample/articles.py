"""Generated articles. They describe the sample itself, and claim nothing about real people."""

from collections import defaultdict
from collections.abc import Sequence

from bandkin.sandbox.world import Artist, Document

NOTICE = "This is sample text, generated for bandkin's sandbox."
NEIGHBOURS_NAMED = 4
EXAMPLES_PER_SENTENCE = 3
FEWEST_FOR_A_GENRE_PAGE = 3


def write_articles(artists: list[Artist]) -> list[Document]:
    """A page for each artist, each well-filled genre and each shared name."""
    names = {artist.mbid: artist.name for artist in artists}
    members: defaultdict[str, list[str]] = defaultdict(list)
    titles: defaultdict[str, list[str]] = defaultdict(list)
    pages = []
    for artist in artists:
        pages.append(_artist_page(artist, [names[mbid] for mbid in artist.similar]))
        titles[artist.name].append(pages[-1].title)
        for genre in artist.genres:
            members[genre].append(artist.name)
    pages += [
        _genre_page(genre, filed)
        for genre, filed in members.items()
        if len(filed) >= FEWEST_FOR_A_GENRE_PAGE
    ]
    pages += [
        Document(name, f"{name} may refer to {_listed(shared)}. {NOTICE}", disambiguation=True)
        for name, shared in titles.items()
        if len(shared) > 1
    ]
    return pages


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _artist_page(artist: Artist, neighbours: list[str]) -> Document:
    kind = "band" if artist.type == "Group" else "musician"
    text = (
        f"{artist.name} is a {kind} that this sample files under {_listed(artist.genres)}."
        f" {NOTICE}\n\n== Related artists ==\nThe sample places the music of {artist.name} near"
        f" that of {_listed(neighbours[:NEIGHBOURS_NAMED])}."
    )
    return Document(artist.article or artist.name, text, redirects=artist.aliases)


def _genre_page(genre: str, names: list[str]) -> Document:
    sentences = [
        f"It lists {genre} artists such as {_listed(names[start : start + EXAMPLES_PER_SENTENCE])}."
        for start in range(0, len(names), EXAMPLES_PER_SENTENCE)
    ]
    title = genre.capitalize()
    return Document(title, " ".join([f"{title} is a genre in this sample.", *sentences, NOTICE]))
