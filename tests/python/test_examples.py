"""The manual's Python, and the example notebook in a real kernel."""

import os
import re
from typing import Any

import nbformat
from nbclient.client import NotebookClient
from scratch import ROOT, InScratch

from tryst import _core


class Manual(InScratch):
    def test_its_example_runs(self) -> None:
        page = (ROOT / "docs/tasks/python.md").read_text()
        names: dict[str, Any] = {}
        exec("".join(re.findall("```python\n(.*?)```", page, re.DOTALL)), names)
        self.assertEqual(list(names["frame"]["size"]), [4096, 1 << 20])


class Notebook(InScratch):
    def test_it_shows_a_chart_tables_and_a_plot(self) -> None:
        os.environ["PATH"] = f"{_core.programs_folder}:{os.environ['PATH']}"
        os.environ["JUPYTER_RUNTIME_DIR"] = os.environ["IPYTHONDIR"] = os.getcwd()
        notebook = nbformat.read(ROOT / "examples/python/tour.ipynb", as_version=4)
        NotebookClient(notebook, kernel_name="python3", timeout=120).execute()

        shown = [
            output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
        ]
        pages = "".join(data.get("text/html", "") for data in shown)
        self.assertIn("data:image/svg+xml", pages)
        self.assertIn("<td>MPI_Recv</td>", pages)
        self.assertTrue(any("image/png" in data for data in shown))
