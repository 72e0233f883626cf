"""The agent's findings as Python objects, for a notebook or a test."""

from __future__ import annotations

import contextlib
import json
from typing import TYPE_CHECKING, Any, Iterator, NamedTuple

from . import _agent

if TYPE_CHECKING:
    import pandas


class SkewscopeError(RuntimeError):
    """The agent cannot answer. The message says why."""


class HotKey(NamedTuple):
    """A key as a SQL literal, with its estimated share of the hot partition's rows or bytes."""

    value: str
    share: float


class Finding:
    """One problem. `fields` has all of it, as a stored report does."""

    def __init__(self, fields: dict[str, Any], report: Any, index: int) -> None:
        fix = fields["fix"] or {}
        self.fields = fields
        self.kind: str = fields["kind"]
        self.reason: str = fields["reason"]
        self.severity: str = fields["severity"]
        self.lost_seconds: float = fields["totalLostSeconds"]
        self.occurrences: int = fields["occurrences"]
        self.call_site: str = fields["where"]["callSite"]
        self.stage_id: int | None = fields["stageId"]
        self.keys: list[str] = fields["where"]["keys"]
        self.explanation: str = fields["explanation"]
        self.fix: str | None = fix.get("summary")
        self.pyspark: str | None = fix.get("pyspark")
        self._report = report
        self._index = index

    def hot_keys(self) -> list[HotKey]:
        """Reads some rows of the hot partition, and returns their commonest keys. It runs no job."""
        keys = [HotKey(**key) for key in json.loads(self._report.hotKeys(self._index))]
        if not keys:
            query = self.fields["keyQuery"]
            raise SkewscopeError(
                "This finding has no hot partition that can be read now, or no key stands out in it."
                + (f" This query lists the heaviest keys:\n{query}" if query else "")
            )
        return keys

    def __repr__(self) -> str:
        return str(self._report.textOf(self._index))


class Report:
    """Where the time went, in seconds by cause, and the findings, costliest first. In a notebook it draws itself."""

    def __init__(self, java: Any) -> None:
        fields = json.loads(java.json())
        self.time: dict[str, float] = {line["cause"]: line["seconds"] for line in fields["time"]}
        self.findings = [Finding(one, java, index) for index, one in enumerate(fields["findings"])]
        self._java = java

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each finding."""
        import pandas

        columns = ["kind", "reason", "severity", "lost_seconds", "occurrences", "call_site", "stage_id", "keys", "fix"]
        return pandas.DataFrame([[getattr(one, name) for name in columns] for one in self.findings], columns=columns)

    def _repr_html_(self) -> str:
        return str(self._java.html())

    def __repr__(self) -> str:
        return str(self._java.text())


class Block:
    """What `watch` gives."""

    def __init__(self) -> None:
        self._java: Any = None
        self._report: Report | None = None
        self._why_none = "The block's report is ready only after the block."

    @property
    def report(self) -> Report:
        if self._report is None:
            raise SkewscopeError(self._why_none)
        return self._report

    def _begin(self) -> None:
        self._java = _ask(_agent.bridge.begin)

    def _end(self) -> None:
        try:
            self._report = _report_of(self._java and _ask(self._java.end))
        except SkewscopeError as why:
            self._why_none = str(why)


def report() -> Report:
    """The report of the application so far. It waits for the events of all the queries that have run."""
    _agent.attach({})
    return _report_of(_agent.bridge and _ask(_agent.bridge.report))


@contextlib.contextmanager
def watch() -> Iterator[Block]:
    """Gives a `Block`, whose `report` afterwards has only what Spark did meanwhile. It attaches the agent if need be."""
    _agent.attach({})
    block = Block()
    if _agent.bridge is not None:
        block._begin()
    _agent.on_connecting.append(block._begin)
    try:
        yield block
    finally:
        _agent.on_connecting.remove(block._begin)
        block._end()


@contextlib.contextmanager
def fail_on_findings(*, above_seconds: float) -> Iterator[Block]:
    """Raises AssertionError if a query of the block or the decorated test has a finding that cost more than this."""
    __tracebackhide__ = True  # Read by pytest.
    if not above_seconds >= 0:
        raise ValueError(f"above_seconds must be 0 or more, not {above_seconds}.")
    with watch() as block:
        yield block
    breach = block.report._java.breach(float(above_seconds))
    if breach:
        raise AssertionError(breach)


def _ask(method: Any) -> Any:
    from py4j.protocol import Py4JError

    try:
        return method()
    except Py4JError as fault:
        raise SkewscopeError("The agent did not answer. The driver's log may say why.") from fault


def _report_of(java: Any) -> Report:
    if java is not None:
        return Report(java)
    why = _agent.CONNECT if _agent.uses_connect() else _agent.why_off or "no SparkContext has run with the agent"
    raise SkewscopeError(f"There is no report: {why.rstrip('.')}.")
