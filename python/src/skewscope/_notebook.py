"""The cell magic %%skewscope."""

from __future__ import annotations

import ast

from . import _host
from ._report import Report, watch


def add_magic() -> None:
    shell = _host.ipython()
    if shell is not None:
        shell.register_magic_function(_run_cell, "cell", "skewscope")


def _run_cell(_: str, cell: str) -> Report:
    """Runs the cell, and shows where its time went and what Skewscope found in it."""
    from IPython.display import display

    shell = _host.ipython()
    # Not run_cell, which would swallow the cell's error. The first line keeps the numbers of the others.
    source = shell.transform_cell(f"# %%skewscope\n{cell}")
    name = shell.compile.cache(source, shell.displayhook.exec_result.execution_count or 0)
    code = ast.parse(source, name)
    last = code.body[-1] if code.body else None
    shown = ast.Expression(last.value) if isinstance(last, ast.Expr) and code.body.pop() else None
    with watch() as block:
        exec(compile(code, name, "exec", dont_inherit=True), shell.user_ns)
        value = shown and eval(compile(shown, name, "eval", dont_inherit=True), shell.user_ns)
        if value is not None:
            display(value)
    return block.report
