"""What the other modules need of the process that they are guests in."""

from __future__ import annotations

import os
import shutil
import sys
from typing import Any, Callable

_said: set[str] = set()


def say(message: str) -> None:
    """Prints one line, once."""
    if message not in _said and sys.stderr is not None:
        _said.add(message)
        print("Skewscope:", *message.split(), file=sys.stderr)


def first_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def has_java() -> bool:
    home = os.environ.get("JAVA_HOME")
    return shutil.which(os.path.join(home, "bin", "java") if home else "java") is not None


def ipython() -> Any:
    """The shell of a notebook, or None."""
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def is_interactive() -> bool:
    return ipython() is not None or hasattr(sys, "ps1") or bool(sys.flags.interactive)


class Before:
    """Calls a hook with the instance whenever a method is looked up. Unlike a wrapper, it is in none of the method's tracebacks."""

    def __init__(self, owner: type, name: str, hook: Callable[[Any], None]) -> None:
        self._method = vars(owner)[name]
        self._hook = hook
        setattr(owner, name, self)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        self._hook(instance)
        return self._method.__get__(instance, owner)
