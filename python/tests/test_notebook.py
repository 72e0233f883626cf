"""A real Jupyter kernel."""

from __future__ import annotations

from pathlib import Path

import nbformat
from nbclient import NotebookClient

CELLS = [
    "import skewscope\nskewscope.attach()",
    """\
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
orders = spark.range(0, 600_000, 1, 2).selectExpr("id", "if(id % 10 < 8, 42, id % 97) AS k", "xxhash64(id) AS `<b>v`")
joined = orders.join(spark.range(97).toDF("k"), "k", "left")""",
    """\
%%skewscope
joined.write.parquet("joined")
spread = orders.repartition(4, "k")
spread.selectExpr("bit_xor(`<b>v`)").first() and 7""",
    "cell = _\nprint(sorted((one.call_site, one.fields['description']) for one in cell.findings if one.kind == 'unhandled_skew'))",
    "print(next(one for one in cell.findings if one.keys).hot_keys()[0].value)",
    "skewscope.report().to_pandas()",
    "%%skewscope\n1 / 0",
]


def test_a_cell_draws_its_findings_and_names_their_cells(tmp_path: Path) -> None:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    NotebookClient(notebook, allow_errors=True, timeout=600, resources={"metadata": {"path": str(tmp_path)}}).execute()
    nbformat.write(notebook, tmp_path / "run.ipynb")
    outputs = [[output for output in cell.outputs if output.get("name") != "stderr"] for cell in notebook.cells]

    value, drawn = outputs[2]
    assert value.data["text/plain"] == "7"
    html = drawn.data["text/html"]
    assert all(words in html for words in ("Where the time went", "Cell In[2]:4", "<summary>PySpark</summary>"))
    assert "<b>v" not in html
    assert "Cell In[2]:4" in drawn.data["text/plain"]
    assert outputs[3][0].text == "[('Cell In[2]:4', 'parquet at Cell In[3]:2'), ('Cell In[3]:3', 'first at Cell In[3]:4')]\n"
    assert outputs[4][0].text == "42\n"
    assert "<td>Cell In[2]:4</td>" in outputs[5][0].data["text/html"]
    assert outputs[6][0].ename == "ZeroDivisionError"
