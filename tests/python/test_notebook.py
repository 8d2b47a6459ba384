"""The example notebook, in a real kernel."""

import os

import nbformat
from nbclient.client import NotebookClient
from scratch import ROOT, InScratch

from tryst import _core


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
