"""The `[tags]` table: the user's changes to how tags are cleaned."""

from crawler.config.section import Section


class TagSettings(Section):
    ignore: tuple[str, ...] = ()
