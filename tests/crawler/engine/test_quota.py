import time
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandkin
from bandkin.sandbox import Sandbox
from crawler.config.sources import SourceSettings
from crawler.engine.quota import DAY, HOUR, Quotas, next_reset
from tests.support.harvesting import asked_artists, configure, counts, numbered_world


def settings(**keys):
    return SourceSettings(url="http://127.0.0.1/", fetch=(), rate=1, concurrency=1, **keys)


def at(text):
    return datetime.fromisoformat(text).timestamp()


def clock_time(seconds_from_now):
    return (datetime.now(UTC) + timedelta(seconds=seconds_from_now)).strftime("%H:%M:%S")


@pytest.mark.parametrize(
    ("period", "keys", "after", "expected"),
    [
        ("daily", {}, "2027-01-02T00:00Z", "2027-01-03T00:00Z"),
        (
            "daily",
            {"quota_timezone": "America/Los_Angeles"},
            "2027-03-14T08:00Z",
            "2027-03-15T07:00Z",
        ),
        (
            "daily",
            {"quota_timezone": "America/Los_Angeles"},
            "2027-11-07T07:00Z",
            "2027-11-08T08:00Z",
        ),
        # 02:30 does not exist on the first day and comes twice on the second.
        (
            "daily",
            {"quota_timezone": "Europe/Paris", "quota_resets": "02:30"},
            "2027-03-27T12:00Z",
            "2027-03-28T01:30Z",
        ),
        (
            "daily",
            {"quota_timezone": "Europe/Paris", "quota_resets": "02:30"},
            "2027-10-31T00:30Z",
            "2027-11-01T01:30Z",
        ),
        ("hourly", {"quota_timezone": "Asia/Kolkata"}, "2027-01-02T10:00Z", "2027-01-02T10:30Z"),
        ("monthly", {"quota_day": 31}, "2027-01-31T00:00Z", "2027-02-28T00:00Z"),
        ("monthly", {}, "2027-12-15T00:00Z", "2028-01-01T00:00Z"),
    ],
)
def test_resets(period, keys, after, expected):
    assert next_reset(period, settings(**keys), at(after)) == at(expected)


@given(
    st.floats(1.7e9, 1.9e9),
    st.sampled_from(["UTC", "Europe/London", "Australia/Lord_Howe", "America/Santiago"]),
    st.times(),
)
def test_a_daily_reset_comes_once_in_about_a_day(now, zone, resets):
    daily = settings(quota_timezone=zone, quota_resets=resets)
    first = next_reset("daily", daily, now)
    assert 0 < first - now <= DAY + HOUR
    assert DAY - HOUR <= round(next_reset("daily", daily, first + 1e-3) - first) <= DAY + HOUR


def test_sleep_renews_a_quota_and_a_clock_set_back_does_not():
    daily, noon = settings(daily_quota=2), at("2027-01-02T12:00Z")
    quotas = Quotas(daily, [])
    quotas.count(noon, 2)
    for restarted in (quotas, Quotas(daily, quotas.use())):
        assert restarted.spent(noon - 13 * HOUR)
        assert restarted.spent(noon + 11 * HOUR)
        assert not restarted.spent(noon + 3 * DAY)


def test_a_clock_that_was_years_ahead_costs_at_most_two_days():
    quotas, now = Quotas(settings(daily_quota=1), []), at("2027-01-02T12:00Z")
    quotas.count(now + 1000 * DAY)
    assert DAY <= quotas.spent(now).resets_at - now <= 2 * DAY


def test_a_restart_spends_only_what_is_left_of_the_day(cli):
    with Sandbox(numbered_world(150)) as sandbox:
        names = [artist.name for artist in sandbox.world.artists]
        daily = {"fetch": ["tags"], "daily_quota": 100, "quota_resets": clock_time(12 * HOUR)}
        configure(sandbox, "lastfm", add=names[:60], concurrency=8, **daily)
        bandkin.harvest()
        bandkin.add(names)
        told = cli("harvest", "--no-wait", expect=75).stderr
        assert not bandkin.harvest(wait=False).complete
    assert len(sandbox.requests) == 100
    assert "the daily quota of 100 is spent; it can go on at" in told
    assert "100 done, 50 pending" in told
    assert "0 of the daily quota of 100 left; it resets at" in cli("status").stdout


def test_a_source_sleeps_until_its_reset_and_finishes_whole_artists_first(caplog):
    with Sandbox(numbered_world(8)) as sandbox:
        configure(sandbox, "lastfm", daily_quota=10, quota_resets=clock_time(12 * HOUR))
        bandkin.harvest(wait=False)
        assert sorted(asked_artists(sandbox)) == sorted([f"Artist {n:04}" for n in range(5)] * 2)
        configure(sandbox, "lastfm", daily_quota=10, quota_resets=clock_time(3))
        reset = bandkin.status().sources["lastfm"].paused_until
        assert bandkin.harvest().complete
    assert sandbox.requests[10].time - time.monotonic() + time.time() >= reset
    assert "sleeping until" in caplog.text
    assert counts().done == len(sandbox.requests) == 16


def test_the_plan_counts_requests_days_and_storage_and_sends_nothing(cli):
    with Sandbox(numbered_world(500)) as sandbox:
        daily = {"daily_quota": 100, "quota_resets": clock_time(12 * HOUR)}
        configure(sandbox, "lastfm", rate=1, storage_mb=0.5, **daily)
        plan = bandkin.plan()["lastfm"]
        assert "would stop at its cap of 0.5 MB" in cli("plan").stdout
    assert (plan.requests, plan.is_estimate) == (1000, False)
    assert plan.hours == pytest.approx(1000 / 3600)
    assert plan.days == pytest.approx(8.5, abs=0.01)
    assert counts().pending == 1000
    assert not sandbox.requests
