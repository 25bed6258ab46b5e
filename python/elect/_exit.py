"""Ends the calls in daemon threads before the interpreter exits, which would kill them inside C++ and so crash."""

import atexit
import ctypes
import functools
import os
import threading
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

PATIENCE_SECONDS = 5  # A handler, or the reading of a pipe, may wait for ever.

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

_thread_of_call: dict[object, int] = {}
_exiting_thread: int | None = None


def stop_if_exiting() -> None:
    """SystemExit ends a thread without a word."""
    if _exiting_thread not in (None, threading.get_ident()):
        raise SystemExit


def ends_before_exit(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    """For whatever enters the module and there releases the GIL or runs Python."""

    @functools.wraps(function)
    def tracked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Value:
        call = object()
        try:
            _thread_of_call[call] = threading.get_ident()
            stop_if_exiting()
            return function(*arguments, **keywords)
        finally:
            _thread_of_call.pop(call, None)

    return tracked


@atexit.register
def _end_calls() -> None:
    global _exiting_thread
    _exiting_thread = threading.get_ident()
    for thread in set(_thread_of_call.values()):  # A handler in a loop never comes to stop_if_exiting.
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))
    deadline = time.monotonic() + PATIENCE_SECONDS
    while _thread_of_call and time.monotonic() < deadline:
        time.sleep(0.005)


os.register_at_fork(after_in_child=_thread_of_call.clear)
