import inspect
from pathlib import Path

import numpy as np
import pytest

import bandkin
from crawler.config.sources import SETTINGS
from tests.support.exports import scenes

CALLS = [name for name in bandkin.__all__ if inspect.isfunction(getattr(bandkin, name))]


@pytest.mark.parametrize("name", CALLS)
def test_every_parameter_refuses_a_wrong_type_before_any_work(name):
    off = 'enabled = false\nurl = "http://127.0.0.1:9"'
    Path("config.toml").write_text("".join(f"[sources.{s}]\n{off}\n" for s in SETTINGS))
    call = getattr(bandkin, name)
    signature = inspect.signature(call)
    for parameter in signature.parameters.values():
        if isinstance(parameter.annotation, str):  # its type is not loaded
            continue
        required = {
            p.name: 1 if p.annotation is int else "x"
            for p in signature.parameters.values()
            if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }
        with pytest.raises(bandkin.UsageError, match="not 1j"):
            if parameter.kind is parameter.VAR_POSITIONAL:
                call(*required.values(), 1j)
            else:
                call(**required | {parameter.name: 1j})
    assert list(Path().iterdir()) == [Path("config.toml")]


def test_the_message_says_what_is_wanted_and_numpy_numbers_pass(stock):
    stock(**scenes(5))
    with pytest.raises(bandkin.UsageError, match="`top` must be a whole number, not '5'"):
        bandkin.similar(top="5")
    with pytest.raises(bandkin.UsageError, match="`evidence` must be a string or a list"):
        bandkin.similar(evidence=["tags", 3])
    assert len(bandkin.similar("Jazz Act 1", top=np.int64(2), songs=np.False_)) == 2


@pytest.mark.parametrize("name", ["import_dump", "audio_classify", "audio_features"])
def test_a_list_of_files_stands_for_its_items(name):
    with pytest.raises(bandkin.BandkinError, match=r"(?i)^missing: no such file"):
        getattr(bandkin, name)(["missing"])
