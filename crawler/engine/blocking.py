"""Running a coroutine to its end from ordinary code, also inside a notebook's event loop."""

import asyncio
import contextvars
import signal
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    if _in_event_loop():
        return _run_on_a_thread(work)
    if threading.current_thread() is not threading.main_thread():
        return asyncio.run(work)
    with asyncio.Runner() as runner:
        task = runner.get_loop().create_task(work)
        with _cancelled_by_interrupts(task):
            return runner.get_loop().run_until_complete(task)


@contextmanager
def _cancelled_by_interrupts(task: asyncio.Task[Any]) -> Iterator[None]:
    """Hold back what a signal handler raises until the task has wound down.

    Raised inside the loop, it can lose a wake-up and hang. asyncio guards the first Ctrl-C only.
    """
    current = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    handlers = {int(number): handler for number, handler in current.items() if callable(handler)}
    raised: list[BaseException] = []

    def handle(number: int, frame: FrameType | None) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as interrupt:
            raised.append(interrupt)
            if raised[0] is interrupt:
                task.get_loop().call_soon_threadsafe(task.cancel)

    for number in handlers:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if raised:
            raise raised[0] from None


def _run_on_a_thread(work: Coroutine[Any, Any, T]) -> T:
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
