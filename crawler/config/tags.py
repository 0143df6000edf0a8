"""The `[tags]` table: the user's changes to how tags are cleaned."""

from typing import Literal

from pydantic import Field

from crawler.config.section import Section


class TagSettings(Section):
    ignore: tuple[str, ...] = ()  # tags to drop everywhere
    ban: dict[str, tuple[str, ...]] = Field({})  # artist → tags to drop for that artist only
    aliases: dict[str, str] = Field({})  # spelling → the tag that it means
    genres: dict[str, str] = Field({})  # genre → its parent, or "" for a broad genre
    kinds: dict[str, Literal["mood", "place", "era", "style", "personal", "other"]] = Field({})
