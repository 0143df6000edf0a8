import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from crawler.engine.blocking import run_blocking


def test_repeated_interrupts_wait_for_the_work_to_wind_down():
    steps = []

    async def work():
        try:
            signal.raise_signal(signal.SIGTERM)
            await asyncio.sleep(60)
        finally:
            signal.raise_signal(signal.SIGTERM)
            await asyncio.sleep(0.01)
            steps.append("wound down")

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_blocking(work())
        assert signal.getsignal(signal.SIGTERM) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGTERM, before)
    assert steps == ["wound down"]


def test_it_runs_on_any_thread():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(run_blocking, asyncio.sleep(0, "done")).result() == "done"
