"""Gets the agent into the driver's JVM. It changes no setting of the job but its lists of listeners and extensions."""

from __future__ import annotations

import atexit
import sys
from pathlib import Path
from typing import Any, Callable

from . import _host, _lines

HOME = Path(__file__).parent / "home"
EXTENSIONS = "spark.sql.extensions"
CONNECT = "the agent runs in the driver, so it cannot be attached from a Spark Connect client. Attach it to the server."

bridge: Any = None
"""The agent's PythonBridge, once there is a JVM."""

tells_exit = False
why_off = ""
on_connecting: list[Callable[[], None]] = []

_settings: dict[str, str] = {}
_watching_imports = False
_hooked = False


def checked(conf: dict[str, object]) -> dict[str, str]:
    """Spark's other settings are refused, since many would come too late to have an effect."""
    for key in conf:
        if not key.strip().startswith("spark.skewscope.") and key.strip() != EXTENSIONS:
            raise ValueError(f"{key} does not begin with spark.skewscope. Give Spark's own settings to the session's builder.")
    return {key.strip(): str(value).lower() if isinstance(value, bool) else str(value) for key, value in conf.items()}


def attach(settings: dict[str, str]) -> None:
    global _watching_imports
    _settings.update(settings)
    if not _watching_imports:
        _watching_imports = True
        sys.meta_path.insert(0, _ImportWatcher())
        atexit.register(_tell_of_connect)
    _hook_contexts()
    running = getattr(_context_class(), "_active_spark_context", None)
    if running is not None:
        _guarded(lambda: _attach_late(running, settings))
    elif _host.is_interactive():
        _tell_of_connect()


class _ImportWatcher:
    """Finds no module. It waits for the job to import PySpark, since the job may first have to say where that is."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        _hook_contexts()


def _context_class() -> Any:
    return vars(sys.modules.get("pyspark") or sys).get("SparkContext")


def _hook_contexts() -> None:
    global _hooked
    context: Any = None if _hooked else _context_class()
    if context is not None:
        _hooked = True
        _guarded(lambda: _host.Before(context, "_ensure_initialized", _look_for_java))
        _guarded(lambda: _host.Before(context, "_initialize_context", _starting))


def _look_for_java(_: object) -> None:
    if _context_class()._gateway is None and not _host.has_java():
        _host.say("there is no Java in JAVA_HOME or on the PATH. Install Java 17 or later, which PySpark needs too.")


def _starting(context: Any) -> None:
    """By now the context's conf has the settings of the job, of spark-submit and of spark-defaults.conf."""

    def add_listener() -> None:
        if _connect(context._jvm):
            context._conf.setAll(_agents_settings())
            bridge.attach(context._conf._jconf, _settings.get(EXTENSIONS, ""))

    if context is not None:
        _guarded(add_listener)


def _agents_settings() -> list[tuple[str, str]]:
    return [(key, value) for key, value in _settings.items() if key != EXTENSIONS]


def _attach_late(context: Any, settings: dict[str, str]) -> None:
    if _connect(context._jvm):
        if not bridge.isAttached():
            context._conf.setAll(_agents_settings())
            bridge.attachLate(context._jsc.sc())
            too_late = " An extension will load only with the next SparkContext." if EXTENSIONS in settings else ""
            _host.say(f"attached to the running session. What it has run so far is not in the report.{too_late}")
        elif any(context._conf.get(key) != value for key, value in settings.items()):
            _host.say("the agent is already running, so these settings will apply only to the next SparkContext.")


def _connect(jvm: Any) -> bool:
    """Returns whether the agent can run."""
    global bridge
    if bridge is None or bridge._gateway_client is not jvm._gateway_client:
        bridge = None
        obstacle = _load(jvm)
        if obstacle:
            _turn_off(obstacle)
            return False
        bridge = jvm.io.skewscope.agent.python.PythonBridge()
        for waiting in on_connecting:
            waiting()
    bridge.serve(tells_exit, _host.is_interactive())
    _lines.follow(bridge)
    return True


def _load(jvm: Any) -> str:
    """Returns why the agent cannot run, or nothing."""
    from py4j.java_gateway import JavaClass

    if not isinstance(jvm.io.skewscope.SkewListener, JavaClass):
        jar = getattr(globals()["__loader__"], "archive", None) or str(HOME / "lib" / "skewscope-agent.jar")
        # This is what spark-submit does with --jars, except that it also sends those to the executors.
        jvm.Thread.currentThread().getContextClassLoader().addURL(jvm.java.io.File(jar).toURI().toURL())
        if not isinstance(jvm.io.skewscope.SkewListener, JavaClass):
            return f"{jar} is missing or damaged, so install Skewscope again"
    if "obstacle" not in dir(jvm.io.skewscope.SkewListener):
        return "the driver's class path has an older agent, which the Python package cannot use"
    return str(jvm.io.skewscope.SkewListener.obstacle())


def _guarded(work: Callable[[], object]) -> None:
    try:
        work()
    except Exception as fault:
        _turn_off(f"it could not be attached ({_host.first_line(fault)})")


def _turn_off(why: str) -> None:
    global why_off
    why_off = why
    _host.say(f"{why}. The job runs on without it.")


def uses_connect() -> bool:
    return "pyspark.sql.connect.session" in sys.modules and getattr(_context_class(), "_gateway", None) is None


def _tell_of_connect() -> None:
    if uses_connect():
        _host.say(CONNECT)


def jvm_is_alive() -> bool:
    process = getattr(_context_class()._gateway, "proc", None)
    return process is None or process.poll() is None
