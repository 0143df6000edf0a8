"""What all parts of the configuration share: strict keys, and errors that name them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from crawler.errors import BandkinError, did_you_mean


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path.cwd()
    return folder / path.expanduser()


RelativePath = Annotated[Path, AfterValidator(_beside_the_file)]


class Section(BaseModel):
    """A table of the configuration file."""

    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if isinstance(table, Mapping):
            for key in table:
                if key not in cls.model_fields:
                    known = f" The keys here are: {', '.join(cls.model_fields)}."
                    hint = did_you_mean(key, cls.model_fields) or known
                    raise ValueError(f"unknown key {key!r}.{hint}")
        return table

    @classmethod
    def read(cls, table: object, *, file: str, folder: Path, prefix: tuple[str, ...] = ()) -> Self:
        """Check a table from `file`. Errors never repeat a value: it may be a secret."""
        try:
            return cls.model_validate(table, context={"folder": folder})
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, (*prefix, *first["loc"])))
            problem = first["msg"].removeprefix("Value error, ")
            raise BandkinError(": ".join(filter(None, (file, place, problem)))) from None
