"""Running a coroutine to its end from ordinary code, also inside a notebook's event loop."""

import asyncio
import contextvars
import signal
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    # asyncio guards itself only in place of Python's own Ctrl-C handler, which a background job
    # lacks. An interrupt raised inside the loop can hang it, so then the loop gets a thread.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler and not _in_event_loop():
        return asyncio.run(work)
    loop = asyncio.new_event_loop()
    task = loop.create_task(work, context=contextvars.copy_context())
    try:
        with ThreadPoolExecutor(1) as thread:
            finished = thread.submit(loop.run_until_complete, task)
            try:
                return finished.result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        loop.close()


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
