"""Spreading a function over this machine's cores, or over a Dask cluster.

Either way a call runs in a child process of its own thread, so a crash or a hang costs one item.
The children are plain subprocesses. Pools built on `multiprocessing` (Pebble, loky) cannot start
inside a Dask worker, and either import the user's script or leave children behind after a kill.
"""

import faulthandler
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from crawler.errors import BandkinError, UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

QUEUED_PER_WORKER = 2
CONNECT_SECONDS = 10
# There is a child per core already, so numerical libraries must not start threads of their own.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Lost:
    """Stands for the result of an item on which the process crashed or hung."""

    reason: str


def spread(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
) -> Generator[tuple[Item, Result | Lost], None, None]:
    """Yield each item with `function(item)`, in the order of finishing.

    `function` must be picklable. A child receives it once, so a callable object may carry large
    settings and keep what it builds from them. `items` is read only as workers need more.
    `cluster` is the address of a Dask scheduler; without it there are `workers` local processes,
    by default one per core. An item that takes over `timeout` seconds or kills its process gives
    `Lost`; an exception in `function` is raised here.
    """
    if workers is not None and workers < 1:
        raise UsageError(f"The number of workers must be at least 1, not {workers}.")
    call = _Callable(uuid.uuid4().hex, pickle.dumps(function), timeout)
    remaining = iter(items)
    running: dict[Future[Any], Item] = {}
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    with _on_cluster(call, cluster) if cluster else _on_cores(call, workers) as (submit, width):
        while True:
            for item in islice(remaining, width * QUEUED_PER_WORKER - len(running)):
                future = submit(item)
                running[future] = item
                future.add_done_callback(finished.put)
            if not running:
                return
            future = finished.get()
            yield running.pop(future), future.result()


class _Callable(NamedTuple):
    id: str
    pickled: bytes
    timeout: float | None


class _Workers(NamedTuple):
    submit: Callable[[Any], Future[Any]]
    width: int


@contextmanager
def _on_cores(call: _Callable, workers: int | None) -> Iterator[_Workers]:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    width = workers or usable or 1
    threads = ThreadPoolExecutor(width)
    try:
        yield _Workers(lambda item: threads.submit(_call, call, item), width)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        _kill_children(call.id)
        threads.shutdown()
        _close_children(call.id)


@contextmanager
def _on_cluster(call: _Callable, address: str) -> Iterator[_Workers]:
    try:
        import distributed
    except ImportError:
        raise BandkinError("A cluster needs Dask: pip install 'bandkin[dask]'.") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BandkinError(
            f"No Dask scheduler answers at {address} ({error}). Check the address."
        ) from None
    with client:
        try:
            width = sum(client.nthreads().values())
            if not width:
                raise BandkinError(f"The cluster at {address} has no workers. Start some first.")
            # As a task rather than scattered data, it is made again if its worker is lost.
            shared = client.submit(_Callable, *call)
            tasks = client.get_executor(pure=False)
            yield _Workers(lambda item: tasks.submit(_call_packed, shared, _Packed(item)), width)
        except Exception as error:
            # While Dask is losing its scheduler, a future can fail with an error of any kind.
            losses = (distributed.KilledWorker, distributed.client.CancelledError, OSError)
            if client.status == "running" and not isinstance(error, losses):
                raise
            raise BandkinError(
                f"The cluster at {address} failed ({error!r}). Run the command again."
            ) from None
        finally:
            with suppress(OSError):
                if client.status == "running":
                    client.run(_close_children, call.id, on_error="ignore")


@dataclass
class _Packed:
    """Keeps Dask from searching an item's lists and tuples for tasks."""

    __slots__ = ("item",)
    item: object


def _call_packed(call: _Callable, packed: _Packed) -> Any:
    return _call(call, packed.item)


# By callable and thread. On a cluster this lives in each worker's process.
_children: dict[tuple[str, int], "subprocess.Popen[bytes]"] = {}


def _call(call: _Callable, item: object) -> Any:
    """Run one item in this thread's child, which is started on first use and after a loss."""
    key = (call.id, threading.get_ident())
    messages = [item]
    if key not in _children:
        _children[key] = _start_child()
        messages.insert(0, (call.pickled, call.timeout))
    child = _children[key]
    assert child.stdin and child.stdout
    started = time.monotonic()
    try:
        child.stdin.write(b"".join(map(pickle.dumps, messages)))
        child.stdin.flush()
        result, error = pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        _close(key)
        if call.timeout and time.monotonic() - started >= call.timeout:
            return Lost(f"took longer than {call.timeout:g} s")
        return Lost(f"crashed its process (status {child.returncode})")
    if error:
        raise error
    return result


def _start_child() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C goes to the parent alone, which ends the children
    )


def _kill_children(owner: str) -> None:
    for key, child in _children.copy().items():
        if key[0] == owner:
            child.kill()


def _close_children(owner: str) -> None:
    for key in _children.copy():
        if key[0] == owner:
            _close(key)


def _close(key: tuple[str, int]) -> None:
    if child := _children.pop(key, None):
        with suppress(OSError), child:
            child.kill()


def _serve() -> None:
    """In a child: answer items until the parent's end of the pipe closes."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not end up among the replies
    nowhere = os.open(os.devnull, os.O_WRONLY)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        pickled, timeout = pickle.load(requests)
        function = None
        while True:
            item = pickle.load(requests)
            try:
                function = function or pickle.loads(pickled)
                if timeout:
                    # This watchdog needs neither the interpreter lock nor a living parent.
                    faulthandler.dump_traceback_later(timeout, exit=True, file=nowhere)
                reply = pickle.dumps((function(item), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = pickle.dumps((None, error))
            faulthandler.cancel_dump_traceback_later()
            replies.write(reply)
            replies.flush()
    os._exit(0)  # flushing to a parent that has gone would only print a complaint
