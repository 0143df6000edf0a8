from pathlib import Path

import pytest

import bandkin


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('contcat = "x"', "config.toml: unknown key 'contcat'. Did you mean 'contact'?"),
        ("[sources.lastfm]\nrat = 1", "sources.lastfm: unknown key 'rat'. Did you mean 'rate'?"),
        ("[sources.last_fm]", "unknown source [sources.last_fm]. Did you mean 'lastfm'?"),
        ("[sources.lastfm]\nrate = 0", "sources.lastfm.rate: Input should be greater than 0"),
        ("[sources.lastfm]\nrate = nan", "sources.lastfm.rate"),
        ('[sources.lastfm]\nfetch = ["tag"]', "fetch: unknown 'tag'. Did you mean 'tags'?"),
        ('[sources.lastfm]\nurl = "localhost:80"', "url: must be an address that starts with http"),
        ('[sources.lastfm]\nurl = "http://h:port/"', "sources.lastfm.url"),
        ('[sources.lastfm]\nquota_timezone = "Europe/Pariss"', "Did you mean 'Europe/Paris'?"),
        ('[sources.lastfm]\napi_key = "sec\\nret"', "api_key: holds a line break"),
        ("[sources]\nlastfm = true", "must be a table"),
        ("contact = me@home", "not valid TOML: Invalid value (at line 1, column 11)"),
    ],
)
def test_a_mistake_is_named(text, message):
    Path("config.toml").write_text(text)
    with pytest.raises(bandkin.BandkinError) as error:
        bandkin.load_config()
    assert message in str(error.value)


def test_paths_are_relative_to_the_file_which_may_come_from_notepad(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/my.toml").write_bytes(b'\xef\xbb\xbfstate = "data"\r\n')
    assert bandkin.load_config("work/my.toml").state == tmp_path / "work/data"
    assert bandkin.load_config().state == tmp_path / "state"


def test_a_missing_file_is_an_error(cli):
    assert "absent.toml: no such file" in cli("--config", "absent.toml", "status", expect=1).stderr
