"""A Python program as one node of a real network."""

import asyncio
import atexit
import contextlib
import functools
import inspect
import logging
import operator
import os
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeVar

from elect import _core
from elect._exit import PATIENCE_SECONDS, ends_before_exit

_Result = TypeVar("_Result")
_Path = str | os.PathLike[str]
_Time = float | str

_log = logging.getLogger("elect")
_running: set["Member"] = set()


class LinkStatus(NamedTuple):
    name: str
    address: str | None
    up: bool


@dataclass(frozen=True)
class MemberStatus:
    """What a member knows, under the names of `elect status --json`."""

    node: str
    role: Literal["electing", "leader", "follower"]
    leader: str | None
    members: int
    epoch: int
    token: int
    reason: str | None
    not_standing: str | None
    voters: list[str]
    voters_settled: bool
    not_voting: str | None
    links: list[LinkStatus]


def _listed(items: Iterable[str]) -> list[str]:
    if isinstance(items, str):
        raise TypeError(f"neighbours and voters take a list, not the string {items!r}")
    return [f"{name}={address}" for name, address in items.items()] if isinstance(items, Mapping) else list(items)


def _with_unit(length: _Time | None) -> str | None:
    return length if length is None or isinstance(length, str) else f"{length}s"


class Member:
    """Takes part in a real network for as long as its `with` or `async with` block lasts.

    The keywords are the options of `elect node`, and a time is in seconds or a string such as "250ms". At most one
    member leads anywhere, unless `per_partition` is set. `on_gain(token)` and `on_loss()` run on the member's own
    thread, and a hand-over waits for `on_loss`. If either raises, the member leaves the network.
    """

    def __init__(
        self,
        name: str,
        *,
        listen: str,
        key: _Path | list[_Path] | tuple[_Path, ...],
        neighbours: Mapping[str, str] | Iterable[str] = (),
        on_gain: Callable[[int], object] | None = None,
        on_loss: Callable[[], object] | None = None,
        voters: Iterable[str] | None = None,
        per_partition: bool = False,
        lease: _Time | None = None,
        state_dir: _Path | None = None,
        reset_voters: bool = False,
        weight: float = 1,
        priority: int = 0,
        min_members: int = 1,
        rotate: _Time | None = None,
        heartbeat: _Time | None = None,
        timeout: _Time | None = None,
        grace: _Time | None = None,
    ) -> None:
        keys = list(key) if isinstance(key, list | tuple) else [key]
        names = [] if voters is None else _listed(voters)
        if len(keys) not in (1, 2):
            raise ValueError(f"a member holds one key or two, not {len(keys)}")
        if voters is not None and not names:
            raise ValueError("voters is empty; leave it out to have this member and its neighbours vote")
        if per_partition and (names or lease is not None or reset_voters):
            raise ValueError("per_partition has no voters and no lease; leave out one or the other")
        if not (0 <= priority < 2**32 and 1 <= min_members < 2**32):
            raise ValueError(f"priority must be from 0 to 9 and min_members at least 1, not {priority}, {min_members}")
        for callback in (on_gain, on_loss):
            if inspect.iscoroutinefunction(callback) or not (callback is None or callable(callback)):
                raise TypeError("on_gain and on_loss must be plain functions; give a coroutine function to lead()")
        times = {"lease": lease, "rotate": rotate, "heartbeat": heartbeat, "timeout": timeout, "grace": grace}
        given = {
            "name": name,
            "listen": listen,
            "key": [os.fsdecode(path) for path in keys],
            "neighbours": _listed(neighbours),
            "voters": names,
            "per_partition": bool(per_partition),
            "state_dir": None if state_dir is None else os.fsdecode(state_dir),
            "reset_voters": bool(reset_voters),
            "weight": float(weight),
            "priority": operator.index(priority),
            "min_members": operator.index(min_members),
            **{option: _with_unit(length) for option, length in times.items()},
        }
        self.name = name
        self._node = _core.LiveNode({option: value for option, value in given.items() if value is not None})
        self._on_gain, self._on_loss = on_gain, on_loss
        self._thread = threading.Thread(target=self._run, name=f"elect member {name}", daemon=True)
        self._failure: BaseException | None = None
        self._term: object | None = None  # From the end of on_gain until the term ends.
        self._jobs: dict[object, threading.Thread] = {}  # The calls of `lead` that the hand-over waits for.
        self._waiters: set[Callable[[], object]] = set()

    @property
    def is_leader(self) -> bool:
        """It reads the clock, so it is right even after the process was frozen."""
        return self in _running and self._node.is_leader()

    @property
    def token(self) -> int:
        """While it leads by a lease, a number above that of every earlier term. Otherwise 0."""
        return self._node.token() if self in _running else 0

    def drain(self) -> None:
        """Asks it to hand over, and not to stand until `resume`. It goes on voting."""
        self._require_running()
        self._node.drain()

    def resume(self) -> None:
        self._require_running()
        self._node.resume()

    def rotate(self) -> None:
        """Asks a leader to step down, so that all draw lots. On a follower it does nothing."""
        self._require_running()
        self._node.rotate()

    @ends_before_exit
    def status(self) -> MemberStatus:
        self._require_running()
        facts = self._node.overview()
        facts["links"] = [LinkStatus(*link) for link in facts["links"]]
        return MemberStatus(node=self.name, **facts)

    def wait_for_gain(self, timeout: float | None = None) -> bool:
        """Waits until it leads, and returns False if the seconds run out first."""
        self._refuse_in_callback()
        return self._wait(self._has_gained, timeout)

    def wait_for_loss(self, timeout: float | None = None) -> bool:
        """Waits until the present term, if any, is over, and returns False if the seconds run out first."""
        self._refuse_in_callback()
        return self._wait(functools.partial(self._is_over, self._term), timeout)

    async def gained(self) -> None:
        """Returns once it leads."""
        await self._until(self._has_gained)

    async def lost(self) -> None:
        """Returns once the present term, if any, is over. A hand-over does not wait for the caller; see `lead`."""
        await self._until(functools.partial(self._is_over, self._term))

    async def lead(self, job: Callable[[int], Awaitable[_Result]]) -> _Result | None:
        """Waits until it leads, and returns what `job(token)` does.

        If the term ends first, the job is cancelled and the result is None. A hand-over waits until the job has ended.
        """
        call = object()
        try:
            while True:
                await self.gained()
                self._jobs[call] = threading.current_thread()  # First, so that a term cannot end unseen.
                term, token = self._term, self.token
                if self.is_leader and not self._is_over(term):
                    return await self._run_job(job(token), term)
                self._forget_job(call)
        finally:
            self._forget_job(call)

    def __enter__(self) -> Self:
        if self._thread.ident is not None:
            raise RuntimeError(f"member {self.name} has run already; make a new one")
        self._node.listen()
        _running.add(self)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._refuse_in_callback()
        self._node.stop()
        if threading.current_thread() in self._jobs.copy().values():
            raise RuntimeError("a job of lead() needs this thread in order to end; use `async with`")
        self._wait(self._has_left)
        self._raise_failure()

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        self._node.stop()
        await self._until(self._has_left)
        self._raise_failure()

    async def _run_job(self, job: Awaitable[_Result], term: object) -> _Result | None:
        work = asyncio.ensure_future(job)
        ending = asyncio.ensure_future(self._until(lambda: self._is_over(term)))
        try:
            await asyncio.wait([work, ending], return_when=asyncio.FIRST_COMPLETED)
        finally:
            ending.cancel()
            work.cancel()
            await _outlast(work)
        return None if work.cancelled() else work.result()

    def _forget_job(self, call: object) -> None:
        self._jobs.pop(call, None)
        self._wake_waiters()

    # These four run on the member's thread.

    def _run(self) -> None:
        try:
            with self._leaving_on_failure():
                ends_before_exit(self._node.run)(
                    self._gain, self._lose, lambda line: _log.info("%s: %s", self.name, line)
                )
        finally:
            _running.discard(self)
            self._wake_waiters()

    def _gain(self, token: int) -> None:
        with self._leaving_on_failure():
            if self._on_gain is not None:
                self._on_gain(token)
            self._term = object()
            self._wake_waiters()

    def _lose(self) -> None:
        with self._leaving_on_failure():
            self._term = None
            self._wake_waiters()
            self._wait(lambda: not self._jobs)
            if self._on_loss is not None:
                self._on_loss()

    @contextlib.contextmanager
    def _leaving_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._node.stop()
            if self._failure is None:
                self._failure = error
            _log.exception("%s leaves the network", self.name)

    def _has_gained(self) -> bool:
        self._require_running()
        return self._term is not None and self.is_leader

    def _is_over(self, term: object | None) -> bool:
        return term is None or self._term is not term or self._has_left()

    def _has_left(self) -> bool:
        return self not in _running

    def _raise_failure(self) -> None:
        if self._failure is not None:
            raise self._failure

    def _require_running(self) -> None:
        if self._has_left():
            self._raise_failure()
            raise RuntimeError(f"member {self.name} runs only within its `with` block")

    def _refuse_in_callback(self) -> None:
        if threading.current_thread() is self._thread:
            raise RuntimeError("a callback cannot wait for its own member")

    def _wake_waiters(self) -> None:
        for wake in self._waiters.copy():
            with contextlib.suppress(RuntimeError):  # Its event loop has closed.
                wake()

    @contextlib.contextmanager
    def _woken_by(self, wake: Callable[[], object]) -> Iterator[None]:
        self._waiters.add(wake)
        try:
            yield
        finally:
            self._waiters.remove(wake)

    def _wait(self, condition: Callable[[], bool], seconds: float | None = None) -> bool:
        deadline = None if seconds is None else time.monotonic() + seconds
        news = threading.Event()
        with self._woken_by(news.set):
            while not condition():
                if not news.wait(None if deadline is None else deadline - time.monotonic()):
                    return False
                news.clear()
        return True

    async def _until(self, condition: Callable[[], bool]) -> None:
        news = asyncio.Event()
        with self._woken_by(functools.partial(asyncio.get_running_loop().call_soon_threadsafe, news.set)):
            while not condition():
                await news.wait()
                news.clear()


async def _outlast(work: "asyncio.Future[_Result]") -> None:
    """Puts off the caller's own cancellation, which would free the lease while the work is still tidying up."""
    cancellation = None
    while not work.done():
        try:
            await asyncio.wait([work])
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation is not None:
        raise cancellation


@atexit.register  # Later than elect._exit's, so it runs first.
def _leave_networks() -> None:
    members = _running.copy()
    for member in members:
        member._node.stop()
        for call, thread in member._jobs.copy().items():
            if thread is threading.current_thread() or not thread.is_alive():  # Its event loop will not run again.
                member._forget_job(call)
    deadline = time.monotonic() + PATIENCE_SECONDS
    for member in members:
        member._thread.join(deadline - time.monotonic())


# A forked child has no thread of any member, so it must neither lead nor wait for one.
os.register_at_fork(after_in_child=_running.clear)
