"""Explains slow PySpark jobs. The agent in the driver's JVM makes every decision; this package attaches it and asks it."""

from __future__ import annotations

from . import _agent, _notebook, _outcome
from ._report import Block, Finding, HotKey, Report, SkewscopeError, fail_on_findings, report, watch

__all__ = ["Block", "Finding", "HotKey", "Report", "SkewscopeError", "attach", "fail_on_findings", "report", "watch"]


def attach(conf: dict[str, object] | None = None) -> None:
    """Attaches the agent to the session that runs now, and to any that starts later.

    `conf` holds settings of the agent, such as `spark.skewscope.dir`. In a script, the way in which Python ends becomes the
    run's outcome. In a notebook, the cell magic `%%skewscope` is added.
    """
    settings = _agent.checked(conf or {})
    _notebook.add_magic()
    _outcome.watch_script()
    _agent.attach(settings)
