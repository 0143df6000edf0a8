import pytest

from tests.support.recorded import reply

NOON = "Sat, 02 Jan 1999 12:00:00 GMT"
LATER = "Sat, 02 Jan 1999 12:05:00 GMT"


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("120", 120), (" 1.5", 1.5), (LATER, 300), ("soon", 0), ("-5", 0), ("inf", 0)],
)
def test_retry_after_is_read_by_the_servers_clock(value, seconds):
    assert reply({}, **{"Retry-After": value, "Date": NOON}).retry_after() == seconds


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Cache-Control": "s-maxage=9, max-age=60", "Expires": LATER}, 60),
        ({"Expires": LATER}, 300),
        ({"Expires": "0"}, 0),
    ],
)
def test_cache_life(headers, seconds):
    assert reply({}, Date=NOON, **headers).cache_life() == seconds
