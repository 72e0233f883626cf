"""Runs a job in this process as Python itself would, with the agent attached."""

from __future__ import annotations

import builtins
import os
import pkgutil
import runpy
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType, TracebackType
from typing import Any, NoReturn

from . import _agent, _outcome

USAGE = """\
Usage: python -m skewscope [--conf KEY=VALUE]... (JOB.py | -m MODULE) [ARGUMENT]...
Runs a PySpark job with Skewscope's agent attached. To read an event log, use: skewscope report LOG"""


def main() -> None:
    settings, words = _parse(sys.argv[1:])
    raised: list[BaseException | None] = []
    _outcome.watch(lambda: _outcome.ending_of(raised[0]) if raised else _outcome.Ending())
    _agent.attach(settings)

    job = ModuleType("__main__")
    vars(job).update(__builtins__=builtins, __annotations__={})
    sys.modules["__main__"] = job
    run_module = vars(runpy)["_run_module_as_main"]
    try:
        if words[0] == "-m":
            sys.argv = ["-m", *words[2:]]
            run_module(words[1])
        elif pkgutil.get_importer(words[0]) is not None:
            _enter(words, os.path.abspath(words[0]))
            run_module("__main__", alter_argv=False)
        else:
            path = os.path.join(os.getcwd(), words[0])
            source = _read(path)
            _enter(words, os.path.dirname(os.path.realpath(path)))
            vars(job).update(__file__=path, __cached__=None, __loader__=SourceFileLoader("__main__", path))
            exec(compile(source, path, "exec", dont_inherit=True), vars(job))
    except BaseException as error:
        raised.append(error)
        if not isinstance(error, SystemExit):
            _print_only(error.__traceback__ and error.__traceback__.tb_next)
        raise
    raised.append(None)


def _parse(words: list[str]) -> tuple[dict[str, str], list[str]]:
    conf: dict[str, object] = {}
    while words and words[0].partition("=")[0] == "--conf":
        pair, *words = words[1:] or [""] if words[0] == "--conf" else [words[0].partition("=")[2], *words[1:]]
        key, equals, value = pair.partition("=")
        if not equals:
            _refuse(f"--conf needs KEY=VALUE, not '{pair}'.")
        conf[key] = value
    if words[:1] in (["-h"], ["--help"]):
        print(USAGE)
        sys.exit(0)
    if not words or (words[0].startswith("-") and not (words[0] == "-m" and words[1:])):
        _refuse(f"name the job to run.\n{USAGE}")
    try:
        return _agent.checked(conf), words
    except ValueError as mistake:
        _refuse(str(mistake))


def _refuse(message: str) -> NoReturn:
    print("skewscope:", message, file=sys.stderr)
    sys.exit(2)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        _refuse(f"cannot open {path}: {error.strerror}.")


def _enter(argv: list[str], folder: str) -> None:
    sys.argv = argv
    # Where "python -m" has put the current folder.
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path[0] = folder
    elif pkgutil.get_importer(argv[0]):
        sys.path.insert(0, folder)


def _print_only(frames: TracebackType | None) -> None:
    """Python is about to call the job's hook with the exception, which by then has our frames too."""
    hook = sys.excepthook

    def without_ours(kind: Any, error: BaseException, _: object) -> None:
        sys.excepthook = hook
        hook(kind, error.with_traceback(frames), frames)

    sys.excepthook = without_ours
