"""Tells the agent how Python ends, and waits until that is stored. It changes nothing about the ending."""

from __future__ import annotations

import atexit
import contextlib
import functools
import os
import signal
import sys
import threading
import traceback
from types import FrameType
from typing import Any, Callable, NamedTuple

from . import _agent, _host

# The agent gives up on a slow store sooner than this.
_PATIENCE_SECONDS = 10
_MAX_ERROR_CHARS = 10_000
_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Ending(NamedTuple):
    """Without any of these, it is unknown."""

    code: int | None = None
    signal: str | None = None
    error: str | None = None


def ending_of(raised: BaseException | None) -> Ending:
    if raised is None:
        return Ending(0)
    if isinstance(raised, KeyboardInterrupt):
        return Ending(128 + signal.SIGINT, "SIGINT")
    if isinstance(raised, SystemExit) and isinstance(raised.code, (int, type(None))):
        code = raised.code or 0
        # The operating system shortens 256 to 0, but the job meant a failure.
        return Ending(code & 0xFF or (256 if code else 0))
    error = traceback.format_exception_only(type(raised), raised)
    return Ending(1, error="".join(error)[:_MAX_ERROR_CHARS].encode(errors="replace").decode())


def watch(how: Callable[[], Ending]) -> bool:
    """Returns whether the outcome is left to `how`. Under spark-submit the JVM sees it, and a notebook has none."""
    if _agent.tells_exit or "PYSPARK_GATEWAY_PORT" in os.environ or _host.is_interactive():
        return False
    _agent.tells_exit = True
    process = os.getpid()

    def at_exit() -> None:
        if os.getpid() == process:
            _tell(how)

    atexit.register(at_exit)
    # The first process of a container is not ended by a signal that it has no handler for.
    if threading.current_thread() is threading.main_thread() and process != 1:
        _watch_signals()
    return True


def watch_script() -> None:
    """For a script that is already running. Python tells an exit handler nothing, so the script's outermost frame must."""
    outermost = sys._current_frames().get(threading.main_thread().ident or 0)
    while outermost is not None and outermost.f_back is not None:
        outermost = outermost.f_back
    if outermost is None or outermost.f_globals.get("__name__") not in ("__main__", "runpy"):
        return
    if watch(functools.partial(_ending_of_script, outermost)):
        _watch_sys_exit()


def _ending_of_script(outermost: FrameType) -> Ending:
    import dis

    if dis.opname[outermost.f_code.co_code[outermost.f_lasti]].startswith("RETURN_"):
        return ending_of(None)
    if getattr(getattr(sys, "last_traceback", None), "tb_frame", None) is outermost:
        return ending_of(sys.last_value)
    return Ending() if _Exit.uncaught is None else ending_of(_Exit.uncaught)


class _Exit(SystemExit):
    """Notices when Python itself reads its code, which means that nothing has caught it."""

    uncaught: SystemExit | None = None

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if name == "code" and sys._getframe().f_back is None:
            _Exit.uncaught = SystemExit(value)
        return value


_Exit.__name__ = _Exit.__qualname__ = "SystemExit"


def _watch_sys_exit() -> None:
    plain = sys.exit

    @functools.wraps(plain)
    def noting_exit(*status: Any) -> Any:
        if threading.current_thread() is threading.main_thread():
            raise _Exit(*status)
        return plain(*status)

    sys.exit = noting_exit


def _watch_signals() -> None:
    """Our handler stands in for the default action, and the job is shown the default."""
    set_handler, get_handler = signal.signal, signal.getsignal
    process = os.getpid()

    def shown(handler: Any) -> Any:
        return signal.SIG_DFL if handler is die else handler

    def die(number: int, _: FrameType | None) -> None:
        set_handler(number, signal.SIG_DFL)
        _tell(lambda: Ending(128 + number, signal.Signals(number).name))
        os.kill(os.getpid(), number)

    @functools.wraps(set_handler)
    def set_or_stand_in(number: Any, handler: Any) -> Any:
        stands_in = number in _SIGNALS and handler == signal.SIG_DFL and os.getpid() == process
        return shown(set_handler(number, die if stands_in else handler))

    def leave_child_alone() -> None:
        for number in _SIGNALS:
            if get_handler(number) is die:
                set_handler(number, signal.SIG_DFL)

    for number in _SIGNALS:
        if get_handler(number) == signal.SIG_DFL:
            set_handler(number, die)
    vars(signal).update(signal=set_or_stand_in, getsignal=functools.wraps(get_handler)(lambda number: shown(get_handler(number))))
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=leave_child_alone)


def _tell(how: Callable[[], Ending]) -> None:
    def tell() -> None:
        # If the JVM has gone, it has reported what it could.
        with contextlib.suppress(Exception):
            summary = _agent.bridge.exited(*how())
            if summary:
                print(summary, file=sys.stderr, flush=True)

    if _agent.bridge is None or not _agent.jvm_is_alive():
        return
    # On a thread of its own, since this one's connection may be in the middle of a query.
    teller = threading.Thread(target=tell, name="skewscope-outcome", daemon=True)
    try:
        teller.start()
    except RuntimeError:  # Python 3.12.0 to 3.12.2 start no thread in an exit handler.
        tell()
    else:
        teller.join(_PATIENCE_SECONDS)
