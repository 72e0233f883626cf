"""Tells the agent which line of the job made each DataFrame, and which one is calling into Spark."""

from __future__ import annotations

import collections
import contextlib
import functools
import importlib.util
import os
import sys
import threading
from types import FrameType
from typing import Any

from . import _host

_LIBRARIES = ("pyspark", "py4j", "skewscope")
_STANDARD_LIBRARY = os.path.dirname(os.__file__)

# Only to save time: none of these starts a job or copies a plan. A call that is missing here costs a message to the JVM.
_LAZY_MODULES = ("py4j", "pyspark.errors", *(f"pyspark.sql.{name}" for name in ("column", "classic.column", "conf", "functions")))
_LAZY_METHODS = {
    *("agg", "alias", "apply", "as", "col", "drop", "filter", "limit", "range", "repartition", "select", "selectExpr"),
    *("sort", "toDF", "withColumn", "withColumnRenamed", "groupBy"),
    *("conf", "format", "getActiveSession", "getDefaultSession", "get", "isDefined", "mode", "option", "tellLines", "toSeq", "write"),
    # The handlers of signals call these while the thread's connection may be in use.
    *("cancelAllJobs", "sc", "stop"),
}
_STEPS_IN_A_MESSAGE = 6

_bridge: Any = None
_hooked = False
_names_jobs = False
_untold: collections.deque[tuple[Any, str]] = collections.deque()
_told = threading.local()
_names: dict[str, str | None] = {}


def follow(bridge: Any) -> None:
    """Call it for each new SparkContext, whose threads have not been told any line."""
    global _bridge, _hooked, _told
    if bridge is not _bridge:
        _untold.clear()
    _bridge = bridge
    _told = threading.local()
    try:
        if not _hooked:
            _hooked = True
            _hook(bridge)
    except Exception as fault:
        _give_up(fault)


def _hook(bridge: Any) -> None:
    global _names_jobs
    from py4j.clientserver import JavaClient
    from py4j.java_gateway import JavaMember
    from pyspark import traceback_utils
    from pyspark.sql import DataFrame, GroupedData

    # From Spark 4, DataFrame is only an interface.
    classic = importlib.util.find_spec("pyspark.sql.classic") and importlib.import_module("pyspark.sql.classic.dataframe")
    _after_init(classic.DataFrame if classic else DataFrame, _made)
    _after_init(GroupedData, _grouped)
    # Otherwise a Python thread has no thread of its own in the JVM, on which to name its jobs.
    _names_jobs = isinstance(bridge._gateway_client, JavaClient)
    _host.Before(JavaMember, "__call__", _calling)
    if _host.ipython() is not None:
        # PySpark names some jobs itself, and would name them after the cell's temporary file.
        traceback_utils.first_spark_call = functools.partial(_call_in_cell, traceback_utils.CallSite)


def _after_init(owner: Any, hook: Any) -> None:
    init = owner.__init__

    @functools.wraps(init)
    def __init__(self: Any, *arguments: Any, **keywords: Any) -> None:
        init(self, *arguments, **keywords)
        if _bridge is not None:
            try:
                hook(self, sys._getframe(1))
            except Exception as fault:
                _give_up(fault)

    owner.__init__ = __init__


def _grouped(groups: Any, frame: FrameType) -> None:
    groups._skewscope_line = _caller(frame)[1]


def _made(rows: Any, frame: FrameType) -> None:
    dataset = rows._jdf
    # Spark 4 runs __init__ several times.
    if "_skewscope_marked" not in vars(dataset):
        dataset._skewscope_marked = True
        entry, line = _caller(frame)
        # A chain's groupBy is often a line above the agg that makes the DataFrame.
        if entry.f_code.co_filename.endswith(("group.py", "group_ops.py")):
            line = getattr(entry.f_locals.get("self"), "_skewscope_line", line)
        if line is not None:
            _untold.append((dataset, line))
        if len(_untold) >= _STEPS_IN_A_MESSAGE:
            _tell(None, None)


def _calling(method: Any) -> None:
    if method is None or _bridge is None or method.name in _LAZY_METHODS:
        return
    try:
        frame = sys._getframe(2)
        module = frame.f_globals.get("__name__", "")
        is_lazy = module.startswith(_LAZY_MODULES) or (module == "pyspark.sql.group" and method.name != "pivot")
        if is_lazy or method.gateway_client is not _bridge._gateway_client:
            return
        entry, line = _caller(frame)
        # Such as "parquet", or the Java method where the job calls that itself.
        name = entry.f_code.co_name
        call = method.name if _name_of(entry) or name.startswith("_") or "wrap" in name else name
        if _untold or getattr(_told, "site", None) != (call, line):
            _told.site = (call, line)
            _tell(call if _names_jobs else None, line)
    except Exception as fault:
        _give_up(fault)


def _tell(call: str | None, line: str | None) -> None:
    """One message has the steps since the last, since a round trip for each would slow a job of tiny queries."""
    steps: list[tuple[Any, str]] = []
    with contextlib.suppress(IndexError):
        while len(steps) < _STEPS_IN_A_MESSAGE:
            steps.append(_untold.popleft())
    datasets = [dataset for dataset, _ in steps] + [None] * (_STEPS_IN_A_MESSAGE - len(steps))
    _bridge.tellLines(call, line, "\n".join(made_at for _, made_at in steps), *datasets)


def _call_in_cell(call_site: Any) -> Any:
    entry, line = _caller(sys._getframe(1))
    file, _, number = (line or "unknown:0").rpartition(":")
    return call_site(entry.f_code.co_name, file, int(number))


def _caller(start: FrameType) -> tuple[FrameType, str | None]:
    """The frame by which the job entered a library, and the job's own line."""
    entry = start
    frame: FrameType | None = start
    while frame is not None:
        name = _name_of(frame)
        if name is not None:
            return entry, f"{name}:{frame.f_lineno}"
        entry, frame = frame, frame.f_back
    return entry, None


def _name_of(frame: FrameType) -> str | None:
    """The file's name within its package, which stays the same wherever the job is unpacked. None for a library's."""
    path = frame.f_code.co_filename
    if path not in _names:
        module = str(frame.f_globals.get("__name__"))
        standard = path.startswith((_STANDARD_LIBRARY + os.sep, "<frozen ")) and "-packages" not in path
        cell = getattr(getattr(_host.ipython(), "compile", None), "format_code_name", lambda _: None)(path)
        if standard or module.partition(".")[0] in _LIBRARIES:
            _names[path] = None
        elif cell:
            _names[path] = " ".join(cell)
        else:
            depth = module.count(".") + (2 if path.endswith("__init__.py") else 1)
            _names[path] = "/".join(path.split(os.sep)[-depth:]).replace("\n", " ").encode(errors="replace").decode()
    return _names[path]


def _give_up(fault: Exception) -> None:
    """The last line that was told must go too, or later jobs would be named after it."""
    global _bridge
    bridge, _bridge = _bridge, None
    try:
        bridge.tellLines("", None, "", *[None] * _STEPS_IN_A_MESSAGE)
    except Exception:
        return  # The JVM has gone, and the job will hear of that by itself.
    _host.say(f"the job runs on without its lines in the findings ({_host.first_line(fault)}).")
