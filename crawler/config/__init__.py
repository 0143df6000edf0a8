"""The configuration: `config.toml`, or the same keys from Python."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import Field, PrivateAttr

from crawler.config.profiles import Profile
from crawler.config.section import RelativePath, Section
from crawler.config.tags import TagSettings
from crawler.errors import BandkinError

DEFAULT_FILE = Path("config.toml")


class Config(Section):
    contact: str = ""
    state: RelativePath = Field(Path("state"), validate_default=True)
    sources: dict[str, Any] = Field({}, repr=False)
    tags: TagSettings = Field(default_factory=TagSettings)
    profiles: dict[str, Profile] = Field({})

    _file: str = PrivateAttr("configuration")

    @property
    def file(self) -> str:
        """Where the settings came from, for messages."""
        return self._file


ConfigLike: TypeAlias = Config | Mapping[str, Any] | str | os.PathLike[str] | None


def load_config(config: ConfigLike = None) -> Config:
    """From a file, a mapping with the file's keys, or `./config.toml` if there is one."""
    if isinstance(config, Config):
        return config
    if config is None and not DEFAULT_FILE.exists():
        config = {}
    if isinstance(config, Mapping):
        return _checked(config, "configuration", Path.cwd())
    path = Path(config or DEFAULT_FILE)
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        raise BandkinError(f"{path}: no such file. `bandkin init` writes one.") from None
    except UnicodeDecodeError:
        raise BandkinError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise BandkinError(f"{path}: not valid TOML: {error}.") from None
    return _checked(table, str(path), path.absolute().parent)


def _checked(table: Mapping[str, Any], file: str, folder: Path) -> Config:
    config = Config.read(table, file=file, folder=folder)
    config._file = file
    if config.sources:
        # Each source knows its own keys; it is imported here because it needs this module.
        from crawler.sources.configured import check_source_tables

        check_source_tables(config)
    return config
