"""Growing the collection in rounds: harvest what the choice needs, then add the best newcomers.

A round is chosen only from a finished harvest and is added in one transaction, so a resumed run
picks the same artists as an unbroken one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

from crawler.config import Config
from crawler.dumps import catalogue
from crawler.engine.harvest import harvest
from crawler.engine.runner import Patience
from crawler.errors import BandkinError
from crawler.identity.artists import load_artists
from crawler.identity.growth import nearest_outsiders, newcomers
from crawler.names import name_key
from crawler.progress import log
from crawler.records import Artist
from crawler.sources.base import AnySource, tag_page
from crawler.sources.configured import configured_source
from crawler.sources.listenbrainz import ListenBrainz
from crawler.store.database import snapshot, writing
from crawler.store.frontier import entries_of_query
from crawler.store.members import CHUNK_ARTISTS, add_members, read_members, removed_keys
from crawler.store.queries import enqueue_in_chunks, failures
from crawler.wording import counted

SMALLEST_ROUND = 10
_NEEDED_FOR_SIMILAR = ("identities", "popularity", "similar")


@dataclass
class Growth:
    """If it is not `complete`, a source stopped early, and the same call will go on."""

    size: int = 0
    added: list[str] = field(default_factory=list)
    complete: bool = True


async def grow_by_similarity(
    config: Config, sources: Sequence[AnySource], target: int, patience: Patience
) -> Growth:
    """Each round at most doubles the collection, so it stays close to its seeds."""
    if not any("similar" in source.settings.fetch for source in sources):
        raise BandkinError(
            "No enabled source gives similar artists. Enable listenbrainz or lastfm."
        )
    needed = [_narrowed(source, _NEEDED_FOR_SIMILAR) for source in sources]
    growth = Growth()
    _add(config, growth, [], 0)
    if not growth.size:
        raise BandkinError(
            "There is no one to grow from. `bandkin add` a few artists, or give --tag."
        )
    while growth.size < target:
        harvested = await harvest(
            config, [s for s in needed if s.settings.fetch], patience=patience
        )
        if not harvested.complete:
            growth.complete = False
            break
        if not _add(config, growth, None, target):
            break
    return growth


async def grow_by_tags(
    config: Config,
    sources: Sequence[AnySource],
    tags: Sequence[str],
    target: int,
    patience: Patience,
) -> Growth:
    """Each round takes a page of every tag's top artists, in turns."""
    able = [source for source in sources if "tag artists" in source.kinds()]
    if not able and not (config.dump_folder / catalogue.FILE_NAME).exists():
        raise BandkinError("No enabled source lists a tag's artists. Enable musicbrainz or lastfm.")
    # Last.fm, which ranks them by listeners, if it is there. The catalogue needs no request.
    asking = [_narrowed(source, ()) for source in able[-1:]]
    source = asking[0] if asking else configured_source(config, "musicbrainz")
    growth = Growth()
    _add(config, growth, [], 0)
    asked = [tag_page(tag, 1) for tag in tags]
    while asked and growth.size < target:
        with writing(config.state) as db:
            enqueue_in_chunks(db, source.name, asked)
        if not (await harvest(config, asking, patience=patience)).complete:
            growth.complete = False
            break
        with snapshot(config.state) as db:
            pages = [entries_of_query(db, source.name, query.kind, query.key) for query in asked]
        in_turns = filter(None, chain.from_iterable(zip_longest(*pages)))
        _add(config, growth, [Artist(entry.key, entry.args or "") for entry in in_turns], target)
        asked = [
            following
            for query, page in zip(asked, pages, strict=True)
            for following in source.next_tag_pages(query, len(page))
        ]
    if growth.complete and growth.size < target:
        with snapshot(config.state) as db:
            if failed := next(failures(db, source.name, ["tag artists"]), None):
                raise BandkinError(
                    f"{source.service.title} would not list more artists ({failed.reason}), so the"
                    f" collection stops at {growth.size:,}. `bandkin harvest --retry-failed` asks"
                    " again."
                )
    return growth


def _narrowed(source: AnySource, kept: Iterable[str]) -> AnySource:
    fetch = tuple(item for item in source.settings.fetch if item in kept)
    if "identities" in fetch:  # its tags come in the same replies, and only then
        fetch = source.settings.fetch
    if isinstance(source, ListenBrainz):  # newcomers are chosen from the similar lists
        return source.with_settings(fetch=fetch, similar_beside_dump=True, outsiders=0)
    return source.with_settings(fetch=fetch)


def _add(config: Config, growth: Growth, ranked: Iterable[Artist] | None, target: int) -> int:
    """Add a round from `ranked`, or with None from the similar lists; returns its size."""
    with snapshot(config.state) as db:
        artists, keys = load_artists(db), {member.key for member in read_members(db)}
        size = artists.size if keys else 0
        room = min(max(target - size, 0), CHUNK_ARTISTS)
        if ranked is None:
            ranked, room = nearest_outsiders(db, artists), min(room, max(size, SMALLEST_ROUND))
        removed = removed_keys(db)
        wanted = (artist for artist in ranked if name_key(artist.name) not in removed)
        chosen = list(islice(newcomers(wanted, artists, keys), room))
    growth.size = size + len(chosen)
    if chosen:
        with writing(config.state) as db:
            add_members(db, chosen, grown=True)
        growth.added += [artist.name for artist in chosen]
        log.info(
            "Added %s; the collection has %s.", counted(len(chosen), "artist"), f"{growth.size:,}"
        )
    return len(chosen)
