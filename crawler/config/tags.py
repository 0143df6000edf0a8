"""The `[tags]` table: the user's changes to how tags are cleaned."""

from typing import Literal

from pydantic import Field

from crawler.config.section import Section

TagKind = Literal["mood", "place", "era", "style", "personal", "other"]


class TagSettings(Section):
    ignore: tuple[str, ...] = ()  # tags to drop everywhere
    ban: dict[str, tuple[str, ...]] = Field(default={})  # artist → tags to drop for it only
    aliases: dict[str, str] = Field(default={})  # spelling → the tag that it means
    genres: dict[str, str] = Field(default={})  # genre → its parent, or "" for a broad genre
    kinds: dict[str, TagKind] = Field(default={})
