"""The configuration: `config.toml`, or the same keys from Python."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import Field, PrivateAttr

from crawler.config.profiles import Profile
from crawler.config.section import RelativePath, Section
from crawler.config.sources import SETTINGS, SourceSettings, key_variable
from crawler.config.tags import TagSettings
from crawler.errors import BandkinError, did_you_mean

DEFAULT_FILE = Path("config.toml")


class Config(Section):
    contact: str = ""
    state: RelativePath = Field(Path("state"), validate_default=True)
    dumps: RelativePath | None = None  # by default, a folder in `state`
    sources: dict[str, Any] = Field({}, repr=False)
    tags: TagSettings = Field(default_factory=TagSettings)
    profiles: dict[str, Profile] = Field({})

    _file: str = PrivateAttr("configuration")

    @property
    def file(self) -> str:
        """Where the settings came from, for messages."""
        return self._file

    @property
    def dump_folder(self) -> Path:
        return self.dumps or self.state / "dumps"

    def source(self, name: str) -> SourceSettings:
        """A source's table, checked, with its defaults and any key from the environment."""
        if name not in SETTINGS:
            hint = did_you_mean(name, SETTINGS) or f" The sources are: {', '.join(SETTINGS)}."
            raise BandkinError(f"{self.file}: unknown source [sources.{name}].{hint}")
        table = self.sources.get(name, {"enabled": not SETTINGS[name].opt_in})
        if not isinstance(table, Mapping):
            raise BandkinError(f"{self.file}: sources.{name}: must be a table, [sources.{name}].")
        key = table.get("api_key") or os.environ.get(key_variable(name), "")
        return SETTINGS[name].read(
            {**table, "api_key": key}, file=self.file, folder=Path(), prefix=("sources", name)
        )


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
    for name in config.sources:
        config.source(name)
    return config
