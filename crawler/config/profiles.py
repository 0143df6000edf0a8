"""The `[profiles.NAME]` tables: named settings for hit-count queries."""

from crawler.config.section import Section


class Profile(Section):
    require: tuple[str, ...] = ()
